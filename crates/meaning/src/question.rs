//! What a visitor came to ask, and what a human answered, without the small talk around them.
//!
//! Invariant: a question is a stretch of one of the visitor's own messages, never a rewording.

use crate::text::{clauses, lists, words};

/// Small talk has at least one of these.
const CUES: &str = "hi hii hello helo hallo hey heya hiya howdy yo greetings dear morning afternoon evening day there \
    thanks thank thx cheers regards sincerely wishes bye goodbye please pls plz sorry excuse ok okay yes yeah yep sure \
    help assist assistance question questions query problem issue anyone anybody test testing urgent \
    person human humans agent operator representative rep someone somebody manager supervisor staff support service \
    bot robot chatbot ai moment minute sec second hold bear \
    hola buenos buenas gracias favor ayuda persona humano agente pregunta bonjour bonsoir salut merci plaît aide humain \
    conseiller guten moin servus danke bitte hilfe frage mensch menschen mitarbeiter ciao salve buongiorno grazie \
    operatore olá oi bom boa obrigado obrigada atendente hoi hej cześć dzień dziękuję привет здравствуйте спасибо \
    оператор 你好 您好 谢谢 在吗 人工 人工客服 转人工 こんにちは ありがとう 안녕하세요";

/// And beside them only these.
const PADDING: &str = "a an the i im id ive ill me my you your youre u we us it its is are am be can could may would will \
    do does have has got get give need want wanna like just to with for of on and or but so not no dont this that here \
    now right away again some any very much many really real actual live good great kind best quick small little one \
    well hope doing how today talk talking speak speaking chat connect transfer put through let rather instead \
    customer team member being sir madam guys all everyone advance bother wait waiting ask wondering was if \
    check checking look looking into while take \
    días dias tardes noches por quiero hablar con un una necesito tengo je veux voudrais parler à une sil vous jai \
    tag morgen abend ich möchte mit einem eine habe sprechen dia tarde noite quero falar com um dobry";

const GREETINGS: &str = "hi hii hello hey heya hiya howdy hola bonjour hallo ciao olá";
const TOPIC_FOLLOWS: &str = "about regarding";
const INTRODUCTIONS: [&str; 8] = ["my name is", "my names", "the name is", "name is", "this is", "i am", "im", "its"];

/// A question that has not come by then is no longer what the visitor came for.
const MESSAGES_READ: usize = 8;
const MAX_QUESTION_BYTES: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    Visitor,
    Assistant,
    Human,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exchange {
    pub question: String,
    /// The first reply from a human after it that says something; several messages in a row are one reply.
    pub answer: Option<String>,
}

/// `None` if the visitor only greeted, gave their name or asked for a person.
pub fn exchange(turns: &[(Speaker, &str)]) -> Option<Exchange> {
    let asked = turns.iter().enumerate().filter(|(_, (speaker, _))| *speaker == Speaker::Visitor).take(MESSAGES_READ);
    let gives_details = |at: usize| at > 0 && asks_who(turns[at - 1]) && words(turns[at].1).len() <= 2;
    let mut found =
        asked.filter(|&(at, _)| !gives_details(at)).filter_map(|(at, (_, text))| Some((at, substance(text)?)));
    let first = found.next()?;
    // One word that a whole sentence follows was a mistyped greeting, or the heading of that sentence.
    let is_word = first.1.is_ascii() && words(first.1).len() == 1;
    let (at, question) = found.next().filter(|(_, next)| is_word && words(next).len() > 3).unwrap_or(first);
    let mut replies = turns[at..].split(|(speaker, _)| *speaker != Speaker::Human).map(|reply| {
        let telling = reply.iter().filter(|(_, text)| substance(text).is_some());
        telling.map(|(_, text)| text.trim()).collect::<Vec<_>>().join("\n\n")
    });
    Some(Exchange { question: question.into(), answer: replies.find(|reply| !reply.is_empty()) })
}

/// A text without the words that hold an order number, an address or a link, which differ each time it is said.
pub fn gist(text: &str) -> String {
    let is_particular = |word: &&str| {
        word.is_ascii() && (word.contains('@') || word.contains("://") || word.matches(char::is_numeric).count() >= 4)
    };
    let kept: Vec<_> = text.split_whitespace().filter(|word| !is_particular(word)).collect();
    if kept.is_empty() { text.into() } else { kept.join(" ") }
}

