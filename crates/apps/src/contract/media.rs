//! How `app_api`'s JSON body is written for the media type that an operation takes.

/// The most wanted first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Encoding {
    Json,
    Form,
    /// The body is a string, sent as it is.
    Text,
    /// An upload, which JSON cannot stand for.
    Unsendable,
}

impl Encoding {
    /// Whether the body is a value that its schema describes.
    pub fn is_structured(self) -> bool {
        matches!(self, Self::Json | Self::Form)
    }
}

/// The type to send for one that a contract declares, which may be a range such as `text/*`.
pub(super) fn choose(declared: &str) -> (&str, Encoding) {
    let essence = declared.split(';').next().unwrap_or_default().trim().to_lowercase();
    let (kind, subtype) = essence.split_once('/').unwrap_or(("application", &essence));
    match (kind, subtype) {
        ("*" | "application", "*" | "*+json") => ("application/json", Encoding::Json),
        ("text", "*") => ("text/plain", Encoding::Text),
        ("multipart" | "audio" | "video", _) | (_, "*") => (declared, Encoding::Unsendable),
        (_, "x-www-form-urlencoded") => (declared, Encoding::Form),
        _ if subtype == "json" || subtype.ends_with("+json") => (declared, Encoding::Json),
        _ => (declared, Encoding::Text),
    }
}
