use super::*;
use crate::sim::Produce;
use crate::sim::sending::{SendingCommand as C, SendingQuery as Q, Stage};

pub(super) fn command(command: &C) -> Words {
    match command {
        C::Producer { name, settings } => line("producer", &[name]).settings(settings),
        C::Produce(produce) => records("produce", produce),
        C::Send(produce) => records("send", produce),
        C::Flush { producer } => line("flush", &[producer]),
        C::Resend { producer } => line("resend", &[producer]),
        C::LoseAck { producer, count } => line("lose-ack", &[producer]).all(count.map(|count| count.to_string())),
        C::Begin { producer } => line("begin", &[producer]),
        C::Abort { producer } => line("abort", &[producer]),
        C::SendOffsets { producer, consumer } => line("send-offsets", &[producer, consumer]),
    }
}

fn records(verb: &str, Produce { topic, values, key, partition, by, headers, .. }: &Produce) -> Words {
    line(verb, &[topic])
        .all(values.iter().map(|value| value.as_deref().map_or("null".into(), quote)))
        .option("key", key.as_deref().map(quote))
        .option("partition", partition.map(|partition| partition.0))
        .option("by", by.as_deref().map(quote))
        .headers(headers)
}

pub(super) fn query(query: &Q) -> Words {
    match query {
        Q::Sends { stage, of } => {
            let name = match stage {
                Stage::Buffered => "buffered",
                Stage::Unanswered => "unanswered",
                Stage::Acked => "acked",
                Stage::Failed => "failed",
                Stage::Dropped => "never-stored",
            };
            line(name, &[of])
        }
        Q::WrittenTwice { topic } => line("written-twice", &[topic]),
        Q::BatchBytes { at: place } => line("batch-bytes", &[]).then(at(place)),
        Q::Sequences { at: place } => line("sequences", &[]).then(at(place)),
    }
}
