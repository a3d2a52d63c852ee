//! Simulated visitors: the shop's stories, played live. A human's lines are left for the user to write.
//!
//! Invariant: they come through the widget or by email, so they use no budget and no credit.

use std::time::Duration;

use tokio::time::sleep;
use uuid::Uuid;

use super::pick;
use super::stories::Line;
use crate::{Mode, NewMessage, Origin, Result, Role, Sandbox, Status};

const TICK: Duration = Duration::from_millis(100);
/// How many seconds a visitor waits for a human before leaving.
const PATIENCE: u32 = 1800;
const LAST_WORDS: [&str; 4] =
    ["Thank you, that helps.", "Great, thanks for sorting it out.", "Ok, thanks!", "Perfect."];

impl Sandbox {
    /// Starts chats at the rate of the setting `visitors_per_minute`, for ever. A server runs this by itself.
    pub async fn simulate_visitors(self) {
        // Starts full, so that switching visitors on shows one at once.
        let mut due = 1.0;
        loop {
            let rate = self.state().settings.visitors_per_minute;
            if rate == 0 {
                due = 1.0;
                sleep(10 * TICK).await;
                continue;
            }
            if due >= 1.0 {
                due -= 1.0;
                let sandbox = self.clone();
                tokio::spawn(async move {
                    if let Err(error) = sandbox.visit().await {
                        tracing::debug!(%error, "a simulated visitor left");
                    }
                });
            }
            due += f64::from(rate) * TICK.as_secs_f64() / 60.0;
            sleep(TICK).await;
        }
    }

    async fn visit(&self) -> Result<()> {
        let mut rng = self.state().rng.fork();
        let (id, lines) = {
            let mut state = self.state();
            let now = state.now();
            let (mut thread, lines) = state.begin_story(now, &mut rng)?;
            if thread.origin == Origin::PublicApi {
                thread.origin = Origin::Widget;
            }
            if state.settings.human_only {
                (thread.mode, thread.messages) = (Mode::Human, Vec::new());
            }
            (state.add_thread(thread)?.id, lines)
        };
        for (position, line) in lines.into_iter().enumerate() {
            let Line::Said(message) = line else {
                self.set_mode(id, Mode::Human)?;
                break;
            };
            if position > 0 {
                let typing =
                    if message.role == Role::Visitor { rng.u32(3000..9000) } else { self.settings().reply_delay_ms };
                sleep(Duration::from_millis(typing.into())).await;
                let thread = self.thread(id)?;
                if !self.state().ai_answers_in(&thread) {
                    break;
                }
            }
            self.add_full_message(id, message)?;
        }
        if self.gets_human_reply(id).await? {
            sleep(Duration::from_secs(rng.u64(3..9))).await;
            if self.thread(id)?.status == Status::Open {
                self.add_full_message(id, NewMessage::new(Role::Visitor, pick::<&str>(&LAST_WORDS, &mut rng)))?;
            }
        }
        Ok(())
    }

    async fn gets_human_reply(&self, id: Uuid) -> Result<bool> {
        for _ in 0..PATIENCE / 2 {
            let thread = self.thread(id)?;
            if thread.mode != Mode::Human || thread.status != Status::Open {
                break;
            }
            if self.transcript(id)?.iter().any(|message| message.role == Role::Human) {
                return Ok(true);
            }
            sleep(Duration::from_secs(2)).await;
        }
        Ok(false)
    }
}
