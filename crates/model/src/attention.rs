//! Whether a thread needs a human, read from who wrote when.
//!
//! Invariant: only a thread's own fields and messages decide this, never its absence from a list.

use serde::{Deserialize, Serialize};

use crate::{Conversation, Mode, Role, Time};

/// A message without its text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Turn {
    pub position: u32,
    pub role: Role,
    pub at: Time,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WaitKind {
    Handoff,
    FollowUp,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wait {
    pub kind: WaitKind,
    /// The time of the message that began it.
    pub since: Time,
}

/// A thread's turns, oldest first.
#[derive(Debug, Clone, Copy)]
pub struct Turns<'a>(pub &'a [Turn]);

impl<'a> Turns<'a> {
    pub fn first(self, role: Role) -> Option<&'a Turn> {
        self.0.iter().find(|turn| turn.role == role)
    }

    pub fn last(self, role: Role) -> Option<&'a Turn> {
        self.0.iter().rfind(|turn| turn.role == role)
    }

    /// The turns at `position` and after.
    pub fn from(self, position: u32) -> Self {
        Self(&self.0[self.0.partition_point(|turn| turn.position < position)..])
    }

    fn before(self, position: u32) -> Self {
        Self(&self.0[..self.0.partition_point(|turn| turn.position < position)])
    }

    /// The turns after the last human reply.
    pub fn unanswered(self) -> Self {
        self.last(Role::Human).map_or(self, |reply| self.from(reply.position + 1))
    }

    /// Whether the AI answered a question asked in these turns, which shows that the thread was with it.
    pub fn ai_answered(self) -> bool {
        self.first(Role::Visitor).is_some_and(|asked| self.from(asked.position).first(Role::Assistant).is_some())
    }

    /// Where a handoff is taken to begin: at the AI's last answer, or with none at the visitor's first message.
    fn handoff(self) -> Option<&'a Turn> {
        self.last(Role::Assistant).or(self.first(Role::Visitor))
    }

    /// The thread's wait for a human, if it has one.
    ///
    /// `ai_seen` is how many messages it had when last seen in `ai` mode, and `dismissed` how many it had when a
    /// person said that it needed no reply.
    pub fn wait(self, conversation: &Conversation, ai_seen: Option<u32>, dismissed: Option<u32>) -> Option<Wait> {
        let last = self.0.last().filter(|_| conversation.is_with_human() && self.first(Role::Visitor).is_some())?;
        let reply = self.last(Role::Human);
        let replied_since_ai = reply.is_some_and(|reply| reply.position >= ai_seen.unwrap_or(0));
        if last.role == Role::Human && replied_since_ai {
            return None;
        }
        let unanswered = self.unanswered();
        let wait = |kind, turn: &Turn| Wait { kind, since: turn.at };
        if let Some(dismissed) = dismissed.filter(|&count| count >= ai_seen.unwrap_or(0)) {
            return unanswered.from(dismissed).first(Role::Visitor).map(|turn| wait(WaitKind::FollowUp, turn));
        }
        // A greeting before the visitor's first word hands nothing over.
        let asked = unanswered.first(Role::Visitor).map_or(unanswered, |turn| unanswered.from(turn.position));
        let follow_up = replied_since_ai && !unanswered.ai_answered();
        Some(wait(if follow_up { WaitKind::FollowUp } else { WaitKind::Handoff }, asked.handoff().unwrap_or(last)))
    }

    /// The positions of the turns after which a human took over from the AI.
    pub fn handoffs(self, mode: &Mode) -> Vec<u32> {
        let mut found = Vec::new();
        let mut last_answer = None;
        for turn in self.0 {
            match turn.role {
                Role::Assistant => last_answer = Some(turn.position),
                Role::Human => found.extend(last_answer.take()),
                _ => {}
            }
        }
        found.extend(last_answer.filter(|_| *mode == Mode::Human));
        found
    }

    /// When the first handoff is estimated to have begun, and when a human first replied. The same on every desk.
    pub fn first_handoff(self) -> (Option<Time>, Option<Time>) {
        let reply = self.first(Role::Human);
        let began = reply.map_or(self, |reply| self.before(reply.position)).handoff().or(self.first(Role::Visitor));
        (began.map(|turn| turn.at), reply.map(|turn| turn.at))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{WaitKind::*, *};

    fn turns(roles: &str) -> Vec<Turn> {
        let role = |letter| match letter {
            'v' => Role::Visitor,
            'a' => Role::Assistant,
            'h' => Role::Human,
            _ => Role::from("system"),
        };
        let turn = |(position, letter)| Turn { position, role: role(letter), at: Time::from_micros(position.into()) };
        (0..).zip(roles.chars()).map(turn).collect()
    }

    fn conversation(status: &str, mode: &str) -> Conversation {
        let id = "3f1a9c2e-8b4d-4e6a-9c1f-2a3b4c5d6e7f";
        let created_at = "2026-09-05T10:15:30Z";
        let fields =
            json!({"id": id, "origin": "widget", "status": status, "response_mode": mode, "created_at": created_at});
        serde_json::from_value(fields).unwrap()
    }

    /// A turn's time is its position.
    fn wait(roles: &str, ai_seen: Option<u32>, dismissed: Option<u32>) -> Option<(WaitKind, i64)> {
        Turns(&turns(roles))
            .wait(&conversation("open", "human"), ai_seen, dismissed)
            .map(|wait| (wait.kind, wait.since.micros()))
    }

    #[test]
    fn a_wait_begins_at_the_handoff_and_stays_there_while_the_visitor_writes() {
        assert_eq!(wait("ava", None, None), Some((Handoff, 2)));
        assert_eq!(wait("avavv", Some(1), None), Some((Handoff, 2)));
        assert_eq!(wait("avv", None, None), Some((Handoff, 1)));
        assert_eq!(wait("vv", None, None), Some((Handoff, 0)));
    }

    #[test]
    fn nobody_waits_without_a_visitor_message_or_outside_open_human_mode() {
        assert_eq!(wait("a", None, None), None);
        for (status, mode) in [("closed", "human"), ("open", "ai"), ("archived", "human")] {
            assert_eq!(Turns(&turns("ava")).wait(&conversation(status, mode), None, None), None);
        }
    }

    #[test]
    fn a_reply_ends_a_wait_and_the_next_question_is_a_follow_up() {
        assert_eq!(wait("avah", Some(2), None), None);
        assert_eq!(wait("avahvv", Some(2), None), Some((FollowUp, 4)));
    }

    #[test]
    fn a_reply_from_before_a_hand_back_answers_nothing() {
        assert_eq!(wait("avah", Some(4), None), Some((Handoff, 3)));
        assert_eq!(wait("avahv", Some(4), None), Some((Handoff, 4)));
        assert_eq!(wait("avahva", Some(2), None), Some((Handoff, 5)), "the hand-back fell between two polls");
    }

    #[test]
    fn no_reply_needed_holds_until_the_visitor_writes_or_the_ai_hands_off_again() {
        assert_eq!(wait("avahv", Some(2), Some(5)), None);
        assert_eq!(wait("avahvv", Some(2), Some(5)), Some((FollowUp, 5)));
        assert_eq!(wait("avahvva", Some(6), Some(5)), Some((Handoff, 6)));
    }

    #[test]
    fn handoffs_follow_the_last_answer_before_each_human_stretch() {
        assert_eq!(Turns(&turns("avavhhvava")).handoffs(&Mode::Human), [2, 9]);
        assert_eq!(Turns(&turns("avavhhvava")).handoffs(&Mode::Ai), [2]);
    }

    #[test]
    fn the_first_reply_is_timed_from_the_last_answer_before_it_or_else_the_first_question() {
        let times = |roles| Turns(&turns(roles)).first_handoff();
        let at = |position| Some(Time::from_micros(position));
        assert_eq!(times("vavavhah"), (at(3), at(5)));
        assert_eq!(times("vvh"), (at(0), at(2)));
        assert_eq!(times("vav"), (at(1), None));
    }
}
