//! Cutting text into words, clauses and sentences.

use std::ops::Range;

/// In lower case and without apostrophes, so that "Don’t" is `dont`.
pub(crate) fn words(text: &str) -> Vec<String> {
    let plain = text.to_lowercase().replace(['\'', '’'], "");
    plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(Into::into).collect()
}

/// Whether a list of words with spaces between has this one.
pub(crate) fn lists(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

pub(crate) fn sentences(text: &str) -> Vec<Range<usize>> {
    cut(text, &['.', '!', '?', '…'], &['\n', '。', '！', '？'])
}

pub(crate) fn clauses(text: &str) -> Vec<Range<usize>> {
    cut(text, &['.', '…', ',', ';', ':', '-'], &['\n', '!', '?', '。', '！', '？', '，', '；', '—', '–'])
}

/// Cuts after each `always`, and after each `before_space` that a space follows, which spares "4.50" and "a.com".
fn cut(text: &str, before_space: &[char], always: &[char]) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::<Range<usize>>::new(), 0);
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        let ends = always.contains(&c) || before_space.contains(&c) && text[end..].starts_with(char::is_whitespace);
        if ends || end == text.len() {
            match parts.last_mut() {
                Some(last) if !text[start..end].contains(char::is_alphanumeric) => last.end = end,
                _ => parts.push(start..end),
            }
            start = end;
        }
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_and_addresses_stay_whole() {
        let text = "It's $4.50, see a.com!! Or not… 好。是";
        let parts = |ranges: Vec<Range<usize>>| ranges.into_iter().map(|range| text[range].trim()).collect::<Vec<_>>();
        assert_eq!(parts(sentences(text)), ["It's $4.50, see a.com!!", "Or not…", "好。", "是"]);
        assert_eq!(parts(clauses(text))[..2], ["It's $4.50,", "see a.com!!"]);
    }
}
