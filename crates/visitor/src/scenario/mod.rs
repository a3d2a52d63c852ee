//! Scenario files: what they may say, and reading them.
//!
//! Invariant: every mistake that can be found without the server is found here, with its line, before anything is sent.

mod check;
mod expectation;
mod load;
mod pattern;
mod read;
mod rows;
mod tree;

use std::{sync::Arc, time::Duration};

use model::{ActionResult, Mode, apps::AppRequest, one_line, qa::Visitor};
use serde_json::{Map, Value};

pub(crate) use self::{
    check::{Check, Miss, Nature, Seen},
    expectation::Expectation,
};
pub use self::{
    expectation::EXPECTATION_KEYS,
    load::{ScenarioFile, find_files, read_text},
    read::{SCENARIO_KEYS, STEP_KEYS},
};

#[derive(Debug)]
pub struct Scenario {
    pub name: String,
    pub tags: Vec<String>,
    pub sandbox: Option<SandboxSetup>,
    pub(crate) visitor: Visitor,
    pub(crate) pass: Share,
    /// The defaults of its expectations.
    pub(crate) waits: Waits,
    /// The first is always a start.
    pub(crate) steps: Vec<Step>,
}

/// The state that a scenario needs the sandbox to be in.
#[derive(Debug, Clone, Default)]
pub struct SandboxSetup {
    pub line: u32,
    pub settings: Map<String, Value>,
    pub fault: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Share {
    pub needed: u32,
    pub of: u32,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Waits {
    pub within: Duration,
    /// Where it is written, even a positive check waits for the turn's end.
    pub settle: Option<Duration>,
}

#[derive(Debug)]
pub(crate) struct Step {
    /// Its place in the file, from 1; 0 for a start that the file leaves out.
    pub number: u32,
    pub line: u32,
    pub act: Act,
}

#[derive(Debug)]
pub(crate) enum Act {
    Start,
    Say(String),
    Submit(Map<String, Value>),
    SubmitFrom(AppRequest),
    ActionResult(ActionResult),
    Operator(String),
    Mode(Mode),
    Close,
    Reopen,
    Delete,
    Expect(Expectation),
}

/// A scenario with one CSV row's values filled in, or just the scenario.
#[derive(Debug, Clone)]
pub struct Case {
    pub name: String,
    pub file: String,
    pub row: Option<u32>,
    pub key: String,
    pub revision: String,
    pub scenario: Arc<Scenario>,
}

impl Scenario {
    pub fn step_count(&self) -> u32 {
        self.steps.last().map_or(0, |step| step.number)
    }

    pub fn needs_identity_secret(&self) -> bool {
        self.visitor.identity.is_some_and(|identity| identity != model::qa::Identity::WronglySigned)
    }

    pub fn needs_model(&self) -> bool {
        self.steps.iter().filter_map(Step::expectation).any(|expected| expected.meanings().next().is_some())
    }

    /// Several questions, and nothing but positive checks of their answers. Playing it twice does no harm.
    pub(crate) fn is_plain_dialogue(&self) -> bool {
        let is_plain = |step: &Step| match &step.act {
            Act::Expect(it) => {
                it.waits.settle.is_none() && it.checks.iter().all(|check| check.nature() == Nature::Sought)
            }
            act => matches!(act, Act::Say(_)),
        };
        self.sandbox.is_none()
            && self.count(|act| matches!(act, Act::Say(_))) > 1
            && self.steps[1..].iter().all(is_plain)
            && self.steps.last().and_then(Step::expectation).is_some()
    }

    pub(crate) fn count(&self, counts: fn(&Act) -> bool) -> u32 {
        self.steps.iter().filter(|step| counts(&step.act)).count() as u32
    }
}

impl Step {
    pub(crate) fn expectation(&self) -> Option<&Expectation> {
        if let Act::Expect(expectation) = &self.act { Some(expectation) } else { None }
    }
}

impl Act {
    pub(crate) fn answers_action(&self) -> bool {
        matches!(self, Self::Submit(_) | Self::SubmitFrom(_) | Self::ActionResult(_))
    }

    pub(crate) fn label(&self) -> String {
        match self {
            Self::Start => "Start a conversation".into(),
            Self::Say(text) => format!("Say “{}”", one_line(text, 80)),
            Self::Submit(fields) => format!("Submit {}", fields.keys().cloned().collect::<Vec<_>>().join(", ")),
            Self::SubmitFrom(request) => format!("Submit the answer of {}", request.app),
            Self::ActionResult(result) => format!("Answer {}", result.action),
            Self::Operator(text) => format!("A person replies “{}”", one_line(text, 80)),
            Self::Mode(Mode::Ai) => "Hand back to the AI".into(),
            Self::Mode(_) => "Take over".into(),
            Self::Close => "Close the conversation".into(),
            Self::Reopen => "Reopen the conversation".into(),
            Self::Delete => "Delete the conversation".into(),
            Self::Expect(expectation) => expectation.label(),
        }
    }
}
