//! Apps over MCP: the two tools' vocabulary, the user's own apps, and the desk's uses of them.

mod form;
mod lookup;
mod registry;
mod servers;
mod template;
mod wire;

pub use self::{form::*, lookup::*, registry::*, servers::*, template::*, wire::*};
