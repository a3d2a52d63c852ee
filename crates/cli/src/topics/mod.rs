//! Questions grouped by meaning, and the model behind that.

use std::path::PathBuf;

use model::{
    ConversationId, Result, one_line,
    query::Query,
    review::words::{NONE, count, counted, duration},
    topics::*,
};

use crate::{
    DONE, Outcome, Session,
    search::{QUERY_HELP, QueryWords},
    terminal,
};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Group visitors' questions by meaning, most handoffs first; the model is fetched on first use
    #[command(after_help = QUERY_HELP)]
    Topics {
        #[command(flatten)]
        query: QueryWords,
        /// How many to list; 0 for all [default: 25, or all with --json]
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
        /// Also write the questions that humans answered, with their answers, to a .csv, .xlsx or .jsonl file
        #[arg(long, value_name = "FILE")]
        answers: Option<PathBuf>,
    },
    /// Show one topic's phrasings and what humans answered
    Topic {
        /// As `topics` lists it; `search topic:ID` lists its threads
        id: TopicId,
        /// Also write the questions that humans answered, with their answers, to a .csv, .xlsx or .jsonl file
        #[arg(long, value_name = "FILE")]
        answers: Option<PathBuf>,
        /// Also save a scenario that asks its phrasings, in the workspace's folder of scenarios
        #[arg(long)]
        scenario: bool,
    },
    /// Show how humans answered questions like a thread's
    Similar { id: ConversationId },
    /// Show the language model, or choose and fetch one
    Model {
        /// english, multilingual, or a folder with a sentence-transformers BERT
        choice: Option<PathBuf>,
        /// Delete the downloaded models
        #[arg(long, conflicts_with = "choice")]
        remove: bool,
    },
}

impl Command {
    pub async fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Topics { query, limit, answers } => list(session, query.text()?, limit, answers).await?,
            Self::Topic { id, answers, scenario } => {
                let detail = session.call(GetTopic { id }).await?;
                session.print(&detail, || describe(&detail))?;
                export(session, vec![id], answers).await?;
                if scenario {
                    terminal::tell(&format!("Saved {}.", session.call(MakeTopicScenario { id }).await?.display()));
                }
            }
            Self::Similar { id } => {
                fetch_model(session, None).await?;
                session.call_with_progress("Reading questions", ReadQuestions {}).await?;
                for similar in session.call(ListSimilar { id }).await? {
                    let Similar { id, question, answer, score, .. } = &similar;
                    session.print(&similar, || {
                        format!("{score:.2}  {id}  {}\n{}\n", one_line(question, 80), indented(answer))
                    })?;
                }
            }
            Self::Model { choice, remove } => {
                if remove {
                    session.call(RemoveModels {}).await?;
                } else if let Some(choice) = choice {
                    fetch_model(session, Some(model_choice(choice))).await?;
                }
                for model in session.call(GetModels {}).await?.offered {
                    let mark = if model.chosen { '*' } else { ' ' };
                    session.print(&model, || {
                        format!("{mark} {:<13} {}: {}", model.choice.label(), model.name, model.state())
                    })?;
                }
            }
        }
        DONE
    }
}

fn model_choice(typed: PathBuf) -> ModelChoice {
    let is_named = |choice: &ModelChoice| typed.as_os_str().eq_ignore_ascii_case(choice.label());
    [ModelChoice::English, ModelChoice::Multilingual].into_iter().find(is_named).unwrap_or(ModelChoice::Folder(typed))
}

/// Makes sure that a model is there: this one, or the one that is chosen.
pub async fn fetch_model(session: &Session, choice: Option<ModelChoice>) -> Result<()> {
    let models = session.call(GetModels {}).await?;
    if choice.is_none() && models.is_ready() {
        return Ok(());
    }
    let is_wanted = |model: &&ModelInfo| choice.as_ref().map_or(model.chosen, |choice| *choice == model.choice);
    if let Some(ModelInfo { name, megabytes: Some(size), installed: false, .. }) = models.offered.iter().find(is_wanted)
    {
        terminal::tell(&format!(
            "Downloading {name} ({size} MB) from {}. No text leaves this computer.",
            models.source
        ));
    }
    session.call_with_progress("Megabytes", FetchModel { choice }).await
}

async fn list(session: &Session, query: String, limit: Option<usize>, answers: Option<PathBuf>) -> Result<()> {
    // A mistake should not cost a download first.
    Query::parse(&query)?;
    session.context.workspace()?;
    fetch_model(session, None).await?;
    let request = GetTopics { query, with_conversations: session.json };
    let report = session.call_with_progress("Reading questions", request).await?;
    export(session, report.topics.iter().map(|topic| topic.id).collect(), answers).await?;
    let limit = Some(limit.unwrap_or(if session.json { 0 } else { 25 })).filter(|&limit| limit > 0);
    if !session.json && !report.topics.is_empty() {
        let period = report.period.against(report.topics[0].previous.is_some());
        let headings = columns(["Topic", "Handoffs", "Change", "Asked", "Rate", "First reply", "Question"]);
        terminal::print_line(&format!("{period}\n{headings}"))?;
    }
    for topic in report.topics.iter().take(limit.unwrap_or(usize::MAX)) {
        session.print(topic, || row(topic))?;
    }
    if report.topics.is_empty() {
        terminal::tell("No saved conversation with a visitor's message matches.");
    } else if limit.is_some_and(|limit| limit < report.topics.len()) {
        terminal::tell(&format!("--limit 0 lists all {} topics.", report.topics.len()));
    }
    report.hints.iter().chain(&report.advice).for_each(|hint| terminal::tell(hint));
    if !report.coverage.is_complete() {
        terminal::tell(&report.coverage.sentence());
    }
    Ok(())
}

fn columns([id, handoffs, change, asked, rate, reply, question]: [&str; 7]) -> String {
    format!("{id:<12} {handoffs:>8} {change:>6} {asked:>6} {rate:>5} {reply:>12}  {question}")
}

fn row(topic: &TopicFigures) -> String {
    let figures = columns([
        &topic.id.to_string(),
        &count(topic.volume.handed_off),
        &topic.change().unwrap_or(NONE.into()),
        &count(topic.volume.asked),
        &topic.handoff_rate(),
        &topic.first_human_reply_seconds.map_or(NONE.into(), duration),
        &one_line(&topic.label, 64),
    ]);
    let answer = topic
        .answer
        .iter()
        .map(|answer| format!("\n{}", columns(["", "", "", "", "", "", &format!("↳ {}", one_line(answer, 62))])));
    figures + &answer.collect::<String>()
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n")
}

fn describe(detail: &TopicDetail) -> String {
    let mut lines = vec!["Asked as".to_owned()];
    lines.extend(detail.phrasings.iter().map(|phrasing| indented(&one_line(phrasing, 200))));
    lines.extend(detail.answers.iter().map(|answer| {
        format!(
            "\nAnswered {}, as in {}\n{}",
            counted(answer.times, "time"),
            answer.conversation,
            indented(&answer.text)
        )
    }));
    lines.join("\n")
}

async fn export(session: &Session, topics: Vec<TopicId>, path: Option<PathBuf>) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    let pairs = session.call(ExportAnswers { topics, path: path.clone() }).await?;
    terminal::tell(&format!("Wrote {} to {}.", counted(pairs, "answer"), path.display()));
    Ok(())
}
