//! Commands, and the ways to run one: its shortcut, the palette, and the list of keys.

mod command;
mod shortcuts;
mod stroke;

pub use command::{Command, commands, commands_with};
pub use shortcuts::listen_for_shortcuts;
pub use stroke::{is_composing, key_label, stroke};
