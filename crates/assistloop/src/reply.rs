//! Reading the server's answers.

use std::time::Duration;

use bytes::Bytes;
use http::{HeaderMap, Response, StatusCode, header};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, value::RawValue};

use crate::{ApiError, ApiErrorKind, Page, Paging, RateHeaders, Time};

pub(crate) fn data<T: DeserializeOwned>(body: &[u8]) -> serde_json::Result<T> {
    #[derive(Deserialize)]
    struct Envelope<T> {
        data: T,
    }
    serde_json::from_slice::<Envelope<T>>(body).map(|envelope| envelope.data)
}

pub(crate) fn page<T: DeserializeOwned>(body: &[u8]) -> serde_json::Result<Page<T>> {
    #[derive(Deserialize)]
    struct Envelope<'a> {
        #[serde(borrow)]
        data: Vec<&'a RawValue>,
        meta: Meta,
    }
    #[derive(Deserialize)]
    struct Meta {
        current_page: u32,
        per_page: u32,
        total: u32,
        last_page: u32,
    }
    let Envelope { data, meta } = serde_json::from_slice(body)?;
    Ok(Page {
        rows: data.iter().map(|row| serde_json::from_str(row.get()).ok()).collect(),
        paging: Paging { page: meta.current_page, per_page: meta.per_page },
        last_page: meta.last_page,
        total: meta.total,
    })
}

/// Empty or JSON. A proxy's page with status 200 must not pass for success.
pub(crate) fn nothing(body: &[u8]) -> serde_json::Result<()> {
    if body.trim_ascii().is_empty() { Ok(()) } else { serde_json::from_slice::<&RawValue>(body).map(drop) }
}

pub(crate) fn outcome<T>(response: &Response<Bytes>, read: fn(&[u8]) -> serde_json::Result<T>) -> Result<T, ApiError> {
    response.status().is_success().then(|| read(response.body()).ok()).flatten().ok_or_else(|| failure(response))
}

pub(crate) fn request_id(body: &Value) -> Option<String> {
    body["meta"]["request_id"].as_str().map(str::to_owned)
}

/// Judges by the error code first: the reference gives few statuses.
fn failure(response: &Response<Bytes>) -> ApiError {
    let status = response.status();
    let body: Value = serde_json::from_slice(response.body()).unwrap_or_default();
    let error = &body["error"];
    let details = || error["details"].as_array().into_iter().flatten();
    let said = error["message"].as_str().or(body["message"].as_str());
    let kind = match error["code"].as_str() {
        Some("insufficient_scope") => ApiErrorKind::InsufficientScope,
        Some("resource_not_found") => ApiErrorKind::NotFound,
        Some("conversation_conflict") => {
            ApiErrorKind::Conflict(details().find_map(|detail| detail["conversation_id"].as_str()?.parse().ok()))
        }
        Some("validation_failed") => ApiErrorKind::Validation(
            details().filter_map(|detail| Some(detail["field"].as_str()?.to_owned())).collect(),
        ),
        Some("conversation_closed") => ApiErrorKind::ConversationClosed,
        Some("agent_unavailable") => ApiErrorKind::AgentUnavailable,
        Some("subscription_limit_exceeded") => ApiErrorKind::CreditsSpent,
        _ if status == StatusCode::TOO_MANY_REQUESTS => {
            ApiErrorKind::RateLimited { retry_after: rate_headers(response).retry_after }
        }
        _ if said.is_none() || !status.is_client_error() || status == StatusCode::REQUEST_TIMEOUT => {
            ApiErrorKind::Outage
        }
        _ if status == StatusCode::UNAUTHORIZED => ApiErrorKind::Unauthenticated,
        code => ApiErrorKind::Refused(code.map(str::to_owned)),
    };
    let message = match said {
        Some(said) if status.is_server_error() && kind == ApiErrorKind::Outage => {
            format!("HTTP {}: {said}", status.as_u16())
        }
        Some(said) => said.to_owned(),
        None => format!(
            "The answer (HTTP {status}) is not from AssistLoop's API. A proxy or a wrong base URL may be in the way."
        ),
    };
    ApiError { kind, message, status: Some(status.as_u16()), request_id: request_id(&body) }
}

pub(crate) fn rate_headers(response: &Response<Bytes>) -> RateHeaders {
    let headers = response.headers();
    let number = |name| text(headers, name)?.parse::<u32>().ok();
    let pause_until = || Some(date(headers, header::RETRY_AFTER.as_str())?.since(server_time(response)?));
    RateHeaders {
        limit: number("x-ratelimit-limit"),
        remaining: number("x-ratelimit-remaining"),
        retry_after: number("retry-after").map(|seconds| Duration::from_secs(seconds.into())).or_else(pause_until),
        refused: response.status() == StatusCode::TOO_MANY_REQUESTS,
    }
}

pub(crate) fn server_time(response: &Response<Bytes>) -> Option<Time> {
    date(response.headers(), header::DATE.as_str())
}

fn date(headers: &HeaderMap, name: &str) -> Option<Time> {
    jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text(headers, name)?).ok().map(Time::from)
}

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}
