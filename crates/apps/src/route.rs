//! Matching a caller's path to an operation's path template.
//!
//! Invariant: a [`Path`] holds no segment that any server could read as `.` or `..`, however often it decodes it.

use model::apps::{AppCall, AppOperation};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const MAX_PATH_BYTES: usize = 8 << 10;
/// How many layers of encoding are looked through. A segment with more is refused.
const MAX_ENCODINGS: usize = 4;

/// All but what RFC 3986 allows in a segment, and the `%` of what is encoded already.
const NOT_IN_SEGMENT: &AsciiSet = &{
    let (mut set, mut allowed) = (NON_ALPHANUMERIC.union(AsciiSet::EMPTY), b"-._~!$&'()*+,;=:@%".as_slice());
    while let [byte, rest @ ..] = allowed {
        (set, allowed) = (set.remove(*byte), rest);
    }
    set
};

/// Whether the call's method and path are those of one of the operations.
pub fn lists(operations: &[AppOperation], call: &AppCall) -> bool {
    let Some(path) = Path::parse(&call.path) else { return false };
    operations.iter().any(|listed| listed.method == call.action && Route::new(&listed.path).read(&path).is_some())
}

#[derive(Debug)]
pub(crate) struct Path {
    /// As it is sent, with a leading slash.
    pub encoded: String,
    decoded: Vec<String>,
}

impl Path {
    /// `None` for a path that can match no operation.
    pub fn parse(text: &str) -> Option<Self> {
        if text.len() > MAX_PATH_BYTES || text.contains(['?', '#', '{', '}']) {
            return None;
        }
        let mut path = Self { encoded: String::new(), decoded: Vec::new() };
        for segment in segments(text) {
            if !is_harmless(segment) {
                return None;
            }
            path.encoded.push('/');
            path.encoded.extend(utf8_percent_encode(segment, NOT_IN_SEGMENT));
            path.decoded.push(percent_decode_str(segment).decode_utf8().ok()?.into_owned());
        }
        Some(path)
    }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.strip_prefix('/').unwrap_or(path).split('/')
}

fn is_harmless(segment: &str) -> bool {
    let mut text = segment.to_owned();
    for _ in 0..=MAX_ENCODINGS {
        let decoded = percent_decode_str(&text).decode_utf8_lossy().into_owned();
        if decoded == text {
            // Some servers take a backslash for a slash, or drop spaces and what follows a semicolon.
            let mut pieces = text.split(['/', '\\']).filter_map(|piece| piece.split(';').next());
            return !text.contains(char::is_control) && !pieces.any(|piece| matches!(piece.trim(), "." | ".."));
        }
        text = decoded;
    }
    false
}

/// A path template, such as `/projects/{projectId}/files/{name}.json`.
#[derive(Debug)]
pub(crate) struct Route(Vec<Segment>);

/// `start`, then each placeholder with the text that follows it.
#[derive(Debug)]
struct Segment {
    start: String,
    placeholders: Vec<(String, String)>,
}

impl Route {
    pub fn new(template: &str) -> Self {
        let literal = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let segment = |text: &str| {
            let mut parts = text.split('{');
            let start = literal(parts.next().unwrap_or_default());
            let parts = parts.map(|part| part.split_once('}').unwrap_or((part, "")));
            Segment { start, placeholders: parts.map(|(name, after)| (name.into(), literal(after))).collect() }
        };
        Self(segments(template).map(segment).collect())
    }

    pub fn placeholders(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|segment| &segment.placeholders).map(|(name, _)| name.as_str())
    }

    /// Of two routes that match, the greater wins: the first to have a fixed segment, or more fixed text in one.
    pub fn precedence(&self) -> Vec<(bool, usize)> {
        let fixed = |segment: &Segment| segment.placeholders.iter().map(|(_, after)| after.len()).sum::<usize>();
        self.0.iter().map(|segment| (segment.placeholders.is_empty(), segment.start.len() + fixed(segment))).collect()
    }

    /// Each placeholder with its decoded value, if the path matches.
    pub fn read<'a>(&'a self, path: &'a Path) -> Option<Vec<(&'a str, &'a str)>> {
        if self.0.len() != path.decoded.len() {
            return None;
        }
        let mut values = Vec::new();
        for (segment, text) in self.0.iter().zip(&path.decoded) {
            let mut rest = text.strip_prefix(&segment.start)?;
            for (index, (name, after)) in segment.placeholders.iter().enumerate() {
                let least = rest.chars().next()?.len_utf8();
                let end = if index + 1 == segment.placeholders.len() {
                    least + rest[least..].strip_suffix(after.as_str())?.len()
                } else {
                    least + rest[least..].find(after.as_str())?
                };
                values.push((name.as_str(), &rest[..end]));
                rest = &rest[end + after.len()..];
            }
            if !rest.is_empty() {
                return None;
            }
        }
        Some(values)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn read(template: &str, path: &str) -> Option<String> {
        let (route, path) = (Route::new(template), Path::parse(path)?);
        Some(route.read(&path)?.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn placeholders_take_whole_or_partial_segments() {
        assert_eq!(read("/projects/{id}", "projects/prj%20481").unwrap(), "id=prj 481");
        assert_eq!(read("/projects/{id}", "/projects/a%2Fb").unwrap(), "id=a/b");
        assert_eq!(read("/v{v}/{name}.{ext}:get", "v2/é.tar.gz:get").unwrap(), "v=2 name=é ext=tar.gz");
        assert_eq!(read("/", "").unwrap(), "");
    }

    #[test]
    fn a_placeholder_must_be_filled_with_one_segment() {
        for path in
            ["projects", "projects/", "projects/{id}", "projects/1/2", "projects/1/", "projects/1?a=b", "//projects/1"]
        {
            assert_eq!(read("/projects/{id}", path), None, "{path}");
        }
    }

    #[test]
    fn dot_segments_match_nothing_in_any_spelling() {
        for dots in [
            ".",
            "..",
            "%2e",
            "%2E%2e",
            ".%2e",
            "%252e%252e",
            "..%2Fx",
            "x%5C..",
            "..\\x",
            "..;x",
            ".\t.",
            "..%20",
            "..%00",
        ] {
            assert_eq!(read("/projects/{id}", &format!("projects/{dots}")), None, "{dots}");
        }
        assert!(read("/projects/{id}", "projects/..a").is_some());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), cases: 2000, ..ProptestConfig::default() })]

        #[test]
        fn a_path_that_parses_is_sent_unchanged_under_the_base(text in r"(\.|%2e|%2F|%25|/|\\|@|:|;|a|é| |\t|%){0,8}") {
            if let Some(path) = Path::parse(&text) {
                let url = url::Url::parse(&format!("http://127.0.0.1/base{}", path.encoded)).unwrap();
                prop_assert_eq!(url.as_str(), format!("http://127.0.0.1/base{}", path.encoded));
            }
        }
    }
}
