//! The whole job in the real window.

mod connect;
