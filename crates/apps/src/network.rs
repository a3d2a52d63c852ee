//! The HTTP client for apps and MCP servers.
//!
//! Invariant: it follows no redirect, so a request goes only where it was addressed.

use std::{error::Error, time::Duration};

use assistloop::BaseUrl;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

pub(crate) fn client(base: &BaseUrl) -> model::Result<reqwest::Client> {
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("loopdesk/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT);
    if base.is_loopback() {
        builder = builder.no_proxy();
    }
    if !base.is_encrypted() {
        builder = builder.tls_certs_only([]);
    }
    builder.build().map_err(model::Error::failed)
}

/// The innermost cause. It is the telling one, and holds no URL, where a credential may be.
pub(crate) fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}
