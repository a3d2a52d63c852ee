//! Finding threads.

mod words;

use model::{
    one_line,
    search::{Hit, ListThreads, Order},
    visitor_label,
};

pub use self::words::{QUERY_HELP, QueryWords};
use crate::{DONE, Outcome, Session, terminal};

const PAGE: u32 = 1_000;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// List the saved threads that match a query, latest activity first
    #[command(after_help = QUERY_HELP)]
    Search {
        #[command(flatten)]
        query: QueryWords,
        /// How many to list; 0 for all
        #[arg(long, default_value_t = 50, value_name = "N")]
        limit: u32,
        /// Longest wait first
        #[arg(long)]
        longest_wait: bool,
    },
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        let Self::Search { query, limit, longest_wait } = self;
        let order = if longest_wait { Order::LongestWait } else { Order::Latest };
        let mut request = ListThreads { query: query.text()?, order, after: None, limit: None };
        let mut left = if limit == 0 { u32::MAX } else { limit };
        let last = loop {
            request.limit = Some(left.min(PAGE));
            left -= left.min(PAGE);
            let page = session.context.reading_in_place().call(request.clone()).await?;
            session.print_all(&page.hits, describe)?;
            if page.next.is_none() || left == 0 {
                break page;
            }
            request.after = page.next;
        };
        last.hints.iter().chain(&last.caveat()).for_each(|remark| terminal::tell(remark));
        if !session.json && last.hits.is_empty() {
            terminal::tell("No saved conversation matches.");
        } else if !session.json && last.next.is_some() {
            terminal::tell("More match: --limit 0 lists them all.");
        }
        DONE
    }
}

pub fn describe(hit: &Hit) -> String {
    let (thread, conversation) = (&hit.thread, &hit.thread.conversation);
    let mut facts =
        vec![visitor_label(conversation), conversation.status.to_string(), conversation.response_mode.to_string()];
    facts.extend(thread.waiting_since.map(|_| "waiting".into()));
    facts.extend(hit.verdict.map(|verdict| verdict.label()));
    facts.extend(hit.tags.iter().map(|tag| format!("#{tag}")));
    let text = hit.snippet.as_ref().map_or(thread.preview.clone(), |snippet| {
        let note = if snippet.position.is_none() { "Note: " } else { "" };
        let pieces = snippet
            .fragments
            .iter()
            .flat_map(|piece| if piece.marked { ["«", &piece.text, "»"] } else { ["", &piece.text, ""] });
        std::iter::once(note).chain(pieces).collect()
    });
    let facts = one_line(&facts.join(" · "), 200);
    format!("{}  {}  {facts}\n    {text}", conversation.id, terminal::local_time(thread.last_activity))
}
