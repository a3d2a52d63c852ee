//! A memo for parts that come and go all day, such as rows and messages.

use leptos::{
    prelude::*,
    reactive::graph::{Subscriber, ToAnySubscriber},
};

/// Like `Memo::new`, but it unsubscribes as it is unmounted.
///
/// Leptos leaves a dead subscriber on the list of every signal that it read, for as long as that signal lives. So such
/// parts read the screen's signals through one of these, or each would cost memory and time for good.
pub fn passing_memo<T: PartialEq + Send + Sync + 'static>(
    compute: impl Fn(Option<&T>) -> T + Send + Sync + 'static,
) -> Memo<T> {
    let memo = ArcMemo::new(compute);
    let subscriber = memo.to_any_subscriber();
    on_cleanup(move || subscriber.clear_sources(&subscriber));
    memo.into()
}
