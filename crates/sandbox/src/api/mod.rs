//! The Conversations API. Every request passes the same gates in the same order: faults, key, rate limit, scope, agent.

mod conversations;
mod identity;
mod input;
mod messages;
mod refusal;
mod reply;
pub(crate) mod wire;

use axum::Router;
use axum::extract::{self, Path, Query};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::Response;
use axum::routing::{MethodFilter, MethodRouter, on};
use serde::Deserialize;
use uuid::Uuid;

use self::input::Input;
use self::refusal::Refusal;
use self::reply::Reply;
use crate::faults::{self, Blow};
use crate::state::State;
use crate::{API_PATH, Endpoint, FaultKind, Sandbox, Thread};

type Outcome = Result<Reply, Refusal>;

#[derive(Deserialize)]
struct Ids {
    agent: String,
    conversation: Option<String>,
    message: Option<String>,
}

/// One request, read whole.
struct Call {
    endpoint: Endpoint,
    ids: Ids,
    headers: HeaderMap,
    /// The request's URL without its query.
    url: String,
    input: Input,
}

pub(crate) fn routes() -> Router<Sandbox> {
    use Endpoint::*;
    let (get, post) = (|endpoint| serve(MethodFilter::GET, endpoint), |endpoint| serve(MethodFilter::POST, endpoint));
    let all = format!("{API_PATH}/agents/{{agent}}/conversations");
    let one = format!("{all}/{{conversation}}");
    Router::new()
        .route(&all, get(List).merge(post(Create)))
        .route(&one, get(Get).merge(serve(MethodFilter::PATCH, Update)).merge(serve(MethodFilter::DELETE, Delete)))
        .route(&format!("{one}/messages"), get(Messages).merge(post(Send)))
        .route(&format!("{one}/human-messages"), post(Reply))
        .route(&format!("{one}/messages/{{message}}/action-result"), post(ActionResult))
        .fallback(async || reply::Reply::plain(StatusCode::NOT_FOUND, "The route could not be found.").into_response())
}

fn serve(method: MethodFilter, endpoint: Endpoint) -> MethodRouter<Sandbox> {
    let handler = async move |extract::State(sandbox): extract::State<Sandbox>,
                              Path(ids): Path<Ids>,
                              Query(query): Query<Vec<(String, String)>>,
                              uri: axum::http::Uri,
                              headers: HeaderMap,
                              body: axum::body::Bytes| {
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or("localhost");
        let url = format!("http://{host}{}", uri.path());
        handle(sandbox, Call { endpoint, ids, url, input: Input::new(query, &body), headers }).await
    };
    on(method, handler)
}

async fn handle(sandbox: Sandbox, call: Call) -> Response {
    let blow = {
        let state = &mut *sandbox.state();
        faults::strike(&mut state.faults, call.endpoint, &mut state.rng)
    };
    let (delay_before, delay_after) = (blow.delay_before, blow.delay_after);
    let response = if delay_before.is_zero() {
        sandbox.state().settle(&call, blow)
    } else {
        // A task of its own, because a real server carries on with a slow request after its client has given up.
        let slow = tokio::spawn(async move {
            tokio::time::sleep(delay_before).await;
            sandbox.state().settle(&call, blow)
        });
        slow.await.ok().flatten()
    };
    if !delay_after.is_zero() {
        tokio::time::sleep(delay_after).await;
    }
    match response {
        Some(response) => response,
        None => std::future::pending().await,
    }
}

pub(crate) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

impl State {
    /// Carries out a request as far as its fault allows, and counts it. None is a hang.
    fn settle(&mut self, call: &Call, blow: Blow) -> Option<Response> {
        let reply = match blow.failure {
            None => Some(self.admit(call)),
            Some(ref failure) => {
                if blow.after_write {
                    self.admit(call);
                }
                self.failed_reply(failure, call.endpoint)
            }
        };
        *self.tallies.entry((call.endpoint, reply.as_ref().map(|reply| reply.status.as_u16()))).or_default() += 1;
        match reply {
            Some(reply) => Some(self.finish(reply, &call.headers)),
            None => (blow.failure == Some(FaultKind::Cut)).then(reply::cut_connection),
        }
    }

    fn admit(&mut self, call: &Call) -> Reply {
        let Some(key) = bearer(&call.headers).and_then(|token| self.account.valid_key(token)) else {
            return Reply::unauthenticated();
        };
        let allowance = self.limiter.take(key, call.endpoint.budget(), &self.settings, (self.clock)());
        let reply = match allowance.retry_after {
            Some(_) => Reply::too_many_requests(),
            None => self.carry_out(call, key).unwrap_or_else(|refusal| refusal.into_reply(self.new_id())),
        };
        Reply { allowance: Some(allowance), ..reply }
    }

    fn carry_out(&mut self, call: &Call, key: usize) -> Outcome {
        let scope = call.endpoint.scope();
        if !self.account.keys[key].scopes.contains(&scope) {
            return Err(Refusal::MissingScope(scope));
        }
        if Uuid::parse_str(&call.ids.agent) != Ok(self.account.agent) {
            return Err(Refusal::NotFound("Agent"));
        }
        // The reference lists `agent_unavailable` for exactly the endpoints that are not named here.
        let needs_agent =
            !matches!(call.endpoint, Endpoint::List | Endpoint::Get | Endpoint::Messages | Endpoint::Delete);
        if needs_agent && self.settings.agent_disabled {
            return Err(Refusal::AgentDisabled);
        }
        let handler = match call.endpoint {
            Endpoint::List => conversations::list,
            Endpoint::Create => conversations::create,
            Endpoint::Get => conversations::get,
            Endpoint::Update => conversations::update,
            Endpoint::Delete => conversations::delete,
            Endpoint::Messages => messages::list,
            Endpoint::Send => messages::send,
            Endpoint::Reply => messages::reply,
            Endpoint::ActionResult => messages::action_result,
        };
        handler(self, call)
    }
}

impl Call {
    fn thread(&self, state: &State) -> Result<Thread, Refusal> {
        let id = self.ids.conversation.as_deref().and_then(|id| Uuid::parse_str(id).ok());
        id.map(|id| state.db.thread(id)).transpose()?.flatten().ok_or(Refusal::NotFound("Conversation"))
    }
}
