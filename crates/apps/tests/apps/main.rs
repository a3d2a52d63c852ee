//! The server and the client together, with apps on loopback.

mod calls;
mod client;
mod contracts;
mod documents;
mod support;
