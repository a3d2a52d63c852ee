//! What embeddings barely notice, read from the words: figures, dates, names, negation and opposites.
//!
//! Figures in digits are read in any language; the rest in English, and negation in a few more.

use crate::text::{lists, sentences, words};

const SMALL_NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
                             fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const DATES: &str = "monday tuesday wednesday thursday friday saturday sunday today tomorrow yesterday \
                     january february march april june july august september october november december";
/// Each line is one unit's spellings.
const UNITS: [&str; 19] = [
    "seconds second sec secs",
    "minutes minute min mins",
    "hours hour h hr hrs",
    "days day",
    "weeks week",
    "months month",
    "years year",
    "% percent",
    "$ dollar dollars usd",
    "€ euro euros eur",
    "£ pound pounds gbp",
    "am",
    "pm",
    "kg kilo kilos kilograms",
    "g grams",
    "cm centimetres centimeters",
    "mb",
    "gb",
    "tb",
];
const BEFORE_SPAN: &str = "within in for after about around to than take takes last lasts";
const BEFORE_UNIT: &str = "working business calendar full more to or and";

const NEGATIONS: &str = "not no never none nothing nobody neither cannot cant dont doesnt didnt wont wouldnt isnt arent \
    wasnt werent hasnt havent hadnt couldnt shouldnt mustnt unable unavailable impossible ineligible unsupported \
    unsuccessful invalid non failed declined denied rejected refused \
    nicht kein keine keinen nie pas jamais aucun aucune nunca não niet geen не нет";
const UNSPACED_NEGATIONS: [&str; 6] = ["不", "没", "无法", "未", "ない", "ません"];
/// A negation before one of these is a courtesy, or sets a bound.
const IDIOMS: &str = "problem worries worry trouble hesitate later more only";
/// "No" before one of these says "free".
const PRICES: &str = "charge cost extra additional";

const GRAMMAR: &str = "a an the i im ive you your youre we our us it its is are am be been was were has have had do does did \
    can could may will would should to of on in at for from with by and or that this there theres any all \
    not no never cannot cant dont doesnt isnt wont up as so if now yes \
    arent pm go goes come comes get gets must need needs take takes last lasts offer offers start starts";

/// A reply that has only one side where the sentence has only the other says the opposite.
const OPPOSITES: [(&str, &str); 15] = [
    ("open opens opened", "closed close closes shut"),
    ("before", "after"),
    ("over above minimum least exceeding", "under below maximum"),
    ("increase increased raised higher up", "decrease decreased reduced lowered lower down"),
    ("enabled enable activated active on", "disabled disable deactivated inactive off"),
    ("confirmed booked renewed", "cancelled canceled"),
    ("included includes include including", "excluded excludes exclude excluding extra"),
    ("locked blocked frozen", "unlocked unblocked unfrozen"),
    ("added", "removed deleted"),
    ("required mandatory must", "optional"),
    ("early earlier", "late delayed"),
    ("free", "pay paid fee costs"),
    ("working running operating", "down broken"),
    ("upgraded upgrade", "downgraded downgrade"),
    ("subscribed", "unsubscribed"),
];

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Figure {
    value: String,
    unit: Option<&'static str>,
}

impl Figure {
    /// A figure without a unit agrees with the same figure in any.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        self.value == other.value && self.unit.zip(other.unit).is_none_or(|(own, other)| own == other)
    }

    pub(super) fn measures_as(&self, other: &Self) -> bool {
        self.unit.is_some() && self.unit == other.unit
    }
}

impl std::fmt::Display for Figure {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.unit {
            Some(sign @ ("$" | "€" | "£")) => write!(out, "{sign}{}", self.value),
            Some("%") => write!(out, "{}%", self.value),
            Some(unit) => write!(out, "{} {unit}", self.value),
            None => out.write_str(&self.value),
        }
    }
}

/// Numbers with their units, and the names of days and months.
pub(super) fn figures(text: &str) -> Vec<Figure> {
    let tokens = tokens(text);
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(token) = tokens.get(at) {
        let Some((value, length)) = number(&tokens[at..]) else {
            let date = token.trim_end_matches('s');
            found.extend(lists(DATES, date).then(|| Figure { value: date.into(), unit: None }));
            at += 1;
            continue;
        };
        let sign = tokens[..at].last().filter(|before| lists("$ € £", before));
        // In "3 to 5 working days", both are days.
        let mut rest = (at + length..tokens.len()).take(4);
        let after = rest.find(|&next| !lists(BEFORE_UNIT, &tokens[next]) && number(&tokens[next..]).is_none());
        let unit = sign.or(after.map(|next| &tokens[next])).and_then(|word| unit(word));
        // "One" and "a" are mostly not numbers, and "$5 a month" is a rate.
        let is_span = tokens[..at].last().is_some_and(|before| lists(BEFORE_SPAN, before));
        if !lists("one a an", token) || unit.is_some() && (token == "one" || is_span) {
            found.push(Figure { value, unit });
        }
        at += length;
    }
    found
}

fn unit(word: &str) -> Option<&'static str> {
    UNITS.iter().find(|spellings| lists(spellings, word))?.split(' ').next()
}

/// Words, numbers with their inner punctuation, and the signs of units.
fn tokens(text: &str) -> Vec<String> {
    let chars: Vec<char> = text.to_lowercase().chars().collect();
    let mut spaced = String::new();
    for (at, &c) in chars.iter().enumerate() {
        let is_digit = |at: Option<usize>| at.and_then(|at| chars.get(at)).is_some_and(char::is_ascii_digit);
        let (after_digit, before_digit) = (is_digit(at.checked_sub(1)), is_digit(Some(at + 1)));
        match c {
            '.' | ',' | ':' if after_digit && before_digit => spaced.push(c),
            '$' | '€' | '£' | '%' => spaced.extend([' ', c, ' ']),
            '0'..='9' => spaced.push(c),
            _ if c.is_alphabetic() => {
                spaced.extend([after_digit.then_some(' '), Some(c), before_digit.then_some(' ')].into_iter().flatten());
            }
            _ => spaced.push(' '),
        }
    }
    spaced.split_whitespace().map(Into::into).collect()
}

