//! Cuts text into the tokens that search compares: lower case, no accents.
//!
//! Invariant: the index, the query and the highlighter all cut text here, so they cannot disagree.

use std::ops::{Range, RangeInclusive};

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// Stands between two unspaced characters that the text keeps apart, so that `酒店` does not find `酒，店`.
pub const GAP: &str = "·";

/// None has a case or another form, so Unicode's tables, which are slow for them, need not be asked.
const COMMON_IDEOGRAPHS: RangeInclusive<char> = '\u{4E00}'..='\u{9FFF}';

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token<'a> {
    pub text: &'a str,
    /// The bytes of the original text that it came from.
    pub source: Range<usize>,
    /// One character of a script that is written without spaces.
    pub unspaced: bool,
    /// Nothing separates it from the token before.
    pub joined: bool,
}

/// Calls `each` with every token of `text`, in order.
pub fn tokenize(text: &str, each: impl FnMut(Token<'_>)) {
    let mut cutter = Cutter { each, word: String::new(), source: 0..0, unspaced: false, joined: false };
    for (at, c) in text.char_indices() {
        let source = at..at + c.len_utf8();
        if c.is_ascii_alphanumeric() {
            cutter.letter(c.to_ascii_lowercase(), source);
        } else if c.is_ascii() {
            cutter.end_word();
        } else if COMMON_IDEOGRAPHS.contains(&c) {
            cutter.unspaced_character(c, source);
        } else if c.is_alphanumeric() {
            decompose_compatible(c, |part| part.to_lowercase().for_each(|part| cutter.fold(part, source.clone())));
        } else {
            cutter.fold(c, source);
        }
    }
    cutter.end_word();
}

struct Cutter<F> {
    each: F,
    word: String,
    source: Range<usize>,
    /// Of the token being built or, between tokens, of the last one.
    unspaced: bool,
    joined: bool,
}

impl<F: FnMut(Token<'_>)> Cutter<F> {
    fn fold(&mut self, c: char, source: Range<usize>) {
        let in_word = !self.word.is_empty();
        if is_ignored(c) {
            if in_word {
                self.source.end = source.end;
            }
        } else if is_unspaced(c) {
            self.unspaced_character(c, source);
        } else if let Some(plain) = plain_letters(c) {
            plain.chars().for_each(|c| self.letter(c, source.clone()));
        } else if in_word && is_combining_mark(c) {
            // A vowel sign or a kana voicing mark makes a different letter.
            self.word.push(c);
            self.source.end = source.end;
        } else if c.is_alphanumeric() {
            self.letter(c, source);
        } else {
            self.end_word();
        }
    }

    fn letter(&mut self, c: char, source: Range<usize>) {
        if self.unspaced || self.word.is_empty() {
            self.begin(source.start, false);
        }
        self.word.push(c);
        self.source.end = source.end;
    }

    fn unspaced_character(&mut self, c: char, source: Range<usize>) {
        if self.unspaced && self.word.is_empty() {
            (self.each)(Token { text: GAP, source: source.start..source.start, unspaced: true, joined: false });
        }
        self.begin(source.start, true);
        self.word.push(c);
        self.source.end = source.end;
    }

    fn begin(&mut self, at: usize, unspaced: bool) {
        let joined = !self.word.is_empty();
        self.end_word();
        (self.source.start, self.unspaced, self.joined) = (at, unspaced, joined);
    }

    fn end_word(&mut self) {
        if !self.word.is_empty() {
            let source = self.source.clone();
            (self.each)(Token { text: &self.word, source, unspaced: self.unspaced, joined: self.joined });
            self.word.clear();
        }
    }
}

/// Accents, Hebrew and Arabic vowel points, and invisible characters that may stand inside a word.
fn is_ignored(c: char) -> bool {
    matches!(c, '\u{AD}' | '\u{640}' | '\u{200C}' | '\u{200D}' | '\u{2060}')
        || is_combining_mark(c)
            && matches!(c, '\u{300}'..='\u{6FF}' | '\u{1AB0}'..='\u{20FF}' | '\u{FE00}'..='\u{FE2F}' | '\u{E0100}'..)
}

/// Chinese, Japanese and Thai, and Thai's neighbours Lao, Burmese and Khmer.
fn is_unspaced(c: char) -> bool {
    match c {
        '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' => {
            c.is_alphanumeric() || is_combining_mark(c)
        }
        '\u{3005}'..='\u{312F}' | '\u{31F0}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFF}' => {
            c.is_alphanumeric()
        }
        _ => false,
    }
}

/// Letters whose stroke or ligature Unicode does not decompose.
fn plain_letters(c: char) -> Option<&'static str> {
    Some(match c {
        'ß' => "ss",
        'æ' => "ae",
        'œ' => "oe",
        'þ' => "th",
        'ø' => "o",
        'ł' => "l",
        'đ' | 'ð' => "d",
        'ħ' => "h",
        'ı' => "i",
        'ŧ' => "t",
        'ς' => "σ",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folded(text: &str) -> String {
        let mut tokens = Vec::new();
        tokenize(text, |token| tokens.push(token.text.to_owned()));
        tokens.join(" ")
    }

    #[test]
    fn case_accents_and_width_are_ignored() {
        assert_eq!(folded("Olá, e a DEVOLUÇÃO? Łukasz’s Straße"), "ola e a devolucao lukasz s strasse");
        assert_eq!(folded("devoluc\u{327}a\u{303}o İstanbul ΟΔΟΣ οδός Ｒｅｆ１"), "devolucao istanbul οδοσ οδοσ ref1");
        assert_eq!(folded("re\u{AD}fund Acme™ مَرْحَبًا"), "refund acme مرحبا");
    }

    #[test]
    fn unspaced_scripts_give_a_token_a_character() {
        assert_eq!(folded("酒店，200元 ok"), "酒 店 200 元 ok");
        assert_eq!(folded("酒，店"), "酒 · 店");
        assert_eq!(folded("น้ำ").split(' ').count(), 4);
    }

    #[test]
    fn marks_that_change_a_letter_are_kept() {
        assert_ne!(folded("かき"), folded("がき"));
        assert_eq!(folded("ｶﾞｷ"), folded("ガキ"));
        assert_eq!(folded("नमस्ते"), "नमस्ते");
    }
}
