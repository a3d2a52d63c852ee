//! The server over Streamable HTTP.
//!
//! Invariant: it listens on loopback only, and every request brings a member's token. No web page but one served from
//! this very address may use it.

use std::{net::SocketAddr, sync::Arc};

use axum::{
    Router,
    extract::{Request, State},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    serve::ListenerExt,
};
use http::{StatusCode, header};
use model::{Error, Result, Secret};
use rmcp::transport::{
    async_rw::DEFAULT_MAX_LINE_LENGTH,
    streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService, session::local::LocalSessionManager},
};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;

use super::Server;
use crate::Failure;

/// Whose token a request came with.
#[derive(Clone)]
pub(super) struct Member(pub String);

pub struct HttpServer {
    listener: TcpListener,
    address: SocketAddr,
    gate: Gate,
}

#[derive(Clone)]
struct Gate {
    server: Server,
    run_token: Option<Secret>,
}

impl HttpServer {
    /// `run_token` is accepted beside the account's tokens, for as long as this server runs.
    pub async fn bind(server: Server, address: SocketAddr, run_token: Option<Secret>) -> Result<Self> {
        if !address.ip().is_loopback() {
            return Err(Error::invalid(format!(
                "The MCP server is for this computer only. Use 127.0.0.1:{}.",
                address.port()
            )));
        }
        let failed = |error| Error::failed(format!("Cannot listen on {address}: {error}."));
        let listener = TcpListener::bind(address).await.map_err(failed)?;
        Ok(Self { address: listener.local_addr().map_err(failed)?, listener, gate: Gate { server, run_token } })
    }

    pub fn url(&self) -> String {
        format!("http://{}/mcp", self.address)
    }

    pub async fn run(self) -> Result<()> {
        let Self { listener, address, gate } = self;
        // As large a request as on stdio: a body within our limit triples where its client escapes all but ASCII.
        let config = StreamableHttpServerConfig::default()
            .with_allowed_hosts(["localhost".into(), address.ip().to_string()])
            .with_allowed_origins([format!("http://{address}"), format!("http://localhost:{}", address.port())])
            .with_max_request_body_bytes(DEFAULT_MAX_LINE_LENGTH)
            .with_json_response(true);
        let server = gate.server.clone();
        let service =
            StreamableHttpService::new(move || Ok(server.clone()), Arc::new(LocalSessionManager::default()), config);
        let router = Router::new()
            .route_service("/mcp", service.clone())
            .route_service("/", service)
            .route_layer(middleware::from_fn_with_state(gate, admit));
        // Without this an event stream's small writes wait some 40 ms for an acknowledgement.
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        axum::serve(listener, router).await.map_err(Error::failed)
    }
}

async fn admit(State(gate): State<Gate>, mut request: Request, next: Next) -> Response {
    let authorization = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let token = authorization
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    match gate.member(token.map(|(_, token)| token.trim())).await {
        Ok(member) => {
            request.extensions_mut().insert(member);
            next.run(request).await
        }
        Err(failure) => {
            let status = StatusCode::from_u16(failure.status).unwrap_or(StatusCode::FORBIDDEN);
            let challenge = (status == StatusCode::UNAUTHORIZED)
                .then_some([(header::WWW_AUTHENTICATE, "Bearer realm=\"loopdesk\"")]);
            (status, challenge, failure.to_string()).into_response()
        }
    }
}

impl Gate {
    async fn member(&self, token: Option<&str>) -> Result<Member, Failure> {
        let unknown = || {
            Failure::new(
                401,
                "The token is missing or unknown. Make one in Settings, or with `loopdesk apps token add`.",
            )
        };
        let token = token.filter(|token| !token.is_empty()).ok_or_else(unknown)?;
        if self.run_token.as_ref().is_some_and(|Secret(known)| known.as_bytes().ct_eq(token.as_bytes()).into()) {
            return Ok(Member(self.server.policy.member.clone()));
        }
        let holder = self.server.account.token_holder(token).await?.ok_or_else(unknown)?;
        if holder.viewer { Err(Failure::viewer()) } else { Ok(Member(holder.member)) }
    }
}
