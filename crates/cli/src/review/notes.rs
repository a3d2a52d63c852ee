//! Notes and tags.

use model::{
    ConversationId, GetThread, MessageId, one_line,
    review::{AddNote, DeleteNote, EditNote, GetLocalWork, ListTags, LocalWork, NoteId, TagThread},
};

use super::scoring::describe_review;
use crate::{DONE, Outcome, Session, terminal};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Add a private note to a thread; it is never sent
    Note {
        id: ConversationId,
        /// `-` reads stdin
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Pin it to this message, as a comment
        #[arg(long, value_name = "MESSAGE_ID")]
        on: Option<MessageId>,
        /// The criterion that the comment is about
        #[arg(long, requires = "on")]
        criterion: Option<String>,
        /// Change the text of this note instead
        #[arg(long, value_name = "NOTE_ID", conflicts_with = "on", value_parser = note_id)]
        edit: Option<NoteId>,
    },
    /// Print a thread's notes, tags and reviews
    Notes {
        id: ConversationId,
        /// Delete this note first
        #[arg(long, value_name = "NOTE_ID", value_parser = note_id)]
        delete: Option<NoteId>,
    },
    /// Tag a thread, on this computer only
    Tag {
        id: ConversationId,
        #[arg(required = true, value_name = "TAG")]
        tags: Vec<String>,
        /// Take the tags off
        #[arg(long)]
        remove: bool,
    },
    /// List the tags in use
    Tags,
}

fn note_id(text: &str) -> Result<NoteId, &'static str> {
    text.parse().map(NoteId).map_err(|_| "`loopdesk notes ID` shows each note's id")
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Note { id, text, on, criterion, edit } => {
                let text = terminal::text_or_stdin(text)?;
                let note = match edit {
                    Some(note) => session.call(EditNote { note, text }).await?,
                    None => session.call(AddNote { id, text, message: on, criterion }).await?,
                };
                session.print(&note, || "Noted, on this computer only.".into())?;
            }
            Self::Notes { id, delete } => {
                session.call(GetThread { id, before: None, limit: Some(0) }).await?;
                if let Some(note) = delete {
                    session.call(DeleteNote { note }).await?;
                }
                let work = session.call(GetLocalWork { id }).await?;
                session.print(&work, || describe(&work))?;
            }
            Self::Tag { id, tags, remove } => {
                let (add, remove) = if remove { (Vec::new(), tags) } else { (tags, Vec::new()) };
                let tags = session.call(TagThread { id, add, remove }).await?;
                session.print(&serde_json::json!({"conversation": id, "tags": tags}), || tag_line(&tags))?;
            }
            Self::Tags => {
                for used in session.call(ListTags).await? {
                    session.print(&used, || format!("{:>7}  {}", used.threads, used.tag))?;
                }
            }
        }
        DONE
    }
}

fn tag_line(tags: &[String]) -> String {
    if tags.is_empty() { "No tags.".into() } else { format!("Tags: {}", tags.join(", ")) }
}

fn describe(work: &LocalWork) -> String {
    let notes = work.notes.iter().map(|note| {
        let kind = note.message.map_or("Note".into(), |message| format!("Comment on message {message}"));
        let text = note.text.replace('\n', "\n  ");
        let (author, time) = (one_line(&note.author, 120), terminal::local_time(note.created_at));
        format!("{kind}, by {author} at {time} ({})\n  {text}", note.id.0)
    });
    let parts = std::iter::once(tag_line(&work.tags)).chain(notes).chain(work.reviews.iter().map(describe_review));
    parts.collect::<Vec<_>>().join("\n\n")
}
