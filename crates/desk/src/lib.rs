//! Staying in step with the server: planner, sync, outbox and attention.
