//! Fernway Outfitters, an invented shop: three months of conversations, with the orders that they speak of.
//!
//! Invariant: no message is dated after now, and the only threads that need a human are the ones written to.

mod people;
mod stories;
mod visitors;

use fastrand::Rng;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use self::people::{Customer, new_order};
use self::stories::{BOOK, Line};
use crate::state::State;
use crate::{Mode, NewMessage, NewThread, Origin, Result, Role, Sandbox, Status};

const DAYS: i64 = 92;
/// Threads in an hour of a weekday, by the local hour, relative to the busiest.
const BUSYNESS: [u8; 24] = [6, 4, 3, 2, 2, 4, 10, 25, 55, 95, 100, 90, 80, 80, 75, 70, 65, 55, 50, 55, 50, 35, 20, 10];
const THREADS_IN_BUSIEST_HOUR: u32 = 3;

impl Sandbox {
    /// Adds the shop's history up to now, and a few threads that need a human.
    pub fn stock_shop(&self) -> Result<()> {
        self.state().in_transaction(|state| {
            let mut shop = Shop { rng: state.rng.fork(), now: state.now(), zone: TimeZone::system(), state };
            shop.add_history()?;
            shop.add_waiting()
        })
    }
}

struct Shop<'a> {
    state: &'a mut State,
    rng: Rng,
    now: Timestamp,
    zone: TimeZone,
}

impl Shop<'_> {
    fn add_history(&mut self) -> Result<()> {
        let slot = 3600 / i64::from(THREADS_IN_BUSIEST_HOUR);
        for ago in (1..=DAYS * 86_400 / slot).rev() {
            let start = self.now - SignedDuration::from_secs(ago * slot - self.rng.i64(0..slot));
            let local = self.zone.to_datetime(start);
            let weekday = [1.15, 1.0, 0.95, 0.95, 0.9, 0.6, 0.65][local.weekday().to_monday_zero_offset() as usize];
            let growth = 1.0 - 0.25 * (ago * slot) as f64 / (DAYS * 86_400) as f64;
            if self.rng.f64() * 100.0 < f64::from(BUSYNESS[local.hour() as usize]) * weekday * growth {
                self.add_past_thread(start)?;
            }
        }
        // The visitor of the example scenarios has orders too.
        for _ in 0..2 {
            let order = new_order(self.state.db.next_order_id()?, "jane@example.com".into(), self.now, &mut self.rng);
            self.state.db.save_order(&order)?;
        }
        Ok(())
    }

    fn add_past_thread(&mut self, start: Timestamp) -> Result<()> {
        let (mut thread, lines) = self.state.begin_story(start, &mut self.rng)?;
        let mut at = start;
        for line in lines {
            let Line::Said(message) = line else {
                thread.mode = Mode::Human;
                continue;
            };
            at += self.pause_before(&message, &thread);
            thread.messages.push(NewMessage { created_at: Some(at), ..message });
        }
        if at > self.now {
            return Ok(());
        }
        let idle_hours = self.now.duration_since(at).as_hours();
        let answered = thread.messages.last().is_some_and(|message| message.role == Role::Human);
        let stays_open = if thread.mode == Mode::Human { answered && idle_hours < 96 } else { idle_hours < 30 };
        // Only a visitor with no name is sure to have no other open public API thread.
        let may_clash = thread.origin == Origin::PublicApi && thread.visitor.name.is_some();
        thread.status = if stays_open && !may_clash { Status::Open } else { Status::Closed };
        self.state.add_thread(thread).map(drop)
    }

    fn pause_before(&mut self, message: &NewMessage, thread: &NewThread) -> SignedDuration {
        let first_reply = !thread.messages.iter().any(|earlier| earlier.role == Role::Human);
        let spoke = thread.messages.iter().any(|earlier| earlier.role == Role::Visitor);
        SignedDuration::from_secs(match message.role {
            Role::Assistant => self.rng.i64(1..5),
            // Mostly minutes, now and then the better part of an hour.
            Role::Human if first_reply => 45 + (self.rng.f64().powi(5) * 2700.0) as i64 + self.rng.i64(0..300),
            Role::Human => self.rng.i64(30..240),
            _ if thread.origin == Origin::Email && spoke => self.rng.i64(300..2400),
            _ => self.rng.i64(8..90),
        })
    }

    fn add_waiting(&mut self) -> Result<()> {
        const GAP: i64 = 40;
        for waiting in &BOOK.waiting {
            let name = waiting.name.as_deref();
            let order = self.state.db.next_order_id()?;
            let customer = Customer::new(name, &waiting.origin, name.is_some(), order, self.now, &mut self.rng);
            let mut at = self.now - SignedDuration::from_secs(waiting.minutes * 60 + GAP * waiting.lines.len() as i64);
            let mut thread =
                NewThread { mode: Mode::Human, ..self.state.thread_for(&customer, waiting.origin.clone(), at)? };
            for template in &waiting.lines {
                at += SignedDuration::from_secs(GAP);
                if let Line::Said(message) = stories::line(template, &customer, &mut self.rng) {
                    thread.messages.push(NewMessage { created_at: Some(at), ..message });
                }
            }
            self.state.add_thread(thread)?;
        }
        Ok(())
    }
}

impl State {
    /// Invents a customer and their story: the thread as it starts, and all that will be said in it.
    fn begin_story(&mut self, start: Timestamp, rng: &mut Rng) -> Result<(NewThread, Vec<Line>)> {
        let story = BOOK.story(rng);
        let origin = match rng.u8(..10) {
            0 => Origin::PublicApi,
            1 | 2 => Origin::Email,
            _ => Origin::Widget,
        };
        let known = origin == Origin::Email || rng.u8(..100) < 45;
        let customer = Customer::new(story.teller(rng), &origin, known, self.db.next_order_id()?, start, rng);
        Ok((self.thread_for(&customer, origin, start)?, story.tell(&customer, rng)))
    }

    /// Records the customer's order, and starts their thread: a chat with the greeting, an email with nothing.
    fn thread_for(&mut self, customer: &Customer, origin: Origin, start: Timestamp) -> Result<NewThread> {
        self.db.save_order(&customer.order)?;
        Ok(NewThread {
            messages: if origin == Origin::Email { Vec::new() } else { vec![self.greeting()] },
            origin,
            visitor: customer.visitor.clone(),
            created_at: Some(start),
            ..NewThread::default()
        })
    }
}

fn pick<'a, T>(choices: &'a [T], rng: &mut Rng) -> &'a T {
    &choices[rng.usize(..choices.len())]
}
