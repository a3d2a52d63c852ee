//! Faults to inject, their one-line spelling, and which of them strike a request.
//!
//! Invariant: a request suffers every matching delay but at most one failure, the one injected first.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Endpoint, Error, Result};

const REFUSAL: &str = "The content was refused.";

/// How [`Fault`] is spelled on a command line.
pub const FAULT_SYNTAX: &str = "KIND[,on=ENDPOINT+…][,after][,times=N][,rate=0.1]. \
Kinds: latency=MS, 429[=RETRY_AFTER], 500 to 599, 422[=MESSAGE], cut, hang, html, revoked, scope. \
Endpoints: list, create, get, update, delete, messages, send, reply, action_result. \
With `after`, the request is carried out first";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FaultKind {
    Latency {
        ms: u32,
    },
    /// A 429.
    RateLimited {
        retry_after: u32,
    },
    /// A 5xx with a JSON body.
    ServerError {
        status: u16,
    },
    /// A 422 `validation_failed` with this message.
    Refused {
        message: String,
    },
    /// The connection drops: the body is an error, and over TCP no byte arrives.
    Cut,
    /// No answer ever comes.
    Hang,
    /// A proxy's 502 page.
    ProxyHtml,
    /// A 401, whatever the key.
    RevokedKey,
    /// A 403 `insufficient_scope`, whatever the key.
    MissingScope,
}

/// By default a fault strikes every request, before it is carried out, until cleared.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    pub kind: FaultKind,
    /// Empty means all.
    #[serde(default)]
    pub endpoints: Vec<Endpoint>,
    /// The request is carried out, and only its answer suffers.
    #[serde(default)]
    pub after_write: bool,
    /// How many more requests it strikes.
    pub times: Option<u32>,
    /// The chance, from 0 to 1, that it strikes a matching request.
    pub rate: Option<f64>,
}

impl FaultKind {
    /// One or two of each kind, to choose from.
    pub fn typical() -> [Self; 11] {
        [
            Self::Latency { ms: 500 },
            Self::Latency { ms: 3000 },
            Self::RateLimited { retry_after: 5 },
            Self::ServerError { status: 500 },
            Self::ServerError { status: 503 },
            Self::Refused { message: REFUSAL.into() },
            Self::Cut,
            Self::Hang,
            Self::ProxyHtml,
            Self::RevokedKey,
            Self::MissingScope,
        ]
    }

    pub fn in_words(&self) -> String {
        match self {
            Self::Latency { ms } => format!("Latency of {} s", f64::from(*ms) / 1000.0),
            Self::RateLimited { .. } => "Too many requests (429)".into(),
            Self::ServerError { status } => format!("Server error ({status})"),
            Self::Refused { .. } => "Refusal (422)".into(),
            Self::Cut => "Cut connection".into(),
            Self::Hang => "No answer".into(),
            Self::ProxyHtml => "A proxy's HTML page".into(),
            Self::RevokedKey => "Revoked key (401)".into(),
            Self::MissingScope => "Missing scope (403)".into(),
        }
    }
}

