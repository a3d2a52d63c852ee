//! Plays the rest of the world (visitors, colleagues, the dashboard, the network) with no HTTP and no budget.

use jiff::Timestamp;
use uuid::Uuid;

use crate::db::{Filter, Slice};
use crate::{Endpoint, Error, Fault, ListOrder, Message, Mode, NewMessage, NewThread, Result, Role, Sandbox, Scope};
use crate::{Settings, Status, Tally, Thread};

impl Sandbox {
    /// The server's time, with its skew.
    pub fn now(&self) -> Timestamp {
        self.state().now()
    }

    pub fn add_thread(&self, thread: NewThread) -> Result<Uuid> {
        self.state().in_transaction(|state| Ok(state.add_thread(thread)?.id))
    }

    /// Adds all of them or none.
    pub fn add_threads(&self, threads: impl IntoIterator<Item = NewThread>) -> Result<Vec<Uuid>> {
        // Collected first, since the caller's iterator may well use this sandbox.
        let threads: Vec<_> = threads.into_iter().collect();
        self.state().in_transaction(|state| threads.into_iter().map(|new| Ok(state.add_thread(new)?.id)).collect())
    }

    /// Stores a message without waking the agent. A human's message puts the thread in `human` mode.
    pub fn add_message(&self, thread: Uuid, role: Role, text: &str) -> Result<Uuid> {
        self.add_full_message(thread, NewMessage::new(role, text))
    }

    /// Like [`Sandbox::add_message`], with a chosen id, time or action.
    pub fn add_full_message(&self, thread: Uuid, message: NewMessage) -> Result<Uuid> {
        let mut state = self.state();
        let mut thread = state.thread(thread)?;
        Ok(state.add_message(&mut thread, message)?.id)
    }

    pub fn set_mode(&self, thread: Uuid, mode: Mode) -> Result<()> {
        self.change_thread(thread, Some(mode), None)
    }

    pub fn set_status(&self, thread: Uuid, status: Status) -> Result<()> {
        self.change_thread(thread, None, Some(status))
    }

    pub(crate) fn change_thread(&self, thread: Uuid, mode: Option<Mode>, status: Option<Status>) -> Result<()> {
        let mut state = self.state();
        let mut thread = state.thread(thread)?;
        state.change_thread(&mut thread, mode, status)
    }

    pub fn delete(&self, thread: Uuid) -> Result<()> {
        let state = self.state();
        state.db.delete_thread(state.thread(thread)?.id, state.now())
    }

    pub fn thread(&self, id: Uuid) -> Result<Thread> {
        self.state().thread(id)
    }

    /// Every thread that is not deleted, the newest first.
    pub fn threads(&self) -> Result<Vec<Thread>> {
        self.state().db.threads(&Filter::default(), ListOrder::CreatedAt, false, Slice::ALL)
    }

    /// True until the first thread is added.
    pub fn is_new(&self) -> Result<bool> {
        Ok(self.state().db.rows_written()? == 0)
    }

    /// A thread's messages in order, even if the thread is deleted.
    pub fn transcript(&self, thread: Uuid) -> Result<Vec<Message>> {
        self.state().db.messages(thread, Slice::ALL)
    }

    pub fn mint_key(&self, scopes: &[Scope]) -> Result<String> {
        let mut state = self.state();
        let random = state.new_id();
        let token = state.account.mint(random, scopes);
        state.save_account()?;
        Ok(token)
    }

    pub fn revoke_key(&self, token: &str) -> Result<()> {
        let mut state = self.state();
        let key = state.account.valid_key(token).ok_or_else(|| Error::Invalid("the sandbox has no such key".into()))?;
        state.account.keys[key].revoked = true;
        state.save_account()
    }

    pub fn settings(&self) -> Settings {
        self.state().settings.clone()
    }

    pub fn change_settings(&self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        let mut settings = self.settings();
        change(&mut settings);
        self.state().replace_settings(settings)
    }

    /// Replaces the agent's answers, and their file if there is one, with YAML like [`crate::DEFAULT_ANSWERS`].
    pub fn set_answers(&self, yaml: &str) -> Result<()> {
        self.state().answers.replace(yaml)
    }

    pub fn inject(&self, fault: Fault) {
        self.state().faults.push(fault);
    }

    /// The faults that can still strike.
    pub fn faults(&self) -> Vec<Fault> {
        self.state().faults.clone()
    }

    pub fn clear_faults(&self) {
        self.state().faults.clear();
    }

    /// Requests by endpoint and status. One counts once its fate is settled, which is before any delay of its answer.
    pub fn tallies(&self) -> Vec<Tally> {
        self.state().tallies.iter().map(|(&(endpoint, status), &count)| Tally { endpoint, status, count }).collect()
    }

    pub fn requests_to(&self, endpoint: Endpoint) -> u64 {
        self.tallies().iter().filter(|tally| tally.endpoint == endpoint).map(|tally| tally.count).sum()
    }

    pub fn answered_with(&self, status: u16) -> u64 {
        self.tallies().iter().filter(|tally| tally.status == Some(status)).map(|tally| tally.count).sum()
    }

    pub fn reset_tallies(&self) {
        self.state().tallies.clear();
    }
}
