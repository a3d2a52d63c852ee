//! Threads' questions as vectors.
