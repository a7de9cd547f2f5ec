use super::*;
use crate::sim::Produce;
use crate::sim::sending::{SendingCommand as C, SendingQuery as Q};

pub(super) fn command(command: &C) -> Words {
    match command {
        C::Producer { name, settings } => line("producer", &[name]).settings(settings),
        C::Produce(Produce { topic, values, key, partition, by, headers }) => line("produce", &[topic])
            .all(values.iter().map(|value| value.as_deref().map_or("null".into(), quote)))
            .option("key", key.as_deref().map(quote))
            .option("partition", partition.map(|partition| partition.0))
            .option("by", by.as_deref().map(quote))
            .all(headers.iter().map(|(name, value)| format!("header.{}={}", quote(name), quote(value)))),
        C::Begin { producer } => line("begin", &[producer]),
        C::Abort { producer } => line("abort", &[producer]),
        C::SendOffsets { producer, consumer } => line("send-offsets", &[producer, consumer]),
    }
}

pub(super) fn query(query: &Q) -> Words {
    match *query {}
}
