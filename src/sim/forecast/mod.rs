//! What a crash right now would repeat or lose: found by crashing a copy of the world, letting it
//! recover through the ordinary commands, and reading the copy's ledger.

mod downstream;
mod groups;
mod harm;
mod queues;
mod readers;
mod recovery;
mod restarts;
mod sends;
mod services;
mod share;
mod waits;
pub use queues::lost_with_manager;
pub use readers::forecast;
pub use readers::readers_of;
pub use sends::forecast_sends;
pub use services::baseline;
pub use services::forecast_service;

pub use harm::Harm;
pub use readers::{Cost, Forecast};
pub use recovery::Unfinished;
pub use services::{Baseline, Finding, ServiceForecast, When};

use super::clients::producer::Phase;
use super::clients::{Client, Role};
use super::{Name, World};

/// The producers played by hand whose transactions hold something, and may still commit or abort.
fn undecided_producers(world: &World) -> Vec<Name> {
    let is_undecided = |client: &&Client| {
        let Role::Producer(producer) = &client.role else { return false };
        let holds_something = producer.accumulator.pending().next().is_some()
            || world.messaging.kafka.open_transactions().any(|open| open.producer == client.name);
        producer.phase == Phase::InTransaction && producer.ending.is_none() && holds_something
    };
    let by_hand =
        world.clients().iter().filter(|client| client.is_running() && world.apps.owner_of(&client.name).is_none());
    by_hand.filter(is_undecided).map(|client| client.name.clone()).collect()
}

/// Takes out of `one` and `other` what they both have, and gives that.
fn take_common<T: PartialEq>(one: &mut Vec<T>, other: &mut Vec<T>) -> Vec<T> {
    let is_shared = |item: &mut T| other.iter().position(|its| its == item).map(|place| other.remove(place)).is_some();
    one.extract_if(.., is_shared).collect()
}
