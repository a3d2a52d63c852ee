//! The client against HTTP on loopback, and the budget against a model of the server's counting.

mod budget;
mod reference;
mod replies;
mod server;
