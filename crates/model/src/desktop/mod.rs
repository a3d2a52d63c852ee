//! The desktop around the window: preferences, notifications, dialogs and links.

mod notification;
mod preferences;
mod system;

pub use self::{notification::*, preferences::*, system::*};
