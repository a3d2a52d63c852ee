//! All that a sandbox knows, behind one lock, and the changes that the API, the agent and tests have in common.
//!
//! Invariant: the lock is never held across an `await`.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Weak;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use tokio::runtime::Handle;
use uuid::Uuid;

use crate::agent::Step;
use crate::answers::AnswerBook;
use crate::db::Db;
use crate::keys::Account;
use crate::limiter::Limiter;
use crate::thread::random_id;
use crate::{Clock, Endpoint, Error, Fault, Message, Mode, NewMessage, NewThread, Options, Result, Role, Settings};
use crate::{Status, Thread};

pub(crate) struct State {
    pub db: Db,
    pub account: Account,
    pub settings: Settings,
    pub answers: AnswerBook,
    pub faults: Vec<Fault>,
    pub limiter: Limiter,
    pub tallies: BTreeMap<(Endpoint, Option<u16>), u64>,
    /// What the agent has yet to do in each thread. A thread is here exactly while a task works through its steps.
    pub turns: BTreeMap<Uuid, VecDeque<Step>>,
    pub rng: fastrand::Rng,
    pub clock: Clock,
    /// The runtime of the server, while there is one.
    pub runtime: Option<Handle>,
    pub webhook_client: Option<reqwest::Client>,
    /// For tasks, which must not keep a dropped sandbox alive.
    pub shared: Weak<Mutex<State>>,
}

impl State {
    pub fn open(options: Options) -> Result<Self> {
        options.settings.check()?;
        let db = Db::open(options.file.as_deref())?;
        // A file opened again with the same seed must not mint the same ids again.
        let seed =
            options.seed.unwrap_or_else(|| fastrand::u64(..)) ^ db.rows_written()?.cast_unsigned().reverse_bits();
        let mut rng = fastrand::Rng::with_seed(seed);
        let random = || if options.seed.is_some() { random_id(&mut rng) } else { Uuid::new_v4() };
        let state = Self {
            account: db.document("account")?.unwrap_or_else(|| Account::new(random)),
            settings: db.document("settings")?.unwrap_or(options.settings),
            answers: AnswerBook::open(options.answers_file)?,
            db,
            faults: Vec::new(),
            limiter: Limiter::default(),
            tallies: BTreeMap::new(),
            turns: BTreeMap::new(),
            rng,
            clock: options.clock,
            runtime: None,
            webhook_client: None,
            shared: Weak::new(),
        };
        state.save_account()?;
        state.db.save_document("settings", &state.settings)?;
        Ok(state)
    }

    pub fn shared_as(self, shared: Weak<Mutex<Self>>) -> Self {
        Self { shared, ..self }
    }

    /// The server's own time: skewed, in whole seconds.
    pub fn now(&self) -> Timestamp {
        let now = (self.clock)() + SignedDuration::from_secs(self.settings.clock_skew_seconds.into());
        now - SignedDuration::from_nanos(now.subsec_nanosecond().into())
    }

    pub fn new_id(&mut self) -> Uuid {
        random_id(&mut self.rng)
    }

    /// Runs a task on the server's runtime, or else the caller's. With neither, there is nobody to notice it.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        if let Some(runtime) = self.runtime.clone().or_else(|| Handle::try_current().ok()) {
            runtime.spawn(task);
        }
    }

    pub fn save_account(&self) -> Result<()> {
        self.db.save_document("account", &self.account)
    }

    pub fn replace_settings(&mut self, settings: Settings) -> Result<()> {
        settings.check()?;
        self.db.save_document("settings", &settings)?;
        if settings.credit_cap != self.settings.credit_cap {
            self.account.credits_used = 0;
            self.save_account()?;
        }
        if settings.limits != self.settings.limits {
            self.limiter = Limiter::default();
        }
        self.settings = settings;
        Ok(())
    }

    /// Keeps all of what `change` writes, or none.
    pub fn in_transaction<T>(&mut self, change: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.db.begin()?;
        let outcome = change(self);
        let ended = self.db.end(outcome.is_ok());
        outcome.and_then(|value| ended.map(|()| value))
    }

    pub fn thread(&self, id: Uuid) -> Result<Thread> {
        self.db.thread(id)?.ok_or(Error::NoThread(id))
    }

    pub fn add_thread(&mut self, new: NewThread) -> Result<Thread> {
        let created_at = new.created_at.unwrap_or_else(|| self.now());
        let last_message_at = new.messages.iter().filter_map(|message| message.created_at).max();
        let mut thread = Thread {
            id: new.id.unwrap_or_else(|| self.new_id()),
            session_id: new.session_id.unwrap_or_else(|| self.new_id()),
            origin: new.origin,
            status: new.status,
            mode: new.mode,
            visitor: new.visitor,
            created_at,
            updated_at: new.updated_at.or(last_message_at).unwrap_or(created_at),
        };
        if thread.visitor.id.is_empty() {
            thread.visitor.id = self.new_id().to_string();
        }
        if !self.db.insert_thread(&thread)? {
            return Err(Error::Invalid(format!("the sandbox already has the conversation {}", thread.id)));
        }
        for message in new.messages {
            self.store_message(thread.id, message, created_at)?;
        }
        Ok(thread)
    }

    /// Adds a message as the service would: a human's message also puts the thread in `human` mode.
    pub fn add_message(&mut self, thread: &mut Thread, new: NewMessage) -> Result<Message> {
        let now = self.now();
        let message = self.store_message(thread.id, new, now)?;
        let takes_over = message.role == Role::Human && thread.mode != Mode::Human;
        if takes_over {
            thread.mode = Mode::Human;
        }
        if takes_over || self.settings.updated_at_moves {
            thread.updated_at = now;
            self.db.update_thread(thread)?;
        }
        self.announce_message(thread, &message);
        Ok(message)
    }

    /// Sets mode and status. `updated_at` moves only if one of them changes.
    pub fn change_thread(&mut self, thread: &mut Thread, mode: Option<Mode>, status: Option<Status>) -> Result<()> {
        let mode = mode.filter(|mode| *mode != thread.mode);
        let status = status.filter(|status| *status != thread.status);
        if mode.is_none() && status.is_none() {
            return Ok(());
        }
        let handed_off = mode == Some(Mode::Human);
        thread.mode = mode.unwrap_or_else(|| thread.mode.clone());
        thread.status = status.unwrap_or_else(|| thread.status.clone());
        thread.updated_at = self.now();
        self.db.update_thread(thread)?;
        if handed_off {
            self.announce_handoff(thread);
        }
        Ok(())
    }

    fn store_message(&mut self, thread: Uuid, new: NewMessage, default_time: Timestamp) -> Result<Message> {
        let message = Message {
            id: new.id.unwrap_or_else(|| self.new_id()),
            role: new.role,
            content: new.content,
            action: new.action,
            created_at: new.created_at.unwrap_or(default_time),
        };
        self.db.insert_message(thread, &message)?;
        Ok(message)
    }
}
