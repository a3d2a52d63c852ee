//! Measuring a reply for `means`, off the threads that keep the other visitors' time.

use std::sync::Arc;

use meaning::{Embedder, Likeness};
use model::qa::Closeness;

use super::halt::Halt;
use crate::scenario::Expectation;

pub(super) async fn measure(
    embedder: &Arc<Embedder>,
    expected: &Expectation,
    reply: String,
) -> Result<Vec<Closeness>, Halt> {
    let (embedder, sentences) = (embedder.clone(), Vec::from_iter(expected.meanings().cloned()));
    let closeness = move |sentence: String| {
        let Likeness { score, conflict } = embedder.likeness(&sentence, &reply)?;
        // What is shown is what is compared.
        Ok(Closeness { sentence, score: (score * 100.0).round() / 100.0, conflict })
    };
    let measuring =
        tokio::task::spawn_blocking(move || sentences.into_iter().map(closeness).collect::<meaning::Result<_>>());
    measuring
        .await
        .map_err(|error| Halt::Unmeasured(error.to_string()))?
        .map_err(|error| Halt::Unmeasured(error.to_string()))
}