fn asks_who((speaker, text): (Speaker, &str)) -> bool {
    speaker != Speaker::Visitor && words(text).windows(2).any(|pair| pair[0] == "your" && pair[1] == "name")
}

/// A message without the small talk at either end, if anything is left.
fn substance(message: &str) -> Option<&str> {
    let message = without_quoted_mail(&message[..message.floor_char_boundary(MAX_QUESTION_BYTES)]);
    let mut parts = clauses(message);
    let is_idle = |part: &std::ops::Range<usize>| is_small_talk(&message[part.clone()]);
    parts.drain(..parts.iter().position(|part| !is_idle(part))?);
    // A name alone is a signature only after "Thanks," or the like.
    if let [_, .., closing, name] = &parts[..]
        && is_idle(closing)
        && is_name(&message[name.clone()].split_whitespace().collect::<Vec<_>>())
    {
        parts.pop();
    }
    let text = &message[parts.first()?.start..parts.iter().rfind(|part| !is_idle(part))?.end];
    Some(without_lead_in(text.trim()).trim_end_matches([',', ';', ':', '-', '，', '—', '–', ' ']))
}

fn without_quoted_mail(message: &str) -> &str {
    let quotes = |line: &str| line.starts_with('>') || line.trim_end() == "--" || line.trim_end().ends_with(" wrote:");
    let own: usize = message.split_inclusive('\n').take_while(|line| !quotes(line)).map(str::len).sum();
    if own == 0 { message } else { &message[..own] }
}

fn is_small_talk(clause: &str) -> bool {
    let is_detail = |token: &&str| token.contains('@') || !token.contains(char::is_alphabetic);
    let tokens: Vec<_> = clause.split_whitespace().filter(|token| !is_detail(token)).collect();
    // "Hello Tom" and "Hi I'm Tom" end in a name.
    let before_name = |length: usize| {
        let (said, name) = tokens.split_at(tokens.len().saturating_sub(length));
        is_name(name).then(|| words(&said.join(" ")))
    };
    let is_polite = |said: &[String]| said.is_empty() || is_filler(said);
    let introduces = |said: Vec<String>| {
        let greets = said.last().is_some_and(|word| lists(GREETINGS, word) || word == "dear") && is_filler(&said);
        let said = said.join(" ");
        greets
            || INTRODUCTIONS.iter().filter_map(|phrase| said.strip_suffix(phrase)).any(|rest| is_polite(&words(rest)))
    };
    let said = words(&tokens.join(" "));
    let gives_name = said.windows(3).position(|three| three == ["my", "name", "is"]);
    is_polite(&said)
        || said.starts_with(&["how".into(), "are".into(), "you".into()]) && said.len() <= 5
        || gives_name.is_some_and(|at| is_polite(&said[..at]) && said.len() <= at + 5)
        || matches!(tokens[..], [name, here] if is_name(&[name]) && words(here) == ["here"])
        || (1..=2).filter_map(before_name).any(introduces)
}

fn is_filler(said: &[String]) -> bool {
    // "My transfer" and "my service" are things that the visitor has, not ways of asking.
    let owns = |pair: &[String]| pair[0] == "my" && !lists("question questions query problem issue", &pair[1]);
    said.iter().all(|word| lists(CUES, word) || lists(PADDING, word))
        && said.iter().any(|word| lists(CUES, word))
        && !said.windows(2).any(owns)
}

fn is_name(tokens: &[&str]) -> bool {
    let is_capitalised = |token: &&str| token.starts_with(char::is_uppercase) && token.contains(char::is_lowercase);
    (1..=2).contains(&tokens.len()) && tokens.iter().all(is_capitalised)
}

/// Drops small talk that runs into the question: "hi", "my name is Ann and", "can I talk to someone about".
fn without_lead_in(text: &str) -> &str {
    let ends = text.match_indices(' ').map(|(at, _)| at).take(14);
    let is_lead_in = |&end: &usize| {
        let (before, last) = text[..end].rsplit_once(' ').unwrap_or(("", &text[..end]));
        let last = last.to_lowercase();
        match before {
            "" => lists(GREETINGS, &last),
            _ => (last == "and" || lists(TOPIC_FOLLOWS, &last)) && is_small_talk(before),
        }
    };
    let rest = ends.filter(is_lead_in).last().map_or(text, |end| text[end..].trim_start());
    if rest.contains(char::is_alphabetic) { rest } else { text }
}

