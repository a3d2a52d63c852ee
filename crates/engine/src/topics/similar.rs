//! How a human answered this question before.

use std::collections::HashSet;

use meaning::{SIMILAR, Vector, gist};
use model::{
    Error, Result,
    topics::{ListSimilar, Similar, readdressed},
};
use store::Db;

use super::{Model, answers::essence, models::explain, reading::question_in};
use crate::{Context, Handle};

const LISTED: usize = 3;
/// Beside a good match, a much weaker one mostly shares only a product's name.
const BEHIND_THE_BEST: f32 = 0.2;

impl Handle for ListSimilar {
    async fn handle(self, context: &Context) -> Result<Vec<Similar>> {
        let Some(model) = Model::installed(context.engine())? else { return Ok(Vec::new()) };
        context.read(move |db| similar(db, &model, &self)).await
    }
}

fn similar(db: &Db<'_>, model: &Model, &ListSimilar { id }: &ListSimilar) -> store::Result<Vec<Similar>> {
    let (thread, transcript) = db.summary(id)?.zip(db.transcript(id)?).ok_or_else(|| Error::unknown_thread(id))?;
    let Some(question) = question_in(&transcript, db.question(&model.key, id)?) else { return Ok(Vec::new()) };
    let vector = if question.vector.is_empty() {
        model.embedder()?.embed(&[gist(&question.text)]).map_err(explain)?.swap_remove(0)
    } else {
        Vector::from_bytes(question.vector)
    };
    let close = |other: &[u8]| Some(vector.similarity_to_bytes(other)).filter(|&score| score >= SIMILAR);
    let (mut listed, mut said) = (Vec::new(), HashSet::new());
    for (score, other) in db.score_answered(&model.key, close)?.into_iter().filter(|&(_, other)| other != id) {
        if listed.first().is_some_and(|best: &Similar| score < best.score - BEHIND_THE_BEST) {
            break;
        }
        let Some((earlier, asked)) = db.summary(other)?.zip(db.question(&model.key, other)?) else { continue };
        let (from, to) = (&earlier.conversation.chat_user, &thread.conversation.chat_user);
        let answer = readdressed(&asked.answer.unwrap_or_default(), from, to);
        if said.insert(essence(&answer)) {
            listed.push(Similar {
                id: other,
                created_at: earlier.conversation.created_at,
                question: asked.text,
                answer,
                score,
            });
        }
        if listed.len() == LISTED {
            break;
        }
    }
    Ok(listed)
}
