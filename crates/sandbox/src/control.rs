//! Steers a sandbox from another process: `POST /control` takes one [`Command`] as JSON, under the sandbox's own key.
//!
//! Invariant: commands use no budget and suffer no fault.

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use uuid::Uuid;

use crate::api::bearer;
use crate::webhook::loopback_client;
use crate::{API_PATH, Error, Fault, Mode, NewThread, Result, Role, Sandbox, Scope, Settings, Status, Tally};

/// Each answers with a [`Snapshot`], unless it says otherwise.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Command {
    Snapshot,
    /// Changes the named settings and leaves the rest.
    Set {
        settings: Map<String, Value>,
    },
    Inject {
        fault: Fault,
    },
    /// Removes the faults that are spelled like this one, whatever number of times they have left.
    RemoveFault {
        fault: Fault,
    },
    ClearFaults,
    SetAnswers {
        yaml: String,
    },
    ResetTallies,
    /// Answers with the thread's id.
    AddThread {
        thread: Box<NewThread>,
    },
    /// Answers with the message's id.
    AddMessage {
        thread: Uuid,
        role: Role,
        content: String,
    },
    ChangeThread {
        thread: Uuid,
        mode: Option<Mode>,
        status: Option<Status>,
    },
    Delete {
        thread: Uuid,
    },
    /// Answers with every [`crate::Thread`].
    Threads,
    /// Answers with the thread's [`crate::Message`]s.
    Transcript {
        thread: Uuid,
    },
    /// Answers with the key.
    MintKey {
        scopes: Vec<Scope>,
    },
    RevokeKey {
        key: String,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Snapshot {
    pub settings: Settings,
    pub faults: Vec<Fault>,
    pub tallies: Vec<Tally>,
    pub answers: String,
    /// Why the answers file, as it now stands, is not in use.
    pub answers_problem: Option<String>,
    pub identity_secret: String,
    pub orders_token: String,
}

impl Sandbox {
    pub fn snapshot(&self) -> Snapshot {
        let tallies = self.tallies();
        let mut state = self.state();
        state.answers.refresh();
        Snapshot {
            settings: state.settings.clone(),
            faults: state.faults.clone(),
            tallies,
            answers: state.answers.text.clone(),
            answers_problem: state.answers.problem.clone(),
            identity_secret: state.account.identity_secret.clone(),
            orders_token: state.account.orders_token.clone(),
        }
    }

    fn obey(&self, command: Command) -> Result<Value> {
        match command {
            Command::Snapshot => {}
            Command::Set { settings } => {
                let mut state = self.state();
                let settings = state.settings.patched(settings)?;
                state.replace_settings(settings)?;
            }
            Command::Inject { fault } => self.inject(fault),
            Command::RemoveFault { fault } => {
                self.state().faults.retain(|other| Fault { times: fault.times, ..other.clone() } != fault);
            }
            Command::ClearFaults => self.clear_faults(),
            Command::SetAnswers { yaml } => self.set_answers(&yaml)?,
            Command::ResetTallies => self.reset_tallies(),
            Command::ChangeThread { thread, mode, status } => self.change_thread(thread, mode, status)?,
            Command::Delete { thread } => self.delete(thread)?,
            Command::RevokeKey { key } => self.revoke_key(&key)?,
            Command::AddThread { thread } => return Ok(json!(self.add_thread(*thread)?)),
            Command::AddMessage { thread, role, content } => {
                return Ok(json!(self.add_message(thread, role, &content)?));
            }
            Command::Threads => return Ok(json!(self.threads()?)),
            Command::Transcript { thread } => return Ok(json!(self.transcript(thread)?)),
            Command::MintKey { scopes } => return Ok(json!(self.mint_key(&scopes)?)),
        }
        Ok(json!(self.snapshot()))
    }
}

pub(crate) fn routes() -> Router<Sandbox> {
    Router::new().route("/control", post(control))
}

async fn control(
    State(sandbox): State<Sandbox>,
    headers: HeaderMap,
    body: String,
) -> Result<Json<Value>, (StatusCode, String)> {
    if bearer(&headers) != Some(&sandbox.api_key()) {
        return Err((StatusCode::UNAUTHORIZED, "the control API needs the sandbox's own key".into()));
    }
    let outcome = serde_json::from_str(&body).map_err(Error::from).and_then(|command| sandbox.obey(command));
    outcome.map(Json).map_err(|error| (StatusCode::UNPROCESSABLE_ENTITY, error.to_string()))
}

/// A sandbox that runs in another process.
#[derive(Clone)]
pub struct Remote {
    client: reqwest::Client,
    url: String,
    api_key: String,
}

impl Remote {
    pub fn new(base_url: &str, api_key: &str) -> Result<Self> {
        let origin = base_url.trim_end_matches('/').trim_end_matches(API_PATH);
        Ok(Self { client: loopback_client()?, url: format!("{origin}/control"), api_key: api_key.to_owned() })
    }

    pub async fn send<T: DeserializeOwned>(&self, command: &Command) -> Result<T> {
        let response = self.client.post(&self.url).bearer_auth(&self.api_key).json(command).send().await?;
        if response.status().is_success() {
            Ok(response.json().await?)
        } else {
            Err(Error::Invalid(response.text().await?))
        }
    }
}