#[cfg(test)]
mod tests {
    use super::{Speaker::*, *};

    #[test]
    fn small_talk_alone_is_no_question() {
        let idle = [
            "Hi",
            "hello there!!",
            "Good morning, how are you today?",
            "A person, please.",
            "Can I talk to a human?",
            "I want to speak to a real person now",
            "AGENT",
            "Hi, I'm Jane Doe.",
            "my name is ann",
            "Mark here!",
            "I have a quick question",
            "can you help me?",
            "👋",
            "???",
            "jane@example.com",
            "48213",
            "Hello Tom",
            "Hola, quiero hablar con una persona por favor",
            "你好，转人工",
            "Thanks!",
            "",
            "One moment while I check that.",
        ];
        for message in idle {
            assert_eq!(substance(message), None, "{message}");
        }
    }

    #[test]
    fn small_talk_is_cut_from_both_ends_of_a_question() {
        let cases = [
            ("Hi, where is my order? Thanks!", "where is my order?"),
            ("hi what is the weather in NYC?", "what is the weather in NYC?"),
            ("Hello my name is Angela and i need a room", "i need a room"),
            ("Can I talk to someone about my refund?", "my refund?"),
            ("I was charged twice. A person, please.", "I was charged twice."),
            ("Dear team,\n\nMy tent leaks.\n\nKind regards,\nJane Doe", "My tent leaks."),
            ("It has not come.\n\nOn Monday, Shop wrote:\n> It has shipped", "It has not come."),
            ("你好，我想退款。谢谢", "我想退款。"),
        ];
        for (message, question) in cases {
            assert_eq!(substance(message), Some(question));
        }
    }

    #[test]
    fn questions_made_of_common_words_are_kept_whole() {
        for message in [
            "Where is it?",
            "Refund",
            "I'm lost",
            "Is my transfer on hold?",
            "Someone has my card",
            "Do you have it in XL, or L?",
        ] {
            assert_eq!(substance(message), Some(message));
        }
    }

    #[test]
    fn the_question_comes_after_the_greeting_and_the_answer_after_the_holding_reply() {
        let turns = [
            (Visitor, "Hello"),
            (Assistant, "Could I have your name?"),
            (Visitor, "ann lee"),
            (Visitor, "A person, please"),
            (Human, "This is the returns desk."),
            (Visitor, "My refund is late"),
            (Human, "Hi Ann, one moment please."),
            (Visitor, "ok"),
            (Human, "I have sent it again."),
            (Human, "It takes 3 days."),
            (Visitor, "Also, do you sell socks?"),
            (Human, "We do."),
        ];
        let answer = Some("I have sent it again.\n\nIt takes 3 days.".into());
        assert_eq!(exchange(&turns), Some(Exchange { question: "My refund is late".into(), answer }));
        assert_eq!(exchange(&turns[..5]), None);

        let question = |first, next| exchange(&[(Visitor, first), (Visitor, next)]).unwrap().question;
        assert_eq!(question("HelloQ", "I need a hotel room"), "I need a hotel room");
        assert_eq!(question("Refund", "the blue one"), "Refund");
    }

    #[test]
    fn the_gist_keeps_small_figures_and_drops_particulars() {
        assert_eq!(gist("Send 2 of order #FW-48213 to a@example.com today"), "Send 2 of order to today");
        assert_eq!(gist("FW-48213"), "FW-48213");
    }

    #[test]
    fn any_text_gives_a_stretch_of_itself() {
        let pieces = [
            "Hi",
            " ",
            ",",
            "\n",
            "é",
            "好",
            "。",
            "and",
            "about",
            "my name is",
            "Ann",
            "İ",
            ">",
            "-",
            "!",
            "\u{a0}",
            "@",
        ];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..5000 {
            let message: String = (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert!(
                substance(&message).is_none_or(|found| !found.is_empty() && message.contains(found)),
                "{message:?}"
            );
        }
    }
}
