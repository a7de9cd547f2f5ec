//! Producer transactions, under transaction protocol version 2.

mod coordinator;
mod markers;
mod producer;
mod requests;

pub use coordinator::Coordinator;
pub use producer::{Phase, Producer};
