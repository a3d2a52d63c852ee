//! The errors of the two tools.
//!
//! Invariant: a message that Assembly's table lists is spelled exactly as there. What we can add goes in `hint`.

use crate::Answer;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("HTTP {status}: {message}")]
pub struct Failure {
    pub status: u16,
    pub message: String,
    /// The cause, or what to do about it.
    pub hint: Option<String>,
}

impl Failure {
    pub(crate) fn new(status: u16, message: &str) -> Self {
        Self { status, message: message.into(), hint: None }
    }

    pub(crate) fn because(self, hint: impl ToString) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    pub(crate) fn app_not_found() -> Self {
        Self::new(404, "App not found.")
    }

    pub(crate) fn no_operation() -> Self {
        Self::new(404, "No operation of this app matches the request.")
    }

    pub(crate) fn no_contract() -> Self {
        Self::new(404, "This app has not published an API description.")
    }

    pub(crate) fn invalid(cause: impl ToString) -> Self {
        Self::new(400, "Provided request is invalid. Please check the request body and query params.").because(cause)
    }

    pub(crate) fn viewer() -> Self {
        Self::new(403, "A viewer's credential cannot call another app through the platform API.")
    }

    pub(crate) fn too_many_requests(wait_seconds: u64) -> Self {
        Self::new(429, "Too many requests.").because(format!("Try again in {wait_seconds} s."))
    }

    pub(crate) fn no_answer(cause: impl ToString) -> Self {
        Self::new(500, "App api request failed. Please try again later.").because(cause)
    }

    /// The app's own refusal, under its own status.
    pub(crate) fn refusal(Answer { status, body }: Answer) -> Self {
        let reason = http::StatusCode::from_u16(status).ok().and_then(|status| status.canonical_reason());
        let message = if body.trim().is_empty() { reason.unwrap_or_default().into() } else { body };
        let hint = (300..400).contains(&status).then(|| "Redirects are not followed.".into());
        Self { status, message, hint }
    }
}

impl From<model::Error> for Failure {
    fn from(error: model::Error) -> Self {
        Self::no_answer(error)
    }
}
