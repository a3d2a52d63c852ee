//! Sessions and scenarios against the sandbox, in simulated time.

mod expectations;
mod files;
mod lab;
mod limits;
mod recording;
mod safety;
mod turns;
