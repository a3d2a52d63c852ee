//! The real desk against the real sandbox, in simulated time: HTTP in memory, SQLite in memory, a paused clock.

mod alerts;
mod odd;
mod office;
mod outbox;
mod random;
mod rig;
mod sync;
