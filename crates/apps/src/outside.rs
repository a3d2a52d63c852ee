//! An app behind a base URL.
//!
//! Invariant: a request and its credential go to the base URL, followed by a checked path, and nowhere else.

use std::time::Duration;

use assistloop::{BaseUrl, http_client, root_cause};
use async_trait::async_trait;
use http::{HeaderName, HeaderValue, header};
use model::{
    Error, Secret,
    apps::{AppSummary, Auth, encode},
};
use reqwest::{RequestBuilder, Url};

use crate::{Answer, App, Caller, Contract, Failure, Request};

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_ANSWER_BYTES: usize = 8 << 20;
/// A shorter credential could be an ordinary word of the answer.
const SHORTEST_HIDDEN: usize = 8;

pub struct OutsideApp {
    summary: AppSummary,
    contract: Contract,
    base: BaseUrl,
    /// An app whose credential cannot be read can still be described.
    credential: model::Result<Option<(Auth, Secret)>>,
    http: reqwest::Client,
    timeout: Duration,
}

impl OutsideApp {
    pub fn new(
        summary: AppSummary,
        mut contract: Contract,
        base: BaseUrl,
        credential: model::Result<Option<(Auth, Secret)>>,
    ) -> model::Result<Self> {
        if let Ok(Some((auth, _))) = &credential {
            contract.leave_to_credential(auth);
        }
        Ok(Self { summary, contract, http: http_client(&base)?, base, credential, timeout: TIMEOUT })
    }

    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Refuses a credential that could never be sent.
    pub fn check_credential(auth: &Auth, Secret(secret): &Secret) -> model::Result<()> {
        match auth {
            _ if secret.is_empty() || secret.contains(char::is_control) => {
                Err(Error::invalid("A credential is one line of text."))
            }
            Auth::Basic if !secret.contains(':') => {
                Err(Error::invalid("This app takes its credential as user:password."))
            }
            Auth::Header(name) if name.parse::<HeaderName>().is_err() => {
                Err(Error::invalid(format!("{name:?} cannot be the name of a header.")))
            }
            _ => Ok(()),
        }
    }

    /// An app may quote the request, as in a redirect or an error, and the assistant must not learn the credential.
    fn without_credential(&self, body: String, authorization: Option<&HeaderValue>) -> String {
        let Ok(Some((_, Secret(secret)))) = &self.credential else { return body };
        let as_basic = authorization.and_then(|value| value.to_str().ok()?.strip_prefix("Basic "));
        let password = as_basic.and_then(|_| secret.split_once(':')).map(|(_, password)| password);
        let secrets = [Some(&**secret), as_basic, password].into_iter().flatten();
        let quoted = secrets.filter(|secret| secret.len() >= SHORTEST_HIDDEN).flat_map(spellings);
        quoted.fold(
            body,
            |body, quoted| if body.contains(&quoted) { body.replace(&quoted, "[credential]") } else { body },
        )
    }

    fn prepare(&self, request: Request, caller: &Caller) -> Result<RequestBuilder, Failure> {
        let mut url = Url::parse(&format!("{}{}", self.base, request.path)).map_err(|_| Failure::no_operation())?;
        url.set_query(Some(request.query.as_str()).filter(|query| !query.is_empty()));
        let method = request.method.as_str().parse().map_err(|_| Failure::no_operation())?;
        let mut builder = self
            .http
            .request(method, url)
            .timeout(self.timeout)
            .headers(request.headers.into_iter().collect())
            .header(header::ACCEPT, "application/json, */*;q=0.5")
            .header("X-Loopdesk-Member", encode(&caller.member))
            .header("X-Loopdesk-Client", encode(&caller.client));
        builder = match request.body {
            Some(body) => builder.header(header::CONTENT_TYPE, body.media_type).body(body.text),
            None if request.method.takes_body() => builder.header(header::CONTENT_LENGTH, 0),
            None => builder,
        };
        let Some((auth, Secret(secret))) = self.credential.as_ref().map_err(Failure::no_answer)? else {
            return Ok(builder);
        };
        let sensitive = |text: &str| {
            let mut value = HeaderValue::from_str(text).map_err(Failure::no_answer)?;
            value.set_sensitive(true);
            Ok::<_, Failure>(value)
        };
        Ok(match auth {
            Auth::Bearer => builder.bearer_auth(secret),
            Auth::Basic => {
                let (user, password) = secret.split_once(':').unwrap_or((secret, ""));
                builder.basic_auth(user, Some(password))
            }
            Auth::Header(name) => builder.header(name, sensitive(secret)?),
            Auth::Cookie(name) => builder.header(header::COOKIE, sensitive(&format!("{name}={secret}"))?),
            Auth::Query(name) => builder.query(&[(name, secret)]),
        })
    }
}

/// As it is, in a URL and in JSON, which PHP writes with `\/`.
fn spellings(secret: &str) -> [String; 5] {
    let in_query = url::form_urlencoded::byte_serialize(secret.as_bytes()).collect();
    let quoted = serde_json::json!(secret).to_string();
    let in_json = &quoted[1..quoted.len() - 1];
    [secret.into(), in_query, encode(secret), in_json.into(), in_json.replace('/', "\\/")]
}

#[async_trait]
impl App for OutsideApp {
    fn summary(&self) -> AppSummary {
        self.summary.clone()
    }

    fn contract(&self) -> &Contract {
        &self.contract
    }

    async fn call(&self, request: Request, caller: &Caller) -> Result<Answer, Failure> {
        let is_write = request.method.is_write();
        let failed = |error: reqwest::Error| {
            let doubt = if is_write && !error.is_connect() {
                " The change may have been made: check before repeating it."
            } else {
                ""
            };
            Failure::no_answer(format!(
                "{} gave no answer: {}.{doubt}",
                self.base.authority(),
                root_cause(&error.without_url())
            ))
        };
        let request = self.prepare(request, caller)?.build().map_err(|error| Failure::no_answer(root_cause(&error)))?;
        let authorization = request.headers().get(header::AUTHORIZATION).cloned();
        let mut response = self.http.execute(request).await.map_err(failed)?;
        let status = response.status().as_u16();
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            if bytes.len() + chunk.len() > MAX_ANSWER_BYTES {
                let limit = MAX_ANSWER_BYTES >> 20;
                return Err(Failure::no_answer(format!("The app answered {status} with more than {limit} MB.")));
            }
            bytes.extend_from_slice(&chunk);
        }
        let whole = reqwest::Response::from(http::Response::from(response).map(|_| bytes));
        Ok(Answer {
            status,
            body: self.without_credential(whole.text().await.map_err(failed)?, authorization.as_ref()),
        })
    }
}
