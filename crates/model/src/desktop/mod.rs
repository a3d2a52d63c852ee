//! The desktop around the window: preferences, notifications and dialogs.

mod notification;
mod preferences;
mod setbacks;
mod system;
mod unfinished;

pub use self::{notification::*, preferences::*, setbacks::*, system::*, unfinished::*};
