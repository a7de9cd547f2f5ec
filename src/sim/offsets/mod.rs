//! Committed offsets, and the topic in which they are kept.

mod calls;
mod reset;
mod store;

pub use calls::{OffsetsCommand, OffsetsEvent, OffsetsQuery};
pub use store::{Commit, Store};

/// `__consumer_offsets`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OffsetsTopic {}
