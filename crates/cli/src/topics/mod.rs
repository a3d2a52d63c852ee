//! Questions grouped by meaning.

use crate::{Outcome, Session};

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub async fn run(self, _session: &Session) -> Outcome {
        match self {}
    }
}
