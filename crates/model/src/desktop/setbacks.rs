//! Telling a person who is not looking at the window that silence is no longer good news.
//!
//! Invariant: each setback is told once, and holds nothing that a visitor wrote.

use std::time::Duration;

use super::{Announcement, ShowThread};
use crate::{DeskStatus, ErrorKind, Time, Trouble, WorkspaceName};

/// An outage shorter than this loses nothing: what it hid is alerted when it ends.
const LASTING: Duration = Duration::from_secs(60);

/// What has been told of one workspace.
#[derive(Debug, Default)]
pub struct Setbacks {
    behind: bool,
    paused: bool,
    /// `None` until the first look: what was stuck before a start is no news.
    stuck: Option<u32>,
}

impl Setbacks {
    /// What is new in this status.
    pub fn news(&mut self, workspace: &WorkspaceName, status: &DeskStatus, now: Time) -> Vec<Announcement> {
        let is_news = |told: &mut bool, trouble: &Option<Trouble>| {
            *told &= trouble.is_some();
            // One whose retry is past was left by an earlier run, or is being tried again right now.
            let stands = |trouble: &&Trouble| {
                trouble.retry_at > now
                    && (trouble.cause.kind != ErrorKind::Unavailable || now.since(trouble.since) >= LASTING)
            };
            trouble
                .as_ref()
                .filter(stands)
                .filter(|_| !std::mem::replace(told, true))
                .map(|trouble| trouble.cause.message.clone())
        };
        let stuck = status.outbox.stuck();
        let more_stuck = self.stuck.replace(stuck).is_some_and(|before| stuck > before);
        let news = [
            ("Handoffs are not being watched", is_news(&mut self.behind, &status.sync.behind)),
            ("Replies are not being sent", is_news(&mut self.paused, &status.sync.writes_paused)),
            ("The outbox needs you", more_stuck.then(|| "Something that you sent may not have arrived.".into())),
        ];
        let announce = |(title, body): (&str, Option<String>)| {
            let leads_to = ShowThread { workspace: workspace.clone(), thread: None };
            Some(Announcement { title: format!("{title} · {workspace}"), body: body?, leads_to })
        };
        news.into_iter().filter_map(announce).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    fn count(setbacks: &mut Setbacks, second: i64, kind: Option<ErrorKind>, held: u32) -> usize {
        let (since, mut status) = (Time::default(), DeskStatus::default());
        let now = since.plus_seconds(second);
        let trouble =
            |kind| Trouble { since, cause: Error::new(kind, "No."), offline: false, retry_at: now.plus_seconds(4) };
        (status.sync.behind, status.outbox.held) = (kind.map(trouble), held);
        setbacks.news(&WorkspaceName::sandbox(), &status, now).len()
    }

    #[test]
    fn a_refused_key_is_told_at_once_an_outage_once_it_lasts_and_neither_twice() {
        let (mut setbacks, key, outage) = (Setbacks::default(), Some(ErrorKind::Key), Some(ErrorKind::Unavailable));
        let steps = [(1, key), (2, key), (3, None), (4, outage), (59, outage), (60, outage), (90, outage)];
        assert_eq!(steps.map(|(second, kind)| count(&mut setbacks, second, kind, 0)), [1, 0, 0, 0, 0, 1, 0]);
    }

    #[test]
    fn a_write_is_told_when_it_gets_stuck_and_not_again_at_a_start() {
        let mut setbacks = Setbacks::default();
        assert_eq!([2, 3, 3, 1, 2].map(|held| count(&mut setbacks, 0, None, held)), [0, 1, 0, 0, 1]);
    }
}
