//! Assistants' access: how to set them up, their tokens, and what they have written.

use clap::Subcommand;
use model::apps::{CreateToken, GetAssistantSetup, ListActivity, ListTokens, RevokeToken};
use serde_json::json;

use crate::{DONE, Outcome, Session, terminal};

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Print the lines that connect the common assistants
    Setup {
        /// For a server that refuses everything but GET
        #[arg(long)]
        read_only: bool,
    },
    /// Manage the tokens of `mcp --http`
    #[command(subcommand)]
    Token(Token),
    /// List the writes that were asked of apps, the latest first
    Activity {
        /// 0: no limit
        #[arg(long, default_value_t = 50)]
        limit: u32,
    },
}

#[derive(Subcommand)]
#[command(defer = true)]
pub enum Token {
    /// Make a token, and print it this once
    Add {
        /// Whom its calls run as
        member: String,
        /// For someone who is no member. The server refuses it with 403
        #[arg(long)]
        viewer: bool,
    },
    /// List who has one
    List,
    /// End a token at once, for running servers too
    Revoke { member: String },
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Setup { read_only } => {
                for setup in session.call(GetAssistantSetup { read_only }).await? {
                    session
                        .print(&setup, || format!("# {}: {}\n{}\n", setup.assistant, setup.instruction, setup.lines))?;
                }
            }
            Self::Token(Token::Add { member, viewer }) => {
                let token = session.call(CreateToken { member, viewer }).await?;
                session.print(&json!({ "token": token }), || token.0.clone())?;
            }
            Self::Token(Token::List) => {
                for token in session.call(ListTokens).await? {
                    let role = if token.viewer { "viewer" } else { "member" };
                    session.print(&token, || {
                        format!("{:24} {role}  {}", token.member, terminal::local_time(token.created_at))
                    })?;
                }
            }
            Self::Token(Token::Revoke { member }) => session.call(RevokeToken { member }).await?,
            Self::Activity { limit } => {
                for entry in session
                    .call(ListActivity { before: None, limit: if limit == 0 { u32::MAX } else { limit } })
                    .await?
                {
                    let (at, write) = (terminal::local_time(entry.at), &entry.write);
                    let request = format!("{} {} {}", write.app, write.method, write.target);
                    session.print(&entry, || {
                        format!(
                            "{at}  {:9} {request}  by {} through {}",
                            entry.outcome.label(),
                            write.member,
                            write.client
                        )
                    })?;
                }
            }
        }
        DONE
    }
}
