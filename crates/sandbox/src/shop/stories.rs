//! Turns the templates of `data/stories.yaml` into the lines of one conversation.

use std::sync::LazyLock;

use fastrand::Rng;
use serde::Deserialize;

use super::people::Customer;
use super::pick;
use crate::{Action, NewMessage, Origin, Role};

pub(super) static BOOK: LazyLock<Book> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("../../data/stories.yaml")).expect("the built-in stories are valid")
});

#[derive(Deserialize)]
pub(super) struct Book {
    stories: Vec<Story>,
    pub waiting: Vec<Waiting>,
}

#[derive(Deserialize)]
pub(super) struct Story {
    weight: u32,
    /// Who tells it, if not just anyone.
    #[serde(default)]
    people: Vec<String>,
    opening: Vec<String>,
    endings: Vec<Vec<String>>,
}

#[derive(Deserialize)]
pub(super) struct Waiting {
    pub minutes: i64,
    pub origin: Origin,
    pub name: Option<String>,
    pub lines: Vec<String>,
}

pub(super) enum Line {
    Said(NewMessage),
    Handoff,
}

impl Book {
    pub fn story(&self, rng: &mut Rng) -> &Story {
        let mut ticket = rng.u32(..self.stories.iter().map(|story| story.weight).sum::<u32>());
        let drawn =
            self.stories.iter().find(|story| ticket.checked_sub(story.weight).map(|left| ticket = left).is_none());
        drawn.expect("the ticket is below the sum of the weights")
    }
}

impl Story {
    pub fn teller(&self, rng: &mut Rng) -> Option<&str> {
        rng.choice(&self.people).map(String::as_str)
    }

    pub fn tell(&self, customer: &Customer, rng: &mut Rng) -> Vec<Line> {
        self.opening.iter().chain(pick(&self.endings, rng)).map(|template| line(template, customer, rng)).collect()
    }
}

pub(super) fn line(template: &str, customer: &Customer, rng: &mut Rng) -> Line {
    let Some((speaker, text)) = template.split_once(' ') else { return Line::Handoff };
    let role = match speaker {
        "V" => Role::Visitor,
        "H" => Role::Human,
        _ => Role::Assistant,
    };
    let mut content = vary(text, rng);
    if content.contains('$') {
        content = content
            .replace("$first", customer.name.split(' ').next().unwrap_or_default())
            .replace("$order", &customer.order.id.to_string())
            .replace("$item", &customer.order.item)
            .replace("$price", &customer.order.total);
    }
    let action = (speaker == "F").then(|| Action { answered: true, ..Action::collect_lead() });
    Line::Said(NewMessage { role, content, action, ..NewMessage::default() })
}

/// Settles each `{one|of|these}`, the innermost first.
fn vary(template: &str, rng: &mut Rng) -> String {
    let mut text = template.to_owned();
    while let Some((start, end)) = text.find('}').and_then(|end| Some((text[..end].rfind('{')?, end))) {
        let choice = (*pick(&text[start + 1..end].split('|').collect::<Vec<_>>(), rng)).to_owned();
        text.replace_range(start..=end, &choice);
    }
    text
}
