use super::*;
use crate::sim::cluster::{ClusterCommand as C, ClusterQuery as Q};

pub(super) fn command(command: &C) -> Words {
    match command {
        C::Topic { name, partitions, settings } => {
            line("topic", &[name]).option("partitions", (*partitions != 1).then_some(partitions)).settings(settings)
        }
        C::AlterTopic { topic, settings } => line("alter-topic", &[topic]).settings(settings),
        C::DeleteRecords { at: place, before } => line("delete-records", &[]).then(at(place)).then(before),
        C::Clean { topic } => line("clean", &[topic]),
    }
}

pub(super) fn query(query: &Q) -> Words {
    match query {
        Q::Log { at: place } => line("log", &[]).then(at(place)),
        Q::Start { at: place } => line("start", &[]).then(at(place)),
        Q::End { at: place } => line("end", &[]).then(at(place)),
        Q::Lso { at: place } => line("lso", &[]).then(at(place)),
    }
}