/// The number that these tokens begin with, in one spelling, and how many of them it takes.
fn number(tokens: &[String]) -> Option<(String, usize)> {
    let first = tokens.first()?;
    if first.starts_with(|c: char| c.is_ascii_digit()) {
        let (whole, fraction) = match first.rsplit_once(['.', ',', ':']) {
            // Three digits after a comma are thousands.
            Some((whole, last)) if last.len() != 3 || !first[whole.len()..].starts_with(',') => (whole, last),
            _ => (first.as_str(), ""),
        };
        let whole = whole.replace(',', "");
        let whole = Some(whole.trim_start_matches('0')).filter(|digits| !digits.is_empty()).unwrap_or("0");
        return Some((format!("{whole}.{}", fraction.trim_end_matches('0')).trim_end_matches('.').into(), 1));
    }
    let place = |list: &str, at: usize| {
        list.split_ascii_whitespace().position(|word| Some(word) == tokens.get(at).map(String::as_str))
    };
    let (value, length) = match (place(TENS, 0), place(SMALL_NUMBERS, 1)) {
        (Some(tens), Some(ones @ 1..=9)) => (20 + 10 * tens + ones, 2),
        (Some(tens), _) => (20 + 10 * tens, 1),
        (None, _) if lists("a an", first) => (1, 1),
        (None, _) => (place(SMALL_NUMBERS, 0)?, 1),
    };
    match tokens.get(length).map(String::as_str) {
        Some("hundred") => Some(((value * 100).to_string(), length + 1)),
        Some("thousand") => Some(((value * 1000).to_string(), length + 1)),
        // As in "a 30-day trial".
        Some(next) if lists("a an", first) && unit(next).is_none() => None,
        _ => Some((value.to_string(), length)),
    }
}

pub(super) fn is_negative(clause: &str) -> bool {
    let said = words(&clause.to_lowercase().replace("out of stock", "not").replace("sold out", "not"));
    let negates = |(at, word): (usize, &String)| {
        let is_idiom = |next: &String| lists(IDIOMS, next) || word == "no" && lists(PRICES, next);
        lists(NEGATIONS, word) && !said.get(at + 1).is_some_and(is_idiom)
    };
    said.iter().enumerate().any(negates) || UNSPACED_NEGATIONS.iter().any(|negation| clause.contains(negation))
}

/// A name in `expected` that `reply` lacks. English capitalises few other words inside a sentence.
pub(super) fn missing_name<'a>(expected: &'a str, reply: &str) -> Option<&'a str> {
    let reply = reply.to_lowercase();
    let inner = sentences(expected).into_iter().flat_map(|sentence| expected[sentence].split_whitespace().skip(1));
    let inner: Vec<_> =
        inner.filter_map(|word| word.split(|c: char| !c.is_alphanumeric()).find(|part| !part.is_empty())).collect();
    let names: Vec<_> = inner.iter().filter(|word| word.len() > 2 && word.starts_with(char::is_uppercase)).collect();
    // A title or a shout capitalises everything.
    let names = if names.len() * 2 > inner.len() + 1 { &[] } else { &names[..] };
    names.iter().map(|name| **name).find(|name| !reply.contains(name.to_lowercase().trim_end_matches('s')))
}

/// The words of `text` that carry meaning, and that `other` lacks in any form.
pub(super) fn words_of_its_own(text: &str, other: &str) -> Vec<String> {
    let stem = |word: &str| word.chars().take(4).collect::<String>();
    let shared: Vec<_> = words(other).iter().map(|word| stem(word)).collect();
    let is_own =
        |word: &String| !lists(GRAMMAR, word) && !word.contains(char::is_numeric) && !shared.contains(&stem(word));
    words(text).into_iter().filter(is_own).collect()
}

/// A word of `expected`, and its opposite that `reply` has in its place.
pub(super) fn opposites(expected: &str, reply: &str) -> Option<(String, String)> {
    let (expected, reply) = (words(expected), words(reply));
    let only = |said: &[String], side: &str, other: &str| {
        said.iter().find(|word| lists(side, word)).filter(|_| !said.iter().any(|word| lists(other, word))).cloned()
    };
    let mut sides = OPPOSITES.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
    sides.find_map(|(side, other)| only(&expected, side, other).zip(only(&reply, other, side)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_has_one_spelling() {
        let cases = [
            ("3-5 working days", "3 days, 5 days"),
            ("three to five business days", "3 days, 5 days"),
            ("$1,200.50 or 1200,5 dollars", "$1200.5, $1200.5"),
            ("twenty-four hours, from 09:00 on Monday", "24 hours, 9, monday"),
            ("a 30-day trial for a week at 15%", "30 days, 1 weeks, 15%"),
            ("$9 a month on Sundays", "$9, sunday"),
            ("one of two hundred", "200"),
            ("5天内", "5"),
        ];
        for (text, expected) in cases {
            assert_eq!(figures(text).iter().map(ToString::to_string).collect::<Vec<_>>().join(", "), expected);
        }
    }

    #[test]
    fn courtesies_are_not_negations() {
        assert!(["We can’t do that", "It is sold out", "non-refundable", "不能退款"].into_iter().all(is_negative));
        assert!(!["No problem", "Don't worry", "at no extra cost", "a notable knot"].into_iter().any(is_negative));
    }
}
