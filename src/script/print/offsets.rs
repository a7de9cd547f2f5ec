use super::*;
use crate::sim::offsets::{OffsetsCommand as C, OffsetsQuery as Q};

pub(super) fn command(command: &C) -> Words {
    match command {
        C::Reset { group, topic, to } => {
            line("reset", &[group, topic]).option("to", Some(target(*to, ["earliest", "latest"])))
        }
    }
}

pub(super) fn query(query: &Q) -> Words {
    match query {
        Q::Committed { group, at: place } => line("committed", &[group]).then(at(place)),
        Q::Lag { group, at: place } => line("lag", &[group]).then(at(place)),
    }
}
