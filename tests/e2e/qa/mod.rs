//! The visitor preview, the QA screen and `loopdesk test`.

mod command;
mod preview;
mod screen;
