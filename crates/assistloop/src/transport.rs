//! Carrying a request to the server and its answer back.

use std::{error::Error, time::Duration};

use bytes::Bytes;
use futures_util::future::BoxFuture;
use http::{Request, Response};

use crate::{ApiError, ApiErrorKind, BaseUrl};

/// Shorter than the time-out of a whole request, so that "never connected" can be told from "no answer".
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// Well above a full page of the longest messages, every character escaped.
const MAX_BODY_BYTES: usize = 32 << 20;

pub trait Transport: Send + Sync {
    /// Fails with [`ApiErrorKind::Unreachable`] only if the request certainly never left.
    fn send(&self, request: Request<Bytes>) -> BoxFuture<'_, Result<Response<Bytes>, ApiError>>;
}

/// HTTP with the system's proxy and root certificates. It follows no redirect, so a credential goes only where it
/// was addressed.
pub fn http_client(base_url: &BaseUrl) -> Result<reqwest::Client, ApiError> {
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("loopdesk/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT);
    if base_url.is_loopback() {
        builder = builder.no_proxy();
    }
    if !base_url.is_encrypted() {
        // Loading the system's roots would take longer than most commands do.
        builder = builder.tls_certs_only([]);
    }
    builder.build().map_err(failure)
}

/// The innermost cause. It is the telling one, and holds no URL, where a credential may be.
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}

impl Transport for reqwest::Client {
    fn send(&self, request: Request<Bytes>) -> BoxFuture<'_, Result<Response<Bytes>, ApiError>> {
        Box::pin(async move {
            let mut answer = self.execute(request.try_into().map_err(failure)?).await.map_err(failure)?;
            let mut body = Vec::new();
            while let Some(chunk) = answer.chunk().await.map_err(failure)? {
                if body.len() + chunk.len() > MAX_BODY_BYTES {
                    return Err(ApiError::new(ApiErrorKind::Outage, "The answer is larger than 32 MB."));
                }
                body.extend_from_slice(&chunk);
            }
            Ok(Response::from(answer).map(|_| body.into()))
        })
    }
}

fn failure(error: reqwest::Error) -> ApiError {
    let cause = root_cause(&error);
    if error.is_connect() || error.is_builder() {
        ApiError::new(ApiErrorKind::Unreachable, format!("The server cannot be reached: {cause}."))
    } else {
        ApiError::new(ApiErrorKind::NoAnswer, format!("The connection was cut: {cause}."))
    }
}
