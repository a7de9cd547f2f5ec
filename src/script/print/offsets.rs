use super::*;
use crate::sim::offsets::{OffsetsCommand as C, OffsetsQuery as Q, Reset, ResetTo};

pub(super) fn command(command: &C) -> Words {
    match command {
        C::Reset(options) => reset(options),
        C::RollOffsets { group } => line("roll-offsets", &[group]),
        C::CleanOffsets { group } => line("clean-offsets", &[group]),
    }
}

fn reset(Reset { group, topic, to, partition, dry_run }: &Reset) -> Words {
    let words = line("reset", &[group]).all(topic.as_deref().map(quote));
    let words = words.option("partition", partition.map(|partition| partition.0));
    let words = match to {
        ResetTo::Edge(edge) => words.option("to", Some(target(Target::Edge(*edge), ["earliest", "latest"]))),
        ResetTo::Offset(offset) => words.option("to", Some(offset)),
        ResetTo::Current => words.option("to", Some("current")),
        ResetTo::ShiftBy(shift) => words.option("shift-by", Some(shift)),
        ResetTo::ByDuration(ago) => words.option("by-duration", Some(spell_duration(*ago))),
        ResetTo::Datetime(time) => words.option("to-datetime", Some(time.spell())),
        ResetTo::FromFile(offsets) => {
            words.all(offsets.iter().map(|(place, offset)| format!("{}={offset}", at(place))))
        }
    };
    words.option("dry-run", dry_run.then_some(true))
}

pub(super) fn query(query: &Q) -> Words {
    match query {
        Q::Committed { group, at: place } => line("committed", &[group]).then(at(place)),
        Q::Lag { group, at: place } => line("lag", &[group]).then(at(place)),
        Q::NewOffset { group, at: place } => line("new-offset", &[group]).then(at(place)),
        Q::OffsetsLog { group } => line("offsets-log", &[group]),
        Q::OffsetsPartition { group } => line("offsets-partition", &[group]),
    }
}
