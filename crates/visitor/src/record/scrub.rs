//! Fake values for personal details, valid enough that the agent treats them as it did the real ones.
//!
//! Invariant: one real value gets one fake throughout a conversation.

use std::{collections::HashMap, sync::LazyLock};

use model::{qa::Chat, review::street_address_pattern};
use regex::{Captures, Regex};

const FIRST_NAMES: [&str; 4] = ["Jane", "John", "Alex", "Sam"];
const SURNAME: &str = "Doe";
const ADDRESS: &str = "1 Example Street";
const PHONE: &str = "+1 202 555 01";
/// The card networks' and the banks' published test numbers, which pass their checksums.
const CARD: &str = "4242 4242 4242 4242";
const IBAN: &str = "GB82 WEST 1234 5698 7654 32";
/// Capitalised words that follow a greeting without being a name.
const NOT_NAMES: [&str; 12] = ["I", "The", "There", "Team", "All", "My", "We", "Our", "How", "What", "Can", "You"];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// A name that is introduced, greeted, thanked or signed.
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    let cue = r"my name is|my name['’]s|name:|i am|i['’]m|this is|call me|hi,?|hello,?|hey,?|dear|thanks,|thank you,|regards,|sincerely,|mrs?\.?|ms\.?|dr\.?";
    let word = r"\p{Lu}[\p{Ll}]+(?:['’-]\p{L}+)*";
    pattern(&format!(r"\b(?i:{cue})\s+({word}(?: {word}){{0,2}})\b|\b(?i:my name is) (\p{{L}}{{2,}})"))
});

static DETAIL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        &r"(?x)
          (?<email>[\p{Latin}0-9_.+-]+(?:'[\p{Latin}0-9_.+-]+)?@[\p{Latin}0-9-]+(?:\.[\p{Latin}0-9-]+)+)
        | (?<iban>\b[A-Z]{2}[0-9]{2}(?:\ ?[A-Z0-9]{4}){3,7}(?:\ ?[0-9]{1,3})?\b)
        | (?<date>\b(?:[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}[.-][0-9]{1,2}[.-][0-9]{4})\b)
        | (?<address>(?-x:ADDRESS))
        | (?<digits>[+(]?[0-9](?:[\ .()-]{0,2}[0-9]){6,})"
            .replace("ADDRESS", &street_address_pattern()),
    )
});

pub(super) fn fake_value(field: &str) -> String {
    let field = field.to_lowercase();
    let is = |words: &[&str]| words.iter().any(|word| field.contains(word));
    match () {
        () if is(&["mail"]) => "jane@example.com".into(),
        () if is(&["phone", "mobile"]) => format!("{PHONE}00"),
        () if is(&["company", "organi"]) => "Example Ltd".into(),
        () if is(&["first"]) => FIRST_NAMES[0].into(),
        () if is(&["last", "surname"]) => SURNAME.into(),
        () if is(&["name"]) => format!("{} {SURNAME}", FIRST_NAMES[0]),
        () if is(&["address", "street"]) => ADDRESS.into(),
        () if is(&["date"]) => "2030-01-15".into(),
        () if is(&["day"]) => "Monday".into(),
        () if is(&["zip", "post", "number", "order"]) => "12345".into(),
        () => "Example".into(),
    }
}

pub(super) struct Scrubber {
    /// Each part of a real name, in lower case, with its fake.
    names: HashMap<String, &'static str>,
    fakes: HashMap<String, String>,
    emails: usize,
    phones: usize,
}

impl Scrubber {
    pub fn of(chat: &Chat) -> Self {
        let mentioned = chat.messages.iter().flat_map(|message| NAMED.captures_iter(message.text()));
        let mentioned = mentioned.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()));
        let (mut names, mut first_names) = (HashMap::new(), FIRST_NAMES.into_iter().cycle());
        for name in chat.conversation.chat_user.name.as_deref().into_iter().chain(mentioned) {
            let parts = name.split(|c: char| !c.is_alphabetic()).filter(|part| !part.is_empty());
            for (index, part) in parts.take_while(|part| !NOT_NAMES.contains(part)).enumerate() {
                if part.chars().count() > 1 {
                    let fake = || if index == 0 { first_names.next().unwrap_or(SURNAME) } else { SURNAME };
                    names.entry(part.to_lowercase()).or_insert_with(fake);
                }
            }
        }
        Self { names, fakes: HashMap::new(), emails: 0, phones: 0 }
    }

    pub fn scrub(&mut self, text: &str) -> String {
        static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{L}+"));
        let (mut scrubbed, mut from) = (String::new(), 0);
        let details = DETAIL.captures_iter(text).filter_map(|found| Some((found.get(0)?.range(), self.fake(&found))));
        for (range, fake) in details.collect::<Vec<_>>().into_iter().chain([(text.len()..text.len(), String::new())]) {
            scrubbed += &WORD.replace_all(&text[from..range.start], |word: &Captures<'_>| self.renamed(&word[0]));
            scrubbed += &fake;
            from = range.end;
        }
        scrubbed
    }

    fn renamed(&self, word: &str) -> String {
        if let Some(fake) = self.names.get(&word.to_lowercase()) {
            return (*fake).into();
        }
        // A script without letter case may also have no spaces around a name.
        let caseless = self.names.iter().filter(|(name, _)| name.to_uppercase() == **name);
        caseless.fold(word.into(), |word, (name, fake)| word.replace(name, fake))
    }

    fn fake(&mut self, found: &Captures<'_>) -> String {
        let real = &found[0];
        let digits: String = real.chars().filter(char::is_ascii_digit).collect();
        let key = if found.name("digits").is_some() { digits.clone() } else { real.to_lowercase() };
        let next = |count: &mut usize| std::mem::replace(count, *count + 1);
        let invent = || match () {
            () if found.name("email").is_some() => match next(&mut self.emails) {
                0 => fake_value("email"),
                earlier => format!("person{}@example.com", earlier + 1),
            },
            () if found.name("iban").is_some() => IBAN.into(),
            () if found.name("date").is_some() => real.into(),
            () if found.name("address").is_some() => ADDRESS.into(),
            () if (14..=19).contains(&digits.len()) => CARD.into(),
            () if real.starts_with(['+', '(']) || (10..=11).contains(&digits.len()) => {
                format!("{PHONE}{:02}", next(&mut self.phones) % 100)
            }
            // An account or identity number keeps its shape.
            () => {
                let mut counting = ('1'..='9').cycle();
                real.chars().map(|c| if c.is_ascii_digit() { counting.next().unwrap_or('0') } else { c }).collect()
            }
        };
        self.fakes.entry(key).or_insert_with(invent).clone()
    }
}
