//! The verbs and queries of `sim::kafka::offsets`.

use super::*;
use crate::script::quantity::read_duration;
use crate::sim::kafka::offsets::calendar::Timestamp;
use crate::sim::kafka::offsets::{OffsetsCommand as C, OffsetsQuery as Q, Reset, ResetTo};
use crate::sim::{Edge, Millis, Offset, Partition};

fn act(command: C) -> Statement {
    Do(Command::Offsets(command))
}

fn ask(query: Q) -> Statement {
    Show(Query::Offsets(query))
}

/// The words that `to=` takes, each with the number that stands for it.
const PLACES: [(&str, i64); 5] = [("earliest", -1), ("beginning", -1), ("latest", -2), ("end", -2), ("current", -3)];

static TO: Custom = Custom {
    usage: "N|earliest|latest|current",
    read: |text| match PLACES.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)) {
        Some((_, place)) => Some(*place),
        None => text.parse().ok().filter(|offset| *offset >= 0),
    },
    mistake: "mistake.reset-to",
    offers: "earliest latest current",
};

static SHIFT: Custom =
    Custom { usage: "N", read: |text| text.parse().ok(), mistake: "mistake.shift", offers: "-3 -2 -1 1 2 3" };

/// Any longer, and the moment would lie before 1970.
const LONGEST_AGO: i64 = 20_000 * Millis::DAY.0;

/// A duration as a script spells it, or as the tool does: `PT1H30M`, which without its P and T is the same.
fn read_ago(text: &str) -> Option<i64> {
    let text = text.to_ascii_uppercase();
    let plain = match text.strip_prefix('P').map(|iso| iso.split_once('T').unwrap_or((iso, ""))) {
        // An M before the T would be months, which have no fixed length.
        Some((days, time)) if !days.contains('M') && text.ends_with(['D', 'H', 'M', 'S']) => [days, time].concat(),
        _ => text,
    };
    read_duration(&plain).filter(|ago| (0..=LONGEST_AGO).contains(ago))
}

static AGO: Custom = Custom { usage: "DURATION", read: read_ago, mistake: "mistake.ago", offers: "1m 1h 1d" };

static DATETIME: Custom = Custom {
    usage: "DATETIME",
    read: |text| Some(Timestamp::read(text)?.0),
    mistake: "mistake.datetime",
    offers: "2026-01-01T00:00:00.000",
};

const RESET: &[Field] = &[
    word("group", Shape::Group),
    optional(TOPIC),
    option("partition", PARTITION_NUMBER),
    option("to", Shape::Custom(&TO)),
    option("shift-by", Shape::Custom(&SHIFT)),
    option("by-duration", Shape::Custom(&AGO)),
    option("to-datetime", Shape::Custom(&DATETIME)),
    Field { form: Form::Offsets, ..option("offsets", OFFSET) },
    option("dry-run", Shape::Choice(&["true", "false"])),
];

/// Every target that the line gives.
fn targets(a: &Arguments) -> Vec<ResetTo> {
    let given = (3..=6).filter(|field| a.first(*field).is_some()).map(|field| match (field, a.number(field)) {
        (3, -1) => ResetTo::Edge(Edge::Earliest),
        (3, -2) => ResetTo::Edge(Edge::Latest),
        (3, -3) => ResetTo::Current,
        (3, offset) => ResetTo::Offset(Offset(offset)),
        (4, shift) => ResetTo::ShiftBy(shift),
        (5, ago) => ResetTo::ByDuration(Millis(ago)),
        (_, time) => ResetTo::Datetime(Timestamp(time)),
    });
    given.chain((!a.offsets.is_empty()).then(|| ResetTo::FromFile(a.offsets.clone()))).collect()
}

fn check_reset(a: &Arguments) -> Option<&'static str> {
    let (has_topic, has_partition) = (a.first(1).is_some(), a.first(2).is_some());
    match targets(a)[..] {
        [] => Some("mistake.no-target"),
        [ResetTo::FromFile(_)] => (has_topic || has_partition).then_some("mistake.pairs-and-topic"),
        [_] => (has_partition && !has_topic).then_some("mistake.partition-of-what"),
        _ => Some("mistake.two-targets"),
    }
}

#[rustfmt::skip]
pub const VERBS: &[Verb] = &[
    verb("reset", RESET, |a| act(C::Reset(Reset {
        group: a.name(0), topic: a.text(1), partition: a.count(2).map(Partition), to: targets(a).remove(0),
        dry_run: a.text(8).as_deref() == Some("true"),
    }))).checked(check_reset),
    verb("roll-offsets", &[GROUP], |a| act(C::RollOffsets { group: a.name(0) })),
    verb("clean-offsets", &[GROUP], |a| act(C::CleanOffsets { group: a.name(0) })),
];

pub const QUERIES: &[Verb] = &[
    verb("committed", &[GROUP, AT], |a| ask(Q::Committed { group: a.name(0), at: a.at(1) })),
    verb("lag", &[GROUP, AT], |a| ask(Q::Lag { group: a.name(0), at: a.at(1) })),
    verb("new-offset", &[GROUP, AT], |a| ask(Q::NewOffset { group: a.name(0), at: a.at(1) })),
    verb("offsets-log", &[GROUP], |a| ask(Q::OffsetsLog { group: a.name(0) })),
    verb("offsets-partition", &[GROUP], |a| ask(Q::OffsetsPartition { group: a.name(0) })),
];
