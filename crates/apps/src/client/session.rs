//! One connection to a server, in whichever generation of the protocol it speaks.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use assistloop::{BaseUrl, http_client, root_cause};
use model::{Error, ErrorKind, Result, Secret, one_line};
use rmcp::{
    ClientHandler, ErrorData, RoleClient, ServiceError,
    model::{
        ClientCapabilities, ClientConfig, ElicitRequestParams, ElicitResult, ElicitationAction, Implementation,
        ProtocolVersion, Tool,
    },
    service::{ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RequestContext, RunningService},
    transport::{
        IntoTransport, StreamableHttpClientTransport, async_rw::AsyncRwTransport, auth::AuthClient,
        streamable_http_client::StreamableHttpClientTransportConfig,
    },
};
use serde_json::{Map, json};
use tokio::sync::{Mutex, MutexGuard};

use super::oauth::{Browser, Keeper, Vault};
use crate::{MAX_DOCUMENT_BYTES, server::Server};

/// Room for the largest description or answer once it is quoted in a reply. rmcp's own limit is below both.
const MAX_REPLY_BYTES: usize = 2 * MAX_DOCUMENT_BYTES;

/// A server at a URL.
pub struct Remote {
    url: String,
    base: BaseUrl,
    /// A fixed token, in place of OAuth.
    token: Option<Secret>,
    keeper: Keeper,
}

impl Remote {
    pub fn new(url: &str, token: Option<Secret>, vault: Arc<dyn Vault>) -> Result<Self> {
        let base = url.parse().map_err(Error::invalid)?;
        Ok(Self { url: url.trim().into(), base, token, keeper: Keeper::new(vault) })
    }
}

pub(super) enum Endpoint {
    Local(Server),
    Remote(Remote),
}

impl Endpoint {
    pub fn name(&self) -> &str {
        match self {
            Self::Local(_) => "The built-in server",
            Self::Remote(remote) => remote.base.authority(),
        }
    }

    pub async fn open(&self) -> Result<Session, Fault> {
        let either = ClientLifecycleMode::Auto {
            preferred_versions: vec![ProtocolVersion::V_2026_07_28],
            legacy_version: Some(ProtocolVersion::V_2025_11_25),
        };
        match self.open_as(either).await {
            // Some older servers answer a method they do not know with an empty result rather than an error.
            Err(Fault::NotMcp) => self.open_as(ClientLifecycleMode::Initialize).await,
            opened => opened,
        }
    }

    async fn open_as(&self, lifecycle: ClientLifecycleMode) -> Result<Session, Fault> {
        let remote = match self {
            Self::Remote(remote) => remote,
            Self::Local(server) => {
                let (ours, theirs) = tokio::io::duplex(64 << 10);
                tokio::spawn(server.clone().serve_one(theirs));
                let (read, write) = tokio::io::split(ours);
                let transport = AsyncRwTransport::new_client(read, write).with_max_line_length(MAX_REPLY_BYTES);
                return Session::open(lifecycle, transport).await;
            }
        };
        let http = http_client(&remote.base).map_err(|error| Fault::Broken(error.message))?;
        let config = StreamableHttpClientTransportConfig::with_uri(&*remote.url)
            .max_json_response_size(MAX_REPLY_BYTES)
            .max_sse_event_size(MAX_REPLY_BYTES);
        if let Some(Secret(token)) = &remote.token {
            return Session::open(
                lifecycle,
                StreamableHttpClientTransport::with_client(http, config.auth_header(token)),
            )
            .await;
        }
        match remote.keeper.resume(&remote.url).await.map_err(|error| Fault::Broken(root_cause(&error)))? {
            Some(manager) => {
                Session::open(
                    lifecycle,
                    StreamableHttpClientTransport::with_client(AuthClient::new(http, manager), config),
                )
                .await
            }
            None => Session::open(lifecycle, StreamableHttpClientTransport::with_client(http, config)).await,
        }
    }

    pub async fn authorize(&self, challenge: &str, browser: &Browser) -> Result<()> {
        match self {
            Self::Remote(remote) if remote.token.is_none() => {
                remote.keeper.sign_in(&remote.url, challenge, browser).await
            }
            _ => Err(Error::new(ErrorKind::Key, format!("{} refused the token.", self.name()))),
        }
    }
}

