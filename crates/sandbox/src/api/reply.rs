//! What the API answers with, and the answers that come from the framework, a proxy or a fault rather than a handler.

use std::io;

use axum::body::Body;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use jiff::fmt::rfc2822::DateTimePrinter;
use serde::Serialize;
use serde_json::json;

use super::refusal::Refusal;
use crate::limiter::Allowance;
use crate::state::State;
use crate::{Endpoint, FaultKind};

pub(super) struct Reply {
    pub status: StatusCode,
    pub content: Content,
    pub allowance: Option<Allowance>,
}

pub(super) enum Content {
    Nothing,
    Json(Vec<u8>),
    /// An HTML page that only names the status.
    Page,
}

impl Reply {
    pub fn json(status: StatusCode, body: &impl Serialize) -> Self {
        let json = serde_json::to_vec(body).expect("a reply holds only plain data");
        Self { status, content: Content::Json(json), allowance: None }
    }

    pub fn no_content() -> Self {
        Self { status: StatusCode::NO_CONTENT, content: Content::Nothing, allowance: None }
    }

    /// An error from the framework, which has no code and no request id.
    pub fn plain(status: StatusCode, message: &str) -> Self {
        Self::json(status, &json!({ "message": message }))
    }

    pub fn unauthenticated() -> Self {
        Self::plain(StatusCode::UNAUTHORIZED, "Unauthenticated.")
    }

    pub fn too_many_requests() -> Self {
        Self::plain(StatusCode::TOO_MANY_REQUESTS, "Too Many Attempts.")
    }

    pub fn into_response(self) -> Response {
        let status = self.status;
        match self.content {
            Content::Nothing => status.into_response(),
            Content::Json(json) => (status, [(header::CONTENT_TYPE, "application/json")], json).into_response(),
            Content::Page => {
                let page = format!("<html><head><title>{status}</title></head><body><h1>{status}</h1></body></html>");
                (status, Html(page)).into_response()
            }
        }
    }
}

/// Over TCP the body fails before the head is flushed, so the client gets no byte. The status is never a success, in
/// case a caller of the router looks no further.
pub(super) fn cut_connection() -> Response {
    let reset = futures_util::stream::iter([Err::<Vec<u8>, _>(io::Error::from(io::ErrorKind::ConnectionReset))]);
    (StatusCode::BAD_GATEWAY, Body::from_stream(reset)).into_response()
}

impl State {
    /// None for the faults that give no answer.
    pub(super) fn failed_reply(&mut self, failure: &FaultKind, endpoint: Endpoint) -> Option<Reply> {
        Some(match failure {
            FaultKind::Latency { .. } | FaultKind::Cut | FaultKind::Hang => return None,
            FaultKind::RateLimited { retry_after } => {
                let limit = endpoint.budget().limit(&self.settings);
                let allowance = Allowance { limit, remaining: 0, retry_after: Some(*retry_after) };
                Reply { allowance: Some(allowance), ..Reply::too_many_requests() }
            }
            FaultKind::ServerError { status } => {
                Reply::plain(StatusCode::from_u16(*status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR), "Server Error")
            }
            FaultKind::Refused { message } => Refusal::invalid("content", message).into_reply(self.new_id()),
            FaultKind::ProxyHtml => Reply { status: StatusCode::BAD_GATEWAY, content: Content::Page, allowance: None },
            FaultKind::RevokedKey => Reply::unauthenticated(),
            FaultKind::MissingScope => Refusal::MissingScope(endpoint.scope()).into_reply(self.new_id()),
        })
    }

    /// Adds the headers, and treats a caller that did not ask for JSON as a browser if the settings say so.
    pub(super) fn finish(&self, mut reply: Reply, request: &HeaderMap) -> Response {
        let accept = request.get(header::ACCEPT).and_then(|accept| accept.to_str().ok()).unwrap_or_default();
        if self.settings.html_without_accept && !reply.status.is_success() && !accept.contains("json") {
            reply.content = Content::Page;
            if matches!(reply.status, StatusCode::UNAUTHORIZED | StatusCode::UNPROCESSABLE_ENTITY) {
                reply.status = StatusCode::FOUND;
            }
        }
        let allowance = reply.allowance.filter(|_| self.settings.rate_headers);
        let mut response = reply.into_response();
        if response.status() == StatusCode::FOUND {
            response.headers_mut().insert(header::LOCATION, HeaderValue::from_static("/login"));
        }
        let headers = response.headers_mut();
        let date = DateTimePrinter::new().timestamp_to_rfc9110_string(&self.now()).ok();
        if let Some(date) = date.and_then(|date| date.parse().ok()) {
            headers.insert(header::DATE, date);
        }
        if let Some(Allowance { limit, remaining, retry_after }) = allowance {
            headers.insert("x-ratelimit-limit", limit.into());
            headers.insert("x-ratelimit-remaining", remaining.into());
            if let Some(seconds) = retry_after {
                headers.insert(header::RETRY_AFTER, seconds.into());
            }
        }
        response
    }
}
