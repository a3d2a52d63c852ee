//! Preferences of the window and the desktop around it.
