//! Saved replies and saved views.

use std::path::PathBuf;

use model::{
    inbox::{
        DeleteSavedReply, DeleteSavedView, ExportSavedReplies, ImportSavedReplies, ListSavedReplies, ListSavedViews,
        PutSavedReply, PutSavedView, SavedReply, SavedView,
    },
    one_line,
};

use crate::{DONE, Outcome, Session, terminal};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// List or change the composer's saved replies
    Replies {
        #[command(subcommand)]
        change: Option<ReplyChange>,
    },
    /// List or change the inbox's saved views
    Views {
        #[command(subcommand)]
        change: Option<ViewChange>,
    },
}

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum ReplyChange {
    /// Save a reply
    Add {
        shortcut: String,
        /// It may hold variables such as {{first_name|there}}. `-` reads stdin
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Remove a saved reply
    Remove { shortcut: String },
    /// Add the replies of a CSV file with the columns shortcut and text
    Import {
        file: PathBuf,
        /// Take the file's text where a shortcut is already saved with another
        #[arg(long)]
        replace: bool,
    },
    /// Write every saved reply to a CSV file
    Export { file: PathBuf },
}

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum ViewChange {
    /// Save a query as a view
    Add {
        name: String,
        #[arg(allow_hyphen_values = true)]
        query: String,
    },
    /// Remove a saved view
    Remove { name: String },
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Replies { change } => replies(session, change).await?,
            Self::Views { change } => views(session, change).await?,
        }
        DONE
    }
}

async fn replies(session: &Session, change: Option<ReplyChange>) -> model::Result<()> {
    let show =
        |reply: &SavedReply| session.print(reply, || format!("/{:24} {}", reply.shortcut, one_line(&reply.text, 90)));
    match change {
        None => session.call(ListSavedReplies).await?.iter().try_for_each(show),
        Some(ReplyChange::Add { shortcut, text }) => {
            let reply = SavedReply { shortcut, text: terminal::text_or_stdin(text)? };
            show(&session.call(PutSavedReply { reply, replaces: None }).await?)
        }
        Some(ReplyChange::Remove { shortcut }) => session.call(DeleteSavedReply { shortcut }).await,
        Some(ReplyChange::Import { file, replace }) => {
            let imported = session.call(ImportSavedReplies { path: file, replace }).await?;
            for shortcut in &imported.kept {
                terminal::tell(&format!("/{shortcut} keeps its saved text. Use --replace to take the file's."));
            }
            session.print(&imported, || imported.summary())
        }
        Some(ReplyChange::Export { file }) => {
            let count = session.call(ExportSavedReplies { path: file.clone() }).await?;
            session.print(&serde_json::json!({ "replies": count }), || format!("Wrote {count} to {}.", file.display()))
        }
    }
}

async fn views(session: &Session, change: Option<ViewChange>) -> model::Result<()> {
    let show = |view: &SavedView| session.print(view, || format!("{:24} {}", view.name, view.query));
    match change {
        None => session.call(ListSavedViews).await?.iter().try_for_each(show),
        Some(ViewChange::Add { name, query }) => {
            show(&session.call(PutSavedView { view: SavedView { name, query }, replaces: None }).await?)
        }
        Some(ViewChange::Remove { name }) => session.call(DeleteSavedView { name }).await,
    }
}
