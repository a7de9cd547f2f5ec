//! Random scripts. Most lines make sense in the opening world, and some are refused.

use proptest::prelude::*;
use proptest::sample::select;

/// Lines in which each `<a|b>` stands for a choice.
const OPENING: &[&str] = &[
    "topic t partitions=<1|2|3> <|segment.bytes=150|segment.ms=1m> <|retention.ms=1h|retention.bytes=200>",
    "topic k cleanup.policy=<compact|compact,delete> segment.bytes=160 min.cleanable.dirty.ratio=0.01 <|delete.retention.ms=0>",
    "producer p transactional.id=x <|transaction.timeout.ms=10s>",
    "producer q <transactional.id=y|transactional.id=x|enable.idempotence=false batch.size=100>",
    "consumer a topic=<t|t,k> group.id=g auto.offset.reset=<earliest|latest|none> <|enable.auto.commit=false> <|max.poll.records=2>",
    "consumer b topic=<t|k> group.id=<g|h> auto.offset.reset=earliest <|isolation.level=read_committed> <|max.poll.interval.ms=20s>",
    "queue Q <|maxdepth=3>",
    "queue R",
    "connection x",
    "connection y",
];

pub const WRITES: &[&str] = &[
    "produce t <A|B C|D E F|null> <|key=1|key=2> <|partition=0|partition=1> <|by=p|by=q> <|header.h=v>",
    "produce k <A|B C|null> key=<1|2|3> <|by=p>",
    "<begin|begin|commit|abort> <p|q>",
];

pub const READS: &[&str] = &[
    "poll <a|b>",
    "poll <a|b>",
    "process <a|b> <||1>",
    "commit <a|b> <||processed|t/0=1|t/0=99|k/0=9223372036854775807>",
    "seek <a|b> <t/0|t/1|k/0> <0|2|50|9223372036854775807|beginning|end>",
    "reset <g|h|new> <t|k> to=<1|earliest|latest>",
];

const OTHERS: &[&str] = &[
    "send-offsets <p|q> <a|b>",
    "<crash|close|restart|restart> <a|b|p|q|x|y>",
    "restart <a|b> <max.poll.records=1|auto.offset.reset=latest|session.timeout.ms=1s|transactional.id=z>",
    "wait <1ms|6s|46s|6m|2h|8d|999999999d>",
    "clean <t|k>",
    "delete-records <t/0|k/0|t/2> <1|3|-1>",
    "alter-topic <t|k> <cleanup.policy=compact|cleanup.policy=delete|retention.ms=0|segment.bytes=70|compression.type=lz4>",
    "alter-queue Q <get=disabled|get=enabled|maxdepth=0>",
    "put <Q|R> <A|B C> <|by=x|by=y>",
    "get <x|y> <Q|R> <||syncpoint=false>",
    "browse <x|y> <Q|R> <|first>",
    "<process|commit|rollback> <x|y>",
    "show <log t/0|lso k/0|position a t/0|lag g t/1|lost g|duplicated Q|assigned b|got x|depth R|error>",
    "expect <effects g|polled a|backout-count y|committed h k/0|start t/0|end t/0> = <none|1|A B>",
];

/// One of the lines that `template` stands for.
pub fn line(template: &'static str) -> BoxedStrategy<String> {
    let pieces: Vec<_> = template.split(['<', '>']).map(|piece| select(piece.split('|').collect::<Vec<_>>())).collect();
    pieces.prop_map(|pieces| pieces.concat()).boxed()
}

pub fn lines(templates: Vec<&'static str>, count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec(prop::strategy::Union::new(templates.into_iter().map(line)), count)
}

fn themed(opening: &[&'static str], own: &[&'static str]) -> BoxedStrategy<Vec<String>> {
    let opening: Vec<_> = opening.iter().chain(OPENING).copied().map(line).collect();
    let actions = lines([WRITES, WRITES, READS, READS, OTHERS, own, own, own].concat(), 0..90);
    (opening, actions).prop_map(|(opening, actions)| [opening, actions].concat()).boxed()
}

/// A plain script, or one of a theme. `THEME=N` keeps to the Nth.
pub fn script() -> impl Strategy<Value = Vec<String>> {
    let only = std::env::var("THEME").ok().and_then(|number| number.parse::<usize>().ok());
    let all = [(&[][..], &[][..])].into_iter().chain(super::templates::THEMES.iter().copied()).enumerate();
    let wanted = all.filter(|(number, _)| only.is_none_or(|only| only == *number));
    prop::strategy::Union::new(wanted.map(|(_, (opening, own))| themed(opening, own)))
}
