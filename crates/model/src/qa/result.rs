//! What came of running a scenario.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Chat, RequestRecord};
use crate::{MessageId, one_line, review::words::counted};

/// How many runs back a case's steadiness is judged.
const REMEMBERED_RUNS: usize = 5;

/// Ordered from the one that most needs a look.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The agent did not do what was expected.
    Failed,
    /// The service was unavailable, so nothing was proved.
    Error,
    /// The run was cancelled, capped or halted before this was decided.
    Stopped,
    Passed,
    /// It needs the sandbox, and the run was on a live agent.
    Skipped,
}

/// How a result differs from the case's last pass or failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Broke,
    Fixed,
    /// The same outcome from other words.
    Reworded,
    New,
}

impl Change {
    pub fn label(self) -> &'static str {
        match self {
            Self::Broke => "Newly failing",
            Self::Fixed => "Fixed",
            Self::Reworded => "Answer changed",
            Self::New => "First run",
        }
    }
}

/// Why a step did not pass.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    /// Counted from 1; 0 is the start of the conversation.
    pub step: u32,
    pub line: u32,
    pub summary: String,
    pub expected: String,
    pub actual: String,
    /// The words in `expected` that were wanted, or those in `actual` that were not.
    pub marks: Vec<String>,
    /// How far into its turn `actual` was seen.
    pub after_ms: Option<u32>,
    pub message: Option<MessageId>,
    pub request_id: Option<String>,
}

/// One thing that the visitor did, and the answer to it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TurnReport {
    pub asked: String,
    /// As much as had come when the next step was taken, or the last check decided.
    pub reply: String,
    pub reply_ms: Option<u32>,
    /// The answer in the conversation that the scenario was made from.
    pub recorded: Option<String>,
    /// The answer in the last run, where it differs.
    pub previous: Option<String>,
    /// One for each `means`.
    #[serde(default)]
    pub closeness: Vec<Closeness>,
}

impl TurnReport {
    /// One run may have seen further messages of the same answer, which is no difference.
    pub fn differs_from(&self, old: &str) -> bool {
        let goes_on = |long: &str, short: &str| long.strip_prefix(short).is_some_and(|more| more.starts_with('\n'));
        !(self.reply == old || goes_on(&self.reply, old) || goes_on(old, &self.reply))
    }
}

/// How close a reply came in meaning to a sentence.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Closeness {
    pub sentence: String,
    /// 1 for the same words, about 0 for unrelated ones.
    pub score: f32,
    /// How it differs in a figure, a name or a negation, whatever its score.
    pub conflict: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StepReport {
    pub number: u32,
    pub label: String,
    pub outcome: Outcome,
}

/// One fresh visitor's way through a scenario.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub outcome: Outcome,
    pub milliseconds: u32,
    pub steps: Vec<StepReport>,
    pub failure: Option<Failure>,
    pub turns: Vec<TurnReport>,
    /// `None` if no conversation was made.
    pub chat: Option<Chat>,
    pub requests: Vec<RequestRecord>,
}

/// The result of a case: a scenario, or one CSV row of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CaseResult {
    pub name: String,
    pub outcome: Outcome,
    /// It passed with some visitors and failed with others.
    pub flaky: bool,
    pub passed: u32,
    pub attempts: u32,
    pub file: String,
    /// Its line in the CSV file.
    pub row: Option<u32>,
    pub steps: u32,
    pub milliseconds: u32,
    pub failure: Option<Failure>,
    pub turns: Vec<TurnReport>,
    pub change: Option<Change>,
    /// Whether it passed in each of its last runs since its file was edited, this one last.
    pub history: Vec<bool>,
    /// Names the case from run to run.
    pub key: String,
    /// Changes with the scenario's text.
    pub revision: String,
}

impl CaseResult {
    /// Notes what differs from `previous`, the case's last pass or failure.
    pub fn compare_with(&mut self, previous: Option<&Self>) {
        if !matches!(self.outcome, Outcome::Passed | Outcome::Failed) {
            return;
        }
        let unedited = previous.filter(|previous| previous.revision == self.revision);
        self.history = unedited.map(|previous| previous.history.clone()).unwrap_or_default();
        self.history.push(self.outcome == Outcome::Passed);
        self.history.drain(..self.history.len().saturating_sub(REMEMBERED_RUNS));
        let Some(previous) = previous else { return self.change = Some(Change::New) };
        for (turn, before) in self.turns.iter_mut().zip(&previous.turns) {
            turn.previous =
                (turn.asked == before.asked && turn.differs_from(&before.reply)).then(|| before.reply.clone());
        }
        self.change = match (previous.outcome, self.outcome) {
            (Outcome::Passed, Outcome::Failed) => Some(Change::Broke),
            (Outcome::Failed, Outcome::Passed) => Some(Change::Fixed),
            _ => self.turns.iter().any(|turn| turn.previous.is_some()).then_some(Change::Reworded),
        };
    }

