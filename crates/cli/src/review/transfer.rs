//! Export, import, getting ready to go offline, and forgetting a visitor.

use std::{
    io::IsTerminal,
    path::{Path, PathBuf},
};

use model::{
    Error, PrepareOffline, Time,
    query::{Calendar, Day},
    review::{Content, Export, ForgetVisitor, Format, Import, words::counted},
};

use super::word;
use crate::{
    DONE, Outcome, Session,
    search::{QUERY_HELP, QueryWords},
    terminal,
};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Write the threads that match, or a report on them, to a file or stdout
    #[command(after_help = QUERY_HELP)]
    Export {
        #[command(flatten)]
        query: QueryWords,
        /// jsonl, csv, xlsx or html [default: by the file's name, else jsonl]
        #[arg(long, value_parser = word::<Format>)]
        format: Option<Format>,
        /// A name that ends in .gz is gzipped [default: stdout]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// messages or threads (a table's rows), report, or quality (the printable quality report)
        #[arg(long, default_value = "messages", value_parser = word::<Content>)]
        content: Content,
        /// Hide the visitor's details, and the names, addresses and phone numbers recognised in the text
        #[arg(long)]
        mask: bool,
    },
    /// Read .jsonl or .jsonl.gz files into the archive named by --workspace, made if new
    ///
    /// A workspace that has a server takes only the notes, tags and reviews.
    Import {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Refresh the threads of a range first, to read them with no network
    PrepareOffline {
        /// Threads begun on this day or later: 2026-11-01, 30d or last-month [default: all]
        #[arg(long, value_name = "DAY", value_parser = day)]
        after: Option<Day>,
        /// Threads begun before this day
        #[arg(long, value_name = "DAY", value_parser = day)]
        before: Option<Day>,
    },
    /// Erase a visitor's details and messages from this computer, for good
    Forget {
        /// Their email address, their id, or the id of one of their conversations
        visitor: String,
        /// Erase; without it, only say what would be erased
        #[arg(long)]
        yes: bool,
    },
}

fn day(text: &str) -> Result<Day, &'static str> {
    Day::parse(text).ok_or("write the year first, as in 2026-11-01, or use today, 7d, 3mo or last-week")
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Export { query, format, output, content, mask } => {
                let path = output.filter(|path| path != Path::new("-"));
                let format = format.or(path.as_deref().and_then(Format::of_file)).unwrap_or_default();
                export(session, Export { query: query.text()?, content, format, mask, path }).await?;
            }
            Self::Import { files } => {
                // The selected workspace is never assumed: it may be the live one.
                let workspace = session.named_workspace().cloned();
                let workspace =
                    workspace.ok_or_else(|| Error::invalid("Say where to import, with --workspace NAME."))?;
                let imported = session.call_with_progress("Importing", Import { files, workspace }).await?;
                session.print(&imported, || imported.sentence())?;
            }
            Self::PrepareOffline { after, before } => {
                let calendar = Calendar::local(Time::now());
                let [from, to] =
                    [after, before].map(|day| day.map(|day| calendar.start_of(day.date(calendar.today()))));
                let synced = session.call_with_progress("Preparing", PrepareOffline { from, to }).await?;
                session.print(&synced, || "Ready: the range is saved, and reads with no network.".into())?;
            }
            Self::Forget { visitor, yes } => {
                let forgotten = session.call_with_progress("Erasing", ForgetVisitor { visitor, dry_run: !yes }).await?;
                if !yes {
                    return Err(Error::invalid(format!(
                        "This would erase {}, for good. Add --yes to do it.",
                        forgotten.label()
                    )));
                }
                session.print(&forgotten, || {
                    format!("Erased {}. AssistLoop's own copy is untouched.", forgotten.label())
                })?;
            }
        }
        DONE
    }
}

async fn export(session: &Session, request: Export) -> model::Result<()> {
    let exported = match request.path.clone() {
        Some(path) => {
            let exported = session.call_with_progress("Exporting", request).await?;
            session.print(&exported, || {
                format!("Wrote {}: {}.", path.display(), counted(exported.conversations, "conversation"))
            })?;
            exported
        }
        None if session.json && request.format != Format::Jsonl => {
            return Err(Error::invalid("With --json, stdout is JSON Lines. Give this format a file, with -o FILE."));
        }
        // Only JSON has escapes for all that could steer a terminal.
        None if request.format != Format::Jsonl && std::io::stdout().is_terminal() => {
            return Err(Error::invalid("This format is not for a terminal. Give it a file, with -o FILE."));
        }
        None => session
            .call(request)
            .await
            .map_err(|error| if error == Error::cancelled() { terminal::reader_left() } else { error })?,
    };
    exported.caveat().iter().for_each(|caveat| terminal::tell(caveat));
    Ok(())
}
