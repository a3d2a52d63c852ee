//! A thread's transcript.