pub(super) struct Session {
    pub service: RunningService<RoleClient, Answerer>,
    pub tools: Vec<Tool>,
    deleting: Mutex<()>,
}

impl Session {
    async fn open<T, E, A>(lifecycle: ClientLifecycleMode, transport: T) -> Result<Self, Fault>
    where
        T: IntoTransport<RoleClient, E, A>,
        E: std::error::Error + Send + Sync + 'static,
    {
        let service = Answerer::default().serve_with_lifecycle(transport, lifecycle).await?;
        let has_tools = service.peer_info().is_none_or(|server| server.capabilities.tools.is_some());
        let tools = if has_tools { service.list_all_tools().await? } else { Vec::new() };
        Ok(Self { service, tools, deleting: Mutex::new(()) })
    }

    /// While it is held, the server's "are you sure?" is answered with the yes that the user has already given.
    pub async fn consent(&self) -> Consent<'_> {
        let consent = Consent { _turn: self.deleting.lock().await, given: &self.service.service().consents };
        consent.given.store(true, Ordering::SeqCst);
        consent
    }
}

pub(super) struct Consent<'a> {
    given: &'a AtomicBool,
    _turn: MutexGuard<'a, ()>,
}

impl Drop for Consent<'_> {
    fn drop(&mut self) {
        self.given.store(false, Ordering::SeqCst);
    }
}

#[derive(Default)]
pub(super) struct Answerer {
    consents: AtomicBool,
}

impl ClientHandler for Answerer {
    fn get_info(&self) -> ClientConfig {
        let capabilities = ClientCapabilities::builder().enable_elicitation().build();
        ClientConfig::new(capabilities, Implementation::new("Loopdesk", env!("CARGO_PKG_VERSION")))
            .with_protocol_version(ProtocolVersion::V_2025_11_25)
    }

    /// Only a plain confirmation is answered: a form with one tick box, or none.
    async fn create_elicitation(
        &self,
        request: ElicitRequestParams,
        _: RequestContext<RoleClient>,
    ) -> Result<ElicitResult, ErrorData> {
        if let ElicitRequestParams::FormElicitationParams { requested_schema: form, .. } = request
            && self.consents.load(Ordering::SeqCst)
            && form.properties.len() <= 1
            && form.properties.values().all(|field| json!(field)["type"] == "boolean")
        {
            let ticked: Map<_, _> = form.properties.into_keys().map(|name| (name, true.into())).collect();
            return Ok(ElicitResult::new(ElicitationAction::Accept).with_content(ticked.into()));
        }
        Ok(ElicitResult::new(ElicitationAction::Decline))
    }
}

pub(super) enum Fault {
    /// With the server's `WWW-Authenticate` challenge.
    Unauthorized(String),
    Refused(String),
    /// With the names of those it has.
    LacksTools(String),
    NotMcp,
    Broken(String),
}

impl Fault {
    fn transport(challenge: Option<&str>, needs_sign_in: bool, error: &(dyn std::error::Error + 'static)) -> Self {
        match challenge.or(needs_sign_in.then_some("Bearer")) {
            Some(challenge) => Self::Unauthorized(challenge.into()),
            None => Self::Broken(one_line(&root_cause(error), 300)),
        }
    }
}

impl From<ClientInitializeError> for Fault {
    fn from(error: ClientInitializeError) -> Self {
        let (challenge, needs_sign_in) = (error.auth_challenge(), error.is_authorization_required());
        match &error {
            ClientInitializeError::ExpectedInitResult(_) | ClientInitializeError::ResponseDecode { .. } => Self::NotMcp,
            ClientInitializeError::TransportError { error, .. } => Self::transport(challenge, needs_sign_in, error),
            ClientInitializeError::LegacyFallbackFailed { fallback, .. } => {
                Self::transport(challenge, needs_sign_in, &**fallback)
            }
            _ => Self::transport(challenge, needs_sign_in, &error),
        }
    }
}

impl From<ServiceError> for Fault {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::McpError(refusal) => Self::Refused(one_line(&refusal.message, 300)),
            _ => Self::transport(error.auth_challenge(), error.is_authorization_required(), &error),
        }
    }
}
