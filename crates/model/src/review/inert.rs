//! A visitor's text on its way to a terminal, or to a file that may be printed in one.

use std::borrow::Cow;

/// Whether it can move a terminal's cursor, or turn the text around it backwards.
pub fn steers(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The same JSON, with escapes for what JSON itself lets stand: the control characters above U+001F, the direction
/// overrides, and the separators at which some readers of JSON Lines end a line.
pub fn json(json: &str) -> Cow<'_, str> {
    let stands_raw = |c: char| c > '~' && (steers(c) || matches!(c, '\u{2028}' | '\u{2029}'));
    if json.is_ascii() && !json.contains('\u{7F}') || !json.contains(stands_raw) {
        return json.into();
    }
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if stands_raw(c) { escaped += &format!("\\u{:04x}", u32::from(c)) } else { escaped.push(c) }
    }
    escaped.into()
}

/// With U+FFFD for each control character but tabs and line breaks. For formats that have no escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unprintable = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r');
    if text.contains(is_unprintable) { text.replace(is_unprintable, "\u{FFFD}").into() } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_keeps_its_value_and_loses_every_raw_control() {
        let text: String = ('\0'..='\u{2100}').collect();
        let written = serde_json::to_string(&text).unwrap();
        let line = json(&written);
        assert!(!line.contains(steers) && !line.contains('\u{2028}') && line.contains('é'));
        assert_eq!(serde_json::from_str::<String>(&line).unwrap(), text);
        assert_eq!(json("\"\u{7F}\""), r#""\u007f""#);
    }
}
