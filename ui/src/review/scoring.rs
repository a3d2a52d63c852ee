//! The review being made of the open thread.
//!
//! Invariant: ratings not yet saved stay with their thread, through a move, a failed save or a restart.

use std::collections::HashMap;

use leptos::prelude::*;
use model::{
    ConversationId, Error, Topic,
    review::{
        DeleteReview, GetReviewer, GetScorecards, LocalWork, Rating, Review, SaveReview, Scorecard, Scorecards, Subject,
    },
};
use serde::{Deserialize, Serialize};

use super::list::List;
use crate::{
    bridge::{Live, Task, call, live},
    thread::ThreadFeed,
    unfinished::kept_on_disk,
};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct UnsavedReviews {
    /// The name of the scorecard last chosen.
    card: String,
    drafts: HashMap<ConversationId, ReviewDraft>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct ReviewDraft {
    subject: Option<Subject>,
    /// By criterion's name, so that they outlast an edit of the scorecard.
    ratings: HashMap<String, Rating>,
}

#[derive(Clone, Copy)]
pub struct Scoring {
    list: List,
    unsaved: RwSignal<UnsavedReviews>,
    pub cards: Memo<Scorecards>,
    /// That of this reviewer's saved review, if there is one.
    pub card: Memo<Scorecard>,
    pub subject: Memo<Subject>,
    pub reviews: Memo<Vec<Review>>,
    pub mine: Memo<Option<Review>>,
    pub ratings: Memo<Vec<Option<Rating>>>,
    /// The criterion that the next key rates.
    pub current: RwSignal<usize>,
    task: Task,
    keeping: Task,
}

impl Scoring {
    pub fn new(list: List, feed: ThreadFeed, work: Live<LocalWork>) -> Self {
        let keeping = Task::new();
        let unsaved = kept_on_disk::<UnsavedReviews>("reviews", keeping);
        let (stored, reviewer) = (live(&[Topic::Settings], || GetScorecards), live(&[], || GetReviewer));
        let cards = Memo::new(move |_| stored.value.get().unwrap_or_default());
        let draft = Memo::new(move |_| {
            list.selected.get().and_then(|id| unsaved.read().drafts.get(&id).cloned()).unwrap_or_default()
        });
        let reviews = Memo::new(move |_| work.value.get().filter(|_| !work.loading.get()).unwrap_or_default().reviews);
        let own = move || {
            let me = reviewer.value.read().as_ref().map(|me| me.id);
            reviews.get().into_iter().rev().filter(move |review| Some(review.reviewer.id) == me)
        };
        let subject = Memo::new(move |_| {
            let likely = || {
                Subject::likely(
                    feed.thread.read().iter().flat_map(|thread| &thread.messages).map(|row| &row.message.role),
                )
            };
            draft.read().subject.or_else(|| Some(own().next()?.subject)).unwrap_or_else(likely)
        });
        let mine = Memo::new(move |_| own().find(|review| review.subject == subject.get()));
        let card = Memo::new(move |_| {
            let Scorecards(mut all) = cards.get();
            let chosen = all.iter().position(|card| card.name == unsaved.read().card).unwrap_or(0);
            mine.get().map_or_else(|| all.swap_remove(chosen), |review| review.scorecard)
        });
        let ratings = Memo::new(move |_| {
            let saved = |index: usize| mine.read().as_ref()?.ratings.get(index).copied();
            let criteria = card.get().criteria.into_iter().enumerate();
            criteria
                .map(|(index, criterion)| draft.read().ratings.get(&criterion.name).copied().or_else(|| saved(index)))
                .collect()
        });
        let (current, task) = (RwSignal::new(0), Task::new());
        Effect::new(move || {
            if draft.read().ratings.is_empty() {
                task.error.set(None);
            }
        });
        Effect::new(move || {
            list.selected.track();
            card.track();
            current.set(0);
        });
        Self { list, unsaved, cards, card, subject, reviews, mine, ratings, current, task, keeping }
    }

    pub fn error(self) -> Option<Error> {
        self.task.error.get().or(self.keeping.error.get())
    }

    fn edit(self, change: impl FnOnce(&mut ReviewDraft)) {
        let Some(id) = self.list.selected.get_untracked() else { return };
        self.unsaved.update(|unsaved| change(unsaved.drafts.entry(id).or_default()));
        self.task.error.set(None);
    }

    pub fn choose_card(self, name: String) {
        self.unsaved.update(|unsaved| unsaved.card = name);
    }

    pub fn choose_subject(self, subject: Subject) {
        self.edit(|draft| draft.subject = Some(subject));
    }

    pub fn rate(self, index: usize, rating: Rating) {
        let Some(criterion) = self.card.get_untracked().criteria.into_iter().nth(index) else { return };
        self.edit(|draft| _ = draft.ratings.insert(criterion.name, rating));
        self.current.set(index);
        self.step(1);
    }

    pub fn step(self, by: isize) {
        let last = self.card.read_untracked().criteria.len().saturating_sub(1);
        self.current.update(|current| *current = current.saturating_add_signed(by).min(last));
    }

    /// The last criterion rated less than met, which a comment is most likely about.
    pub fn last_shortfall(self) -> Option<String> {
        let index = self.ratings.read().iter().rposition(|rating| rating.is_some_and(Rating::falls_short))?;
        Some(self.card.read().criteria.get(index)?.name.clone())
    }

    /// Moves on at once, so that the next keys rate the next thread, and comes back if the save fails.
    pub fn save_and_next(self) {
        let Some(id) = self.list.selected.get() else { return };
        let (scorecard, ratings) = (self.card.get(), self.ratings.get());
        if let Some(index) = ratings.iter().position(Option::is_none) {
            self.current.set(index);
            let name = &scorecard.criteria[index].name;
            return self.task.error.set(Some(Error::invalid(format!("Rate “{name}” first, or mark it N/A."))));
        }
        let saving = call(SaveReview {
            id,
            subject: self.subject.get(),
            scorecard,
            ratings: ratings.into_iter().flatten().collect(),
        });
        self.list.advance();
        let outcome = async move { Ok(saving.await) };
        self.task.spawn(outcome, move |outcome| match outcome {
            Ok(_) => _ = self.unsaved.write().drafts.remove(&id),
            Err(error) => {
                self.list.select(Some(id));
                self.task.error.set(Some(error));
            }
        });
    }

    pub fn remove(self) {
        let Some(id) = self.list.selected.get_untracked() else { return };
        self.task.run(DeleteReview { id, subject: self.subject.get_untracked() }, move |()| {
            _ = self.unsaved.write().drafts.remove(&id)
        });
    }
}
