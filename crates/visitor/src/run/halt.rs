//! Why a step did not pass, and whose fault that is.
//!
//! Invariant: a fault of the service is an error, never a failure and never a pass.

use assistloop::{ApiError, ApiErrorKind};
use model::{
    Error, ErrorKind,
    qa::{Failure, Outcome},
};

use crate::scenario::{Act, Step};

/// Why a step did not pass.
pub(super) enum Halt {
    Failed(Box<Failure>),
    Api(ApiError),
    /// An app that a step calls gave no answer to submit.
    App(Error),
    /// The language model could not measure a reply.
    Unmeasured(String),
    Stopped,
}

impl From<ApiError> for Halt {
    fn from(error: ApiError) -> Self {
        Self::Api(error)
    }
}

pub(super) fn failed(summary: impl Into<String>, expected: impl Into<String>, actual: impl Into<String>) -> Halt {
    let (summary, expected, actual) = (summary.into(), expected.into(), actual.into());
    Halt::Failed(Box::new(Failure { summary, expected, actual, ..Failure::default() }))
}

pub(super) fn no_conversation() -> Halt {
    failed("There is no conversation", "A conversation to go on with", "Its start was refused")
}

/// Whether the service, rather than the agent or the scenario, is at fault.
pub(super) fn is_outage(error: &ApiError) -> bool {
    use ApiErrorKind::{AgentUnavailable, CreditsSpent, InsufficientScope, Unauthenticated};
    error.is_passing() || matches!(error.kind, Unauthenticated | InsufficientScope | AgentUnavailable | CreditsSpent)
}

pub(super) fn refusal_in_words(error: &ApiError) -> String {
    error.code().map_or_else(|| error.to_string(), |code| format!("{code}: {error}"))
}

pub(super) fn judge(step: &Step, halt: Halt) -> (Outcome, Option<Failure>, Option<Error>) {
    let (outcome, failure, outage) = match halt {
        Halt::Stopped => return (Outcome::Stopped, None, None),
        Halt::Failed(failure) => (Outcome::Failed, *failure, None),
        Halt::Unmeasured(actual) => {
            let (summary, expected) = ("The reply could not be measured".into(), step.act.label());
            (Outcome::Error, Failure { summary, expected, actual, ..Failure::default() }, None)
        }
        Halt::App(Error { kind, message: actual, request_id }) => {
            let (summary, expected) = ("The app gave no answer to submit".into(), step.act.label());
            let outcome = if kind == ErrorKind::Unavailable { Outcome::Error } else { Outcome::Failed };
            (outcome, Failure { summary, expected, actual, request_id, ..Failure::default() }, None)
        }
        Halt::Api(error) => {
            let starting = matches!(step.act, Act::Start);
            let outage = match error.kind {
                ApiErrorKind::NotFound if starting => {
                    Some(Error::new(ErrorKind::Agent, format!("No such agent answers this key: {error}")))
                }
                _ => is_outage(&error).then(|| error.clone().into()),
            };
            let summary = match &error.kind {
                _ if outage.is_some() => "The service is unavailable, so nothing was proved",
                ApiErrorKind::Validation(fields) if fields.iter().any(|field| field == "identity_token") => {
                    "The agent did not accept the visitor; it may need `visitor: { identity: valid }`"
                }
                _ => "The API refused the step",
            };
            let (expected, actual, request_id) = (step.act.label(), refusal_in_words(&error), error.request_id);
            let failure = Failure { summary: summary.into(), expected, actual, request_id, ..Failure::default() };
            (if outage.is_some() { Outcome::Error } else { Outcome::Failed }, failure, outage)
        }
    };
    (outcome, Some(Failure { step: step.number, line: step.line, ..failure }), outage)
}
