//! The AI agent: after a delay it answers from the answer book, asks for an action, or hands off.
//!
//! Invariant: a thread's steps are taken in order, and none once the thread is closed, deleted or with a human.

use std::collections::btree_map::Entry;
use std::time::Duration;

use serde_json::Value;
use uuid::Uuid;

use crate::db::Slice;
use crate::state::State;
use crate::{Action, Mode, NewMessage, Result, Role, Status, Thread};

/// One thing that the agent does after one delay.
#[derive(Default)]
pub(crate) struct Step {
    message: Option<NewMessage>,
    hand_off: bool,
}

impl State {
    pub fn ai_answers_in(&self, thread: &Thread) -> bool {
        thread.status == Status::Open && thread.mode == Mode::Ai && !self.settings.human_only
    }

    pub fn greeting(&mut self) -> NewMessage {
        NewMessage::new(Role::Assistant, &self.answers.current().greeting)
    }

    pub fn answer(&mut self, thread: Uuid, question: &str) -> Result<()> {
        let answers = self.answers.current();
        let steps = match answers.find(question) {
            Some(answer) => steps(&answer.say.0, answers.action_of(answer), answer.hand_off),
            None if self.last_said(thread)?.as_ref() == Some(&answers.unsure) => steps(&[&answers.stuck], None, true),
            None => steps(&[&answers.unsure], None, false),
        };
        self.plan(thread, steps);
        Ok(())
    }

    /// Goes on after an action's result, a list of objects whose fields fill the `{field}` gaps of its text.
    pub fn go_on_after(&mut self, thread: Uuid, action: &Action, result: &[Value]) {
        let given = result.iter().filter_map(Value::as_object).flatten();
        let given = given.map(|(name, value)| (name, value.as_str().map_or_else(|| value.to_string(), str::to_owned)));
        let gaps: Vec<_> = given.chain(action.fields.iter().map(|name| (name, "you".to_owned()))).collect();
        let fill = |text: &String| {
            gaps.iter().fold(text.clone(), |text, (name, value)| text.replace(&format!("{{{name}}}"), value))
        };
        let texts: Vec<_> = action.then.iter().map(fill).collect();
        self.plan(thread, steps(&texts, None, action.hand_off));
    }

    /// Takes up the turns whose tasks ended with an earlier server.
    pub fn resume_turns(&self) {
        self.turns.keys().for_each(|thread| self.work_on(*thread));
    }

    fn last_said(&self, thread: Uuid) -> Result<Option<String>> {
        let recent = Slice { skip: (self.db.count_messages(thread)? - 10).max(0), take: 10 };
        let last = self.db.messages(thread, recent)?.into_iter().rfind(|message| message.role != Role::Visitor);
        Ok(last.map(|message| message.content))
    }

    fn plan(&mut self, thread: Uuid, steps: Vec<Step>) {
        match self.turns.entry(thread) {
            Entry::Occupied(mut turn) => turn.get_mut().extend(steps),
            Entry::Vacant(turn) => {
                turn.insert(steps.into());
                self.work_on(thread);
            }
        }
    }

    fn work_on(&self, thread: Uuid) {
        let shared = self.shared.clone();
        let delay = Duration::from_millis(self.settings.reply_delay_ms.into());
        self.spawn(async move {
            loop {
                tokio::time::sleep(delay).await;
                if !shared.upgrade().is_some_and(|state| state.lock().take_step(thread)) {
                    break;
                }
            }
        });
    }

    /// True if more steps remain.
    fn take_step(&mut self, thread: Uuid) -> bool {
        let Some(mut steps) = self.turns.remove(&thread) else { return false };
        if let Some(Err(error)) = steps.pop_front().map(|step| self.perform(thread, step)) {
            tracing::warn!(%error, "the sandbox's agent could not answer");
        }
        let more = !steps.is_empty();
        if more {
            self.turns.insert(thread, steps);
        }
        more
    }

    fn perform(&mut self, thread: Uuid, step: Step) -> Result<()> {
        let Some(mut thread) = self.db.thread(thread)?.filter(|thread| self.ai_answers_in(thread)) else {
            return Ok(());
        };
        if let Some(message) = step.message {
            self.add_message(&mut thread, message)?;
        }
        self.change_thread(&mut thread, step.hand_off.then_some(Mode::Human), None)
    }
}

/// A step for each text. The last also carries the action and the handoff.
fn steps(texts: &[impl AsRef<str>], action: Option<Action>, hand_off: bool) -> Vec<Step> {
    let saying = |text: &str| Step { message: Some(NewMessage::new(Role::Assistant, text)), hand_off: false };
    let mut steps: Vec<_> = texts.iter().map(|text| saying(text.as_ref())).collect();
    let last = steps.pop().unwrap_or_default();
    steps.push(Step { message: last.message.map(|message| NewMessage { action, ..message }), hand_off });
    steps
}
