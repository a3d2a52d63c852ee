//! A local AssistLoop.