impl Fault {
    pub fn in_words(&self) -> String {
        let endpoints: Vec<_> = self.endpoints.iter().map(|endpoint| endpoint.in_words()).collect();
        let parts = [
            Some(self.kind.in_words()),
            Some(if endpoints.is_empty() { "Every endpoint".into() } else { endpoints.join(", ") }),
            self.after_write.then(|| "after it is carried out".into()),
            self.rate.map(|rate| format!("{:.0}% of requests", rate * 100.0)),
            self.times.map(|times| format!("{times} more")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    pub fn new(kind: FaultKind) -> Self {
        Self { kind, endpoints: Vec::new(), after_write: false, times: None, rate: None }
    }

    pub fn on(mut self, endpoint: Endpoint) -> Self {
        self.endpoints.push(endpoint);
        self
    }

    pub fn after_write(self) -> Self {
        Self { after_write: true, ..self }
    }

    pub fn times(self, times: u32) -> Self {
        Self { times: Some(times), ..self }
    }

    pub fn rate(self, rate: f64) -> Self {
        Self { rate: Some(rate), ..self }
    }
}

/// What one request suffers.
#[derive(Default)]
pub(crate) struct Blow {
    pub delay_before: Duration,
    pub delay_after: Duration,
    pub failure: Option<FaultKind>,
    pub after_write: bool,
}

pub(crate) fn strike(faults: &mut Vec<Fault>, endpoint: Endpoint, rng: &mut fastrand::Rng) -> Blow {
    let mut blow = Blow::default();
    for fault in faults.iter_mut() {
        let matches = fault.endpoints.is_empty() || fault.endpoints.contains(&endpoint);
        if !matches || fault.times == Some(0) || fault.rate.is_some_and(|rate| rng.f64() >= rate) {
            continue;
        }
        match fault.kind {
            FaultKind::Latency { ms } if fault.after_write => blow.delay_after += Duration::from_millis(ms.into()),
            FaultKind::Latency { ms } => blow.delay_before += Duration::from_millis(ms.into()),
            _ if blow.failure.is_some() => continue,
            _ => (blow.failure, blow.after_write) = (Some(fault.kind.clone()), fault.after_write),
        }
        fault.times = fault.times.map(|times| times - 1);
    }
    faults.retain(|fault| fault.times != Some(0));
    blow
}

impl FromStr for Fault {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parts = text.split(',').map(|part| match part.split_once('=') {
            Some((name, value)) => (name.trim().to_lowercase(), Some(value.trim())),
            None => (part.trim().to_lowercase(), None),
        });
        let (name, value) = parts.next().unwrap_or_default();
        let mut fault = Self::new(parse_kind(&name, value)?);
        for (name, value) in parts {
            match (name.as_str(), value) {
                ("after", None) => fault.after_write = true,
                ("on", Some(names)) => fault.endpoints = names.split('+').map(str::parse).collect::<Result<_>>()?,
                ("times", Some(times)) => fault.times = Some(number("times", times)?),
                ("rate", Some(rate)) => fault.rate = Some(parse_rate(rate)?),
                _ => return Err(misspelled(format!("`{name}` is not an option of a fault"))),
            }
        }
        Ok(fault)
    }
}

fn parse_kind(name: &str, value: Option<&str>) -> Result<FaultKind> {
    Ok(match (name, value) {
        ("latency", ms) => FaultKind::Latency { ms: number("latency", ms.unwrap_or_default())? },
        ("429", seconds) => FaultKind::RateLimited { retry_after: number("429", seconds.unwrap_or("1"))? },
        ("422", message) => FaultKind::Refused { message: message.unwrap_or(REFUSAL).to_owned() },
        ("cut", None) => FaultKind::Cut,
        ("hang", None) => FaultKind::Hang,
        ("html", None) => FaultKind::ProxyHtml,
        ("revoked", None) => FaultKind::RevokedKey,
        ("scope", None) => FaultKind::MissingScope,
        _ => match (name.parse(), value) {
            (Ok(status @ 500..=599), None) => FaultKind::ServerError { status },
            _ => return Err(misspelled(format!("`{name}` is not a kind of fault"))),
        },
    })
}

fn parse_rate(text: &str) -> Result<f64> {
    let rate = text.parse().ok().filter(|rate| (0.0..=1.0).contains(rate));
    rate.ok_or_else(|| Error::Invalid(format!("a fault's rate is a number from 0 to 1, not `{text}`")))
}

fn number(name: &str, text: &str) -> Result<u32> {
    text.parse().map_err(|_| Error::Invalid(format!("`{name}=` takes a whole number, not `{text}`")))
}

pub(crate) fn misspelled(problem: String) -> Error {
    Error::Invalid(format!("{problem}. Write {FAULT_SYNTAX}"))
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            FaultKind::Latency { ms } => write!(f, "latency={ms}"),
            FaultKind::RateLimited { retry_after } => write!(f, "429={retry_after}"),
            FaultKind::ServerError { status } => write!(f, "{status}"),
            FaultKind::Refused { message } => write!(f, "422={message}"),
            FaultKind::Cut => f.write_str("cut"),
            FaultKind::Hang => f.write_str("hang"),
            FaultKind::ProxyHtml => f.write_str("html"),
            FaultKind::RevokedKey => f.write_str("revoked"),
            FaultKind::MissingScope => f.write_str("scope"),
        }?;
        for (position, endpoint) in self.endpoints.iter().enumerate() {
            write!(f, "{}{}", if position == 0 { ",on=" } else { "+" }, endpoint.name())?;
        }
        if self.after_write {
            f.write_str(",after")?;
        }
        if let Some(times) = self.times {
            write!(f, ",times={times}")?;
        }
        self.rate.map_or(Ok(()), |rate| write!(f, ",rate={rate}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_reads_back_as_it_is_written() {
        for text in
            ["cut,on=reply+send,after,times=2", "latency=300,rate=0.25", "429=0", "503,on=action_result", "hang"]
        {
            assert_eq!(text.parse::<Fault>().unwrap().to_string(), text);
        }
        assert_eq!(" Cut, on = Action-Result ".parse::<Fault>().unwrap().to_string(), "cut,on=action_result");
    }

    #[test]
    fn a_misspelled_fault_names_the_wrong_part() {
        let cases = [("cutt", "`cutt`"), ("404", "`404`"), ("cut,on=replies", "`replies`"), ("cut,rate=10", "`10`")];
        for (text, part) in cases {
            assert!(text.parse::<Fault>().unwrap_err().to_string().contains(part), "{text}");
        }
    }

    #[test]
    fn a_failure_that_did_not_strike_keeps_its_turn() {
        let mut faults = vec![Fault::new(FaultKind::Cut).times(1), Fault::new(FaultKind::Hang).times(1)];
        let mut rng = fastrand::Rng::with_seed(1);
        let failures = [(); 3].map(|()| strike(&mut faults, Endpoint::List, &mut rng).failure);
        assert_eq!(failures, [Some(FaultKind::Cut), Some(FaultKind::Hang), None]);
    }
}
