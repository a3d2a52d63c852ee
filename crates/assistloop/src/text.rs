//! What the server does to a message's text.

/// The longest message, in code points.
pub const MAX_CONTENT_CHARS: usize = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum InvalidContent {
    #[error("The message is empty.")]
    Blank,
    #[error("The message has {0} characters; AssistLoop takes 10,000 at most.")]
    TooLong(usize),
}

/// The text as the server is expected to store it: without white space or invisible characters at either end.
///
/// The set is Laravel's. Trimming both sides of a comparison with it is right for any server that trims less.
pub fn trim_content(text: &str) -> &str {
    text.trim_matches(|c: char| {
        c.is_whitespace()
            || matches!(c,
                '\0' | '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}' | '\u{180E}'
                | '\u{200B}'..='\u{200F}' | '\u{2060}'..='\u{2065}' | '\u{206A}'..='\u{206F}' | '\u{2800}' | '\u{3164}'
                | '\u{FEFF}' | '\u{FFA0}' | '\u{1D159}' | '\u{1D173}'..='\u{1D17A}' | '\u{E0020}')
    })
}

/// The trimmed text, if the server would take it.
pub fn check_content(text: &str) -> Result<&str, InvalidContent> {
    let trimmed = trim_content(text);
    match trimmed.chars().count() {
        0 => Err(InvalidContent::Blank),
        count if count > MAX_CONTENT_CHARS => Err(InvalidContent::TooLong(count)),
        _ => Ok(trimmed),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invisible_characters_alone_are_blank() {
        assert_eq!(check_content("\u{A0}\u{200B}\n\u{FEFF}"), Err(InvalidContent::Blank));
        assert_eq!(check_content("\u{FEFF} a\u{200B}b \u{A0}"), Ok("a\u{200B}b"));
    }

    #[test]
    fn the_limit_counts_code_points() {
        assert!(check_content(&"🙂".repeat(10_000)).is_ok());
        assert_eq!(check_content(&"é".repeat(10_001)), Err(InvalidContent::TooLong(10_001)));
    }
}
