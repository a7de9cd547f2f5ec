//! The world: logs, groups, transactions and queues on a virtual clock.
//!
//! [`World::apply`] is the only way to change it. Nothing here does I/O, reads a wall clock or holds prose.

pub mod client;
pub mod collections;
mod command;
mod event;
mod failure;
pub mod forecast;
pub mod group;
pub mod lag;
pub mod ledger;
pub mod log;
mod query;
pub mod queue;
mod refusal;
pub mod settings;
pub mod timers;
pub mod txn;
mod units;
mod world;

pub use command::*;
pub use event::*;
pub use failure::Failure;
pub use query::{Answer, Query};
pub use refusal::{Cause, Kind, Place, Refusal};
pub use units::*;
pub use world::{Trace, World};
