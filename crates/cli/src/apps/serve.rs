//! `loopdesk mcp`.

use std::net::{Ipv4Addr, SocketAddr};

use engine::apps::{DEFAULT_CALLS_PER_MINUTE, Policy};
use model::{Secret, review::GetReviewer};
use serde_json::json;

use crate::{DONE, Outcome, Session, terminal};

const TOKEN_VARIABLE: &str = "LOOPDESK_MCP_TOKEN";

#[derive(clap::Args)]
pub struct Options {
    /// Serve HTTP on this loopback address or port. Port 0 picks a free one. Clients need a token: one from
    /// `apps token add`, the one in LOOPDESK_MCP_TOKEN, or else one that is printed at the start
    #[arg(long, value_name = "ADDR", value_parser = address)]
    http: Option<SocketAddr>,
    /// Refuse everything but GET
    #[arg(long)]
    read_only: bool,
    /// Let a DELETE through when the client cannot ask the user to confirm it
    #[arg(long, conflicts_with = "read_only")]
    allow_delete: bool,
    /// Whom calls run as, where no token says [default: the name that signs your notes]
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
    /// Calls a minute, after which the answer is 429. 0: no limit
    #[arg(long, value_name = "N", default_value_t = DEFAULT_CALLS_PER_MINUTE)]
    rate_limit: u32,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let port = text.trim_start_matches("localhost").trim_start_matches(':').parse();
    let on_loopback = port.map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    on_loopback.or_else(|_| text.parse()).map_err(|_| "it should look like 127.0.0.1:7410")
}

impl Options {
    pub async fn run(self, session: &Session) -> Outcome {
        session.context.workspace()?;
        let member = match self.member {
            Some(member) => member,
            None => session.call(GetReviewer).await?.name,
        };
        let policy = Policy {
            member,
            read_only: self.read_only,
            allow_delete: self.allow_delete,
            calls_per_minute: self.rate_limit,
        };
        let serve = async {
            let Some(address) = self.http else {
                return engine::apps::server(&session.context, policy).serve_stdio().await;
            };
            let given = std::env::var(TOKEN_VARIABLE)
                .ok()
                .map(|token| token.trim().to_owned())
                .filter(|token| !token.is_empty());
            let (server, made) =
                engine::apps::http_server(&session.context, policy, address, given.map(Secret)).await?;
            let url = server.url();
            session.print(&json!({ "url": url, "token": made }), || match &made {
                Some(Secret(token)) => format!("Serving MCP at {url}\nBearer token for this run: {token}"),
                None => format!("Serving MCP at {url}"),
            })?;
            server.run().await
        };
        tokio::select! {
            served = serve => served?,
            () = session.engine().keep_in_step() => {}
            () = terminal::interrupted() => {}
        }
        DONE
    }
}
