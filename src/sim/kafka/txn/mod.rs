//! The transaction coordinator, under transaction protocol version 2.

mod coordinator;
mod markers;

pub use coordinator::{Coordinator, Registration, Transaction};
