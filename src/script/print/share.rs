use super::*;
use crate::sim::share::{ShareCommand as C, ShareQuery as Q};

pub(super) fn command(command: &C) -> Words {
    match command {
        C::ShareGroup { name, settings } => line("share-group", &[name]).settings(settings),
        C::ShareConsumer { name, topic, group, settings } => {
            let words = line("share-consumer", &[name]).option("topic", Some(quote(topic)));
            words.option("group.id", Some(quote(group))).settings(settings)
        }
        C::ShareAcknowledge { consumer, how, values, next } => {
            let values = values.iter().map(|value| value.as_deref().map_or("null".into(), quote));
            line(how.verb(), &[consumer]).all(values).option("next", *next)
        }
    }
}

pub(super) fn query(query: &Q) -> Words {
    match query {
        Q::Partition { asks, group, at: place } => {
            let name = ["share-start", "share-state", "share-deliveries", "share-locks"][*asks as usize];
            line(name, &[group]).then(at(place))
        }
        Q::DeliveryCount { consumer } => line("delivery-count", &[consumer]),
    }
}
