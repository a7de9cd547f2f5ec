//! Producer transactions, under transaction protocol version 2.

mod coordinator;
mod producer;

pub use coordinator::Coordinator;
pub use producer::{Phase, Producer};
