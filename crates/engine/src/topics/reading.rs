//! Finding each thread's question and its vector.
//!
//! Invariant: the model runs outside any transaction, and in the background on one core, so nothing waits for it.

use std::time::Duration;

use meaning::{Speaker, exchange, gist};
use model::{
    ConversationId, Result, Role,
    topics::{QuestionsRead, ReadQuestions},
};
use store::{
    Store,
    search::Scope,
    topics::{Question, Transcript},
};

use super::{Model, models::explain};
use crate::{Context, Handle, Job, Workspace, blocking, search::calendar};

const CUSTOMERS: &str = "has:question -is:test";
/// Also the wait before the first look, which keeps it out of the window's start.
const LOOK_EVERY: Duration = Duration::from_secs(5);
const RETRY_AFTER: Duration = Duration::from_secs(300);
const BATCH: usize = 256;
const BACKGROUND_BATCH: usize = 64;
/// A long backlog is listed afresh after this many, so that new threads go before old ones.
const BACKGROUND_ROUND: usize = 2048;

impl Handle for ReadQuestions {
    async fn handle(self, context: &Context) -> Result<()> {
        let (store, model) = (context.workspace()?.store().clone(), Model::required(context.engine())?);
        let (scope, job) = (Scope::new(CUSTOMERS, calendar())?, context.job::<Self>());
        blocking(move || catch_up(&store, &model, [&scope].into_iter(), &job)).await
    }
}

/// Reads whatever is new in these scopes, on every core, for someone who is waiting.
pub(super) fn catch_up<'a>(
    store: &Store,
    model: &Model,
    scopes: impl Iterator<Item = &'a Scope>,
    job: &Job,
) -> Result<()> {
    let unread: Vec<_> = store.read(|db| scopes.map(|scope| db.unread_by(&model.key, scope)).collect())?;
    let (unread, mut done) = (unread.concat(), 0);
    for batch in unread.chunks(BATCH) {
        job.check()?;
        read_threads(store, model, batch)?;
        done += batch.len() as u64;
        job.progress(done, Some(unread.len() as u64));
    }
    Ok(())
}

/// Reads these threads and stores their questions. A question that has not changed keeps its vector.
fn read_threads(store: &Store, model: &Model, ids: &[ConversationId]) -> Result<()> {
    let mut found = store.read(|db| {
        let mut found = Vec::new();
        for &id in ids {
            let known = db.question(&model.key, id)?;
            found.extend(db.transcript(id)?.map(|transcript| (question_in(&transcript, known), transcript)));
        }
        Ok(found)
    })?;
    let questions = found.iter_mut().filter_map(|(question, _)| question.as_mut());
    let new: Vec<_> = questions.filter(|question| question.vector.is_empty()).collect();
    if !new.is_empty() {
        let gists: Vec<_> = new.iter().map(|question| gist(&question.text)).collect();
        let vectors = model.embedder()?.embed(&gists).map_err(explain)?;
        new.into_iter().zip(vectors).for_each(|(question, vector)| question.vector = vector.as_bytes().into());
    }
    Ok(store.write_cache(|tx| {
        found.iter().try_for_each(|(question, transcript)| tx.put_question(&model.key, transcript, question.as_ref()))
    })?)
}

/// Its vector is empty unless `known` is the same question.
pub(super) fn question_in(transcript: &Transcript, known: Option<Question>) -> Option<Question> {
    let speaker = |role: &Role| match role {
        Role::Visitor => Speaker::Visitor,
        Role::Human => Speaker::Human,
        Role::Assistant | Role::Other(_) => Speaker::Assistant,
    };
    let turns: Vec<_> = transcript.turns.iter().map(|(role, text)| (speaker(role), text.as_str())).collect();
    let found = exchange(&turns)?;
    let vector = known.filter(|known| known.text == found.question).map(|known| known.vector);
    Some(Question { text: found.question, vector: vector.unwrap_or_default(), answer: found.answer })
}

/// Keeps a workspace's questions read, the newest first, for as long as there is a model. It never returns.
pub(crate) async fn keep_reading(workspace: &Workspace) {
    while let Err(error) = follow(workspace).await {
        tracing::warn!(%error, "cannot read questions");
        tokio::time::sleep(RETRY_AFTER).await;
    }
}

async fn follow(workspace: &Workspace) -> Result<()> {
    let (mut changes, mut caught_up_with) = (workspace.follow()?, None);
    loop {
        tokio::time::sleep(LOOK_EVERY).await;
        let Some(model) = Model::installed(workspace.engine())? else { continue };
        let changed = changes.look()?.unwrap_or_default();
        let mut unread = changed.threads;
        if changed.everything || caught_up_with.as_ref() != Some(&model.key) {
            let (key, scope) = (model.key.clone(), Scope::new(CUSTOMERS, calendar())?);
            unread = workspace.read(move |db| db.unread_by(&key, &scope)).await?;
        }
        caught_up_with = (unread.len() <= BACKGROUND_ROUND).then(|| model.key.clone());
        unread.truncate(BACKGROUND_ROUND);
        for batch in unread.chunks(BACKGROUND_BATCH) {
            let (store, model, batch) = (workspace.store().clone(), model.clone(), batch.to_vec());
            blocking(move || meaning::on_one_core(|| read_threads(&store, &model, &batch)).map_err(explain)?).await?;
        }
        if !unread.is_empty() {
            workspace.emit(&QuestionsRead {});
        }
    }
}
