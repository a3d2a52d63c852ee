//! Scorecards, samples and reviews.

use std::path::PathBuf;

use model::{
    ConversationId, Error, GetThread, Selection,
    review::{
        DrawSample, GetReviewer, GetSample, GetScorecards, LoadScorecards, Rating, RenameReviewer, Review, SaveReview,
        Scorecard, Subject, TagThreads,
    },
};

use super::word;
use crate::{
    DONE, Outcome, Session,
    search::{QUERY_HELP, QueryWords, describe},
    terminal,
};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// List a random sample of a query's threads; it stays the same until --new
    #[command(after_help = QUERY_HELP)]
    Sample {
        #[command(flatten)]
        query: QueryWords,
        /// Of a sample that has to be drawn
        #[arg(long, default_value_t = 20)]
        size: u32,
        /// Draw another
        #[arg(long)]
        new: bool,
        /// Tag its threads, so that `export tag:TAG` hands the sample to a colleague
        #[arg(long)]
        tag: Option<String>,
    },
    /// Review a thread
    Score {
        id: ConversationId,
        /// One for each criterion, in order: met, partly, missed or n/a
        #[arg(required = true, value_name = "RATING", value_parser = rating)]
        ratings: Vec<Rating>,
        /// Whose answers: ai or human [default: human if one replied]
        #[arg(long, value_parser = word::<Subject>)]
        subject: Option<Subject>,
        /// [default: the first]
        #[arg(long, value_name = "NAME")]
        scorecard: Option<String>,
    },
    /// Print the scorecards, or replace them
    Scorecards {
        /// An edited copy of what --json prints
        #[arg(long, value_name = "FILE")]
        set: Option<PathBuf>,
    },
    /// Print or change the name that signs your notes and reviews
    Reviewer { name: Option<String> },
}

fn rating(text: &str) -> Result<Rating, &'static str> {
    let is_moot = text.eq_ignore_ascii_case("n/a") || text.eq_ignore_ascii_case("na");
    if is_moot { Ok(Rating::DoesNotApply) } else { word(text).map_err(|_| "a rating is met, partly, missed or n/a") }
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Sample { query, size, new, tag } => {
                let query = query.text()?;
                let sample = match session.call(GetSample { query: query.clone() }).await?.filter(|_| !new) {
                    Some(kept) => kept,
                    None => session.call(DrawSample { query, size }).await?,
                };
                if let Some(tag) = tag {
                    let threads = Selection::Ids(sample.hits.iter().map(|hit| hit.thread.conversation.id).collect());
                    session.call(TagThreads { threads, add: vec![tag], remove: Vec::new() }).await?;
                }
                session.print_all(&sample.hits, describe)?;
                terminal::tell(&sample.sentence());
            }
            Self::Score { id, ratings, subject, scorecard } => {
                let all = session.call(GetScorecards).await?;
                let chosen = scorecard.map_or(all.0.first(), |name| all.named(&name)).cloned();
                let scorecard =
                    chosen.ok_or_else(|| Error::invalid("No scorecard has that name. See `loopdesk scorecards`."))?;
                let thread = session.call(GetThread::whole(id)).await?;
                let roles = thread.messages.iter().map(|row| &row.message.role);
                let subject = subject.unwrap_or(Subject::likely(roles));
                let review = session.call(SaveReview { id, subject, scorecard, ratings }).await?;
                session.print(&review, || describe_review(&review))?;
            }
            Self::Scorecards { set } => {
                if let Some(path) = set {
                    session.call(LoadScorecards { path }).await?;
                }
                for scorecard in session.call(GetScorecards).await?.0 {
                    session.print(&scorecard, || describe_scorecard(&scorecard))?;
                }
            }
            Self::Reviewer { name } => {
                let reviewer = match name {
                    Some(name) => session.call(RenameReviewer { name }).await?,
                    None => session.call(GetReviewer).await?,
                };
                session.print(&reviewer, || reviewer.name.clone())?;
            }
        }
        DONE
    }
}

fn describe_scorecard(scorecard: &Scorecard) -> String {
    let criteria = scorecard.criteria.iter().map(|criterion| {
        format!(
            "\n  {:>4}  {}{}",
            criterion.weight,
            criterion.name,
            if criterion.critical { " (critical)" } else { "" }
        )
    });
    format!("{}, pass mark {}{}", scorecard.name, scorecard.pass_mark, criteria.collect::<String>())
}

pub fn describe_review(review: &Review) -> String {
    let marks: String =
        review.marks().map(|(criterion, rating)| format!("\n  {:<15} {}", rating.label(), criterion.name)).collect();
    format!("{}: {}, reviewed by {}{marks}", review.verdict.label(), review.subject.label(), review.reviewer.name)
}
