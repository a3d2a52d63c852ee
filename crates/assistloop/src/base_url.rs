//! Where the API is.
//!
//! Invariant: a key never travels in the clear to another machine.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use url::{Host, Url};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct BaseUrl(Url);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum InvalidBaseUrl {
    #[error("The base URL cannot be read ({0}). It should start with https://")]
    Unreadable(#[from] url::ParseError),
    #[error("The base URL must start with https://. Plain http is allowed only for this computer.")]
    Insecure,
    #[error("The base URL must not hold a user name, a password, a query or a fragment.")]
    Decorated,
}

impl BaseUrl {
    pub fn is_loopback(&self) -> bool {
        match self.0.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            None => false,
        }
    }

    pub fn is_encrypted(&self) -> bool {
        self.0.scheme() == "https"
    }

    /// The host, with the port where it is not the usual one.
    pub fn authority(&self) -> &str {
        self.0.authority()
    }
}

impl FromStr for BaseUrl {
    type Err = InvalidBaseUrl;

    fn from_str(text: &str) -> Result<Self, InvalidBaseUrl> {
        let base = Self(text.trim().trim_end_matches('/').parse()?);
        let url = &base.0;
        if !(base.is_encrypted() || url.scheme() == "http" && base.is_loopback()) {
            Err(InvalidBaseUrl::Insecure)
        } else if !url.username().is_empty() || url.password().or(url.query()).or(url.fragment()).is_some() {
            Err(InvalidBaseUrl::Decorated)
        } else {
            Ok(base)
        }
    }
}

/// Without a closing slash.
impl fmt::Display for BaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str().trim_end_matches('/'))
    }
}

impl TryFrom<String> for BaseUrl {
    type Error = InvalidBaseUrl;

    fn try_from(text: String) -> Result<Self, InvalidBaseUrl> {
        text.parse()
    }
}

impl From<BaseUrl> for String {
    fn from(url: BaseUrl) -> Self {
        url.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_for_loopback_only() {
        for allowed in
            ["http://127.0.0.1:80/v1", "http://[::1]:9", "HTTP://LocalHost/", " https://api.example.com/v1/ "]
        {
            assert!(allowed.parse::<BaseUrl>().is_ok(), "{allowed}");
        }
        for refused in
            ["http://example.com", "http://127.0.0.1.example.com", "http://localhost@example.com", "ftp://localhost"]
        {
            assert_eq!(refused.parse::<BaseUrl>(), Err(InvalidBaseUrl::Insecure), "{refused}");
        }
        assert_eq!("https://me:pw@example.com".parse::<BaseUrl>(), Err(InvalidBaseUrl::Decorated));
    }
}
