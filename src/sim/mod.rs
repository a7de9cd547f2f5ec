//! The world: logs, groups, transactions and queues on a virtual clock.
//!
//! [`World::apply`] is the only way to change it. Nothing here does I/O, reads a wall clock or holds prose.

mod amount;
pub mod apps;
mod capacity;
pub mod client;
pub mod cluster;
mod command;
mod event;
mod failure;
pub mod fingerprint;
pub mod forecast;
pub mod groups;
mod identity;
pub mod lag;
pub mod ledger;
pub mod log;
pub mod monitors;
pub mod offsets;
mod query;
pub mod queues;
pub mod reading;
mod refusal;
pub mod sending;
pub mod settings;
pub mod share;
pub mod shared_vec;
mod task;
pub mod timers;
mod trace;
pub mod txn;
mod underway;
mod units;
mod world;

pub use amount::{Amount, Total};
pub use command::*;
pub use event::*;
pub use failure::Failure;
use failure::failures;
pub use groups::Departure;
pub use identity::{EventSource, Identity};
pub use query::{Answer, Query};
pub use reading::{CommitHow, CommitWhat, Habits, Move, Passed};
pub use refusal::{Cause, Kind, Place, Refusal};
pub use sending::{Produce, Route};
pub use trace::Trace;
pub use underway::Underway;
pub use units::*;
pub use world::{Beat, World};
