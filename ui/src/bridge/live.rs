//! An operation's answer, kept current.
//!
//! Invariant: the old answer stays until the new one is in, and an answer to an outdated request is never shown.

use leptos::prelude::*;
use model::{Changed, Error, Operation, Result, Topic};

use super::{
    ipc::{call_encoded, decode, encode, listen},
    reloader::Reloader,
};

pub struct Live<T: Send + Sync + 'static> {
    /// `None` until the first answer. An answer equal to the last one wakes nobody.
    pub value: Signal<Option<T>>,
    /// Why the latest read failed. `value` then keeps the last answer to the same request, if there was one.
    pub error: Signal<Option<Error>>,
    /// The request has changed, and `value` still answers the one before.
    pub loading: Signal<bool>,
    reloader: Reloader,
}

impl<T: Send + Sync> Clone for Live<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Live<T> {}

impl<T: Send + Sync> Live<T> {
    pub fn reload(self) {
        self.reloader.nudge();
    }
}

/// Asks `request()`, and again when a signal that it read or one of the `topics` changes.
pub fn live<O>(topics: &'static [Topic], request: impl Fn() -> O + Send + Sync + 'static) -> Live<O::Output>
where
    O: Operation<Output: Sync>,
{
    live_when(move |changed| topics.iter().any(|&topic| changed.touches(topic)), move || Some(request()))
}

/// Like [`live`], with your own test of which changes matter. With no request there is no value.
pub fn live_when<O>(
    matters: impl Fn(&Changed) -> bool + 'static,
    request: impl Fn() -> Option<O> + Send + Sync + 'static,
) -> Live<O::Output>
where
    O: Operation<Output: Sync>,
{
    let input = Memo::new(move |_| request().map(|operation| encode(&operation)));
    let value = RwSignal::new(None);
    let show = move |answer: Option<&[u8]>| answer.map(decode).transpose().map(|answer| value.set(answer));
    let (reloader, error, loading) = follow(
        O::NAME,
        input,
        Box::new(matters),
        Callback::new(move |answer: Option<Vec<u8>>| show(answer.as_deref())),
    );
    Live { value: value.into(), error: error.into(), loading: loading.into(), reloader }
}

/// The part that is the same for every operation, and so is compiled once.
fn follow(
    name: &'static str,
    input: Memo<Option<Result<String>>>,
    matters: Box<dyn Fn(&Changed) -> bool>,
    show: Callback<Option<Vec<u8>>, Result<()>>,
) -> (Reloader, RwSignal<Option<Error>>, Memo<bool>) {
    let (error, answered) = (RwSignal::new(None), RwSignal::new(None));
    let loading = Memo::new(move |_| answered.read().as_ref() != Some(&*input.read()));
    let shown = StoredValue::new(None);
    let reloader = Reloader::new(move |turn| {
        let asked = input.get();
        let asking = asked.clone().map(|input| input.map(|input| call_encoded(name, &input)));
        async move {
            let answer = match asking {
                Some(Ok(answer)) => answer.await.map(Some),
                Some(Err(error)) => Err(error),
                None => Ok(None),
            };
            if !turn.is_current() {
                return;
            }
            let (answer, mut failure) = match answer {
                Ok(answer) => (answer, None),
                Err(error) if loading.get_untracked() => (None, Some(error)),
                Err(error) => (shown.get_value(), Some(error)),
            };
            if shown.with_value(|shown| *shown != answer) {
                shown.set_value(answer.clone());
                failure = show.run(answer).err().or(failure);
            }
            super::set_if_changed(error, failure);
            super::set_if_changed(answered, Some(asked));
        }
    });
    Effect::new(move || {
        input.with(|_| ());
        reloader.restart();
    });
    listen(move |changed: Changed| {
        if matters(&changed) {
            reloader.nudge();
        }
    });
    (reloader, error, loading)
}
