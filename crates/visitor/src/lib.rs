//! A visitor's session, and scenarios on top of it.
