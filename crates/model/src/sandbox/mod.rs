//! Controlling the sandbox.
