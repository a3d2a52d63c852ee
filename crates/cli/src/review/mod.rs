//! Notes, tags, reviews, reports, import and export.

mod notes;
mod reports;
mod scoring;
mod transfer;

use crate::{Outcome, Session};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    #[command(flatten)]
    Notes(notes::Command),
    #[command(flatten)]
    Scoring(scoring::Command),
    #[command(flatten)]
    Reports(reports::Command),
    #[command(flatten)]
    Transfer(transfer::Command),
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Notes(command) => command.run(session).await,
            Self::Scoring(command) => command.run(session).await,
            Self::Reports(command) => command.run(session).await,
            Self::Transfer(command) => command.run(session).await,
        }
    }
}

/// Reads one of the model's words, such as a format or a rating, in any letter case.
fn word<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, serde_json::Error> {
    serde_json::from_value(text.to_lowercase().replace('-', "_").into())
}