    /// Three lines for each answer that differs from the recorded one. Where no history is kept, as in CI, that is the
    /// only baseline.
    pub fn changes_since_recording(&self) -> Vec<String> {
        let lines = |turn: &TurnReport| {
            let old = turn.recorded.as_deref().filter(|old| turn.differs_from(old))?;
            Some([
                format!("The answer to “{}” differs from the recording.", one_line(&turn.asked, 60)),
                format!("Recorded: {}", one_line(old, 400)),
                format!("Now:      {}", one_line(&turn.reply, 400)),
            ])
        };
        self.turns.iter().filter_map(lines).flatten().collect()
    }

    /// Flaky within this run, or back and forth too often over the last few to be a break and its fix.
    pub fn is_unsteady(&self) -> bool {
        self.flaky || self.history.windows(2).filter(|pair| pair[0] != pair[1]).count() > 2
    }

    /// Such as "Failed" and "at step 5 of 6".
    pub fn in_words(&self) -> (&'static str, String) {
        let place = match self.failure.as_ref().map(|failure| failure.step) {
            None | Some(0) => "at the start".into(),
            Some(step) => format!("at step {step} of {}", self.steps),
        };
        let share = format!("passed {} of {}", self.passed, self.attempts);
        let reason = || self.failure.as_ref().map(|failure| format!("· {}", failure.summary)).unwrap_or_default();
        match self.outcome {
            Outcome::Passed if self.flaky => ("Flaky", format!("· {share}, which is enough")),
            Outcome::Failed if self.flaky => ("Flaky", format!("· {share}, too few")),
            Outcome::Passed if self.is_unsteady() => {
                let passed = self.history.iter().filter(|&&passed| passed).count();
                ("Flaky", format!("· passed {passed} of the last {} runs", self.history.len()))
            }
            Outcome::Passed if self.attempts > 1 => ("Passed", format!("· {} of {}", self.passed, self.attempts)),
            Outcome::Passed => {
                ("Passed", format!("· {} · {}", counted(self.steps, "step"), seconds(self.milliseconds)))
            }
            Outcome::Failed => ("Failed", place),
            Outcome::Error => ("Error", place),
            Outcome::Stopped => ("Stopped", reason()),
            Outcome::Skipped => ("Skipped", reason()),
        }
    }
}

/// Such as "40 ms", "1.9 s" or "30 s".
pub fn seconds(milliseconds: u32) -> String {
    match milliseconds {
        ..1000 => format!("{milliseconds} ms"),
        1000..60_000 => format!("{} s", f64::from((milliseconds + 50) / 100) / 10.0),
        _ => crate::review::words::duration((milliseconds / 1000).into()),
    }
}

/// Each result is counted once. A flaky one that passed often enough is `flaky`; one that did not is `failed`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Tally {
    pub passed: u32,
    pub failed: u32,
    pub flaky: u32,
    pub errors: u32,
    pub stopped: u32,
    pub skipped: u32,
}

impl Tally {
    pub fn of<'a>(results: impl IntoIterator<Item = &'a CaseResult>) -> Self {
        let mut tally = Self::default();
        for result in results {
            *match result.outcome {
                Outcome::Passed if result.is_unsteady() => &mut tally.flaky,
                Outcome::Passed => &mut tally.passed,
                Outcome::Failed => &mut tally.failed,
                Outcome::Error => &mut tally.errors,
                Outcome::Stopped => &mut tally.stopped,
                Outcome::Skipped => &mut tally.skipped,
            } += 1;
        }
        tally
    }

    /// Such as "7 passed, 1 failed".
    pub fn sentence(self) -> String {
        let errors = if self.errors == 1 { "error" } else { "errors" };
        let parts = [
            (self.passed, "passed"),
            (self.failed, "failed"),
            (self.flaky, "flaky"),
            (self.errors, errors),
            (self.stopped, "stopped"),
            (self.skipped, "skipped"),
        ];
        let parts: Vec<_> =
            parts.iter().filter(|part| part.0 > 0).map(|(count, word)| format!("{count} {word}")).collect();
        if parts.is_empty() { "Nothing ran".into() } else { parts.join(", ") }
    }
}
