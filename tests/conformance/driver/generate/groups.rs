//! One group whose members differ in their assignors, protocols, subscriptions and instance ids.

use super::consumers::Consumer;
use super::{Draft, Move, Theme, producers};

const MOVES: &[(u32, Move)] = &[
    (22, |draft| draft.with_consumer("poll", "")),
    (4, Draft::poll_all),
    (4, Draft::process),
    (3, |draft| draft.with_consumer("commit", "")),
    (1, |draft| draft.with_consumer("commit", " processed")),
    (2, Draft::commit_any_offset),
    (2, Draft::seek),
    (1, Draft::reset),
    (4, Draft::stop_consumer),
    (7, restart),
    (2, add_member),
    (5, Draft::wait),
    (1, |draft| draft.settle_for("2m 5m 301s 345s 6m")),
    (2, |draft| draft.produce(None)),
    (3, produce_anywhere),
    (1, add_partitions),
];

const NAMES: [&str; 5] = ["c2", "c1", "c4", "c3", "c0"];
const MOST_PARTITIONS: u32 = 9;

const SETTINGS: &[(u32, &str, &str)] = &[
    (85, "auto.offset.reset", "earliest earliest earliest earliest earliest latest none"),
    (45, "enable.auto.commit", "false"),
    (30, "max.poll.records", "1 2 3"),
    (15, "auto.commit.interval.ms", "0 1 1s 20s"),
    (35, "max.poll.interval.ms", "5s 15s 30s 1m 10m"),
];

const EAGER: &str = "range roundrobin roundrobin,range range,roundrobin cooperative-sticky,range \
    org.apache.kafka.clients.consumer.RoundRobinAssignor,cooperative-sticky cooperative-sticky,roundrobin,range";

#[derive(Default)]
pub struct State {
    /// Each with its number of partitions.
    topics: Vec<(&'static str, u32)>,
    /// The chances, in percent, that a member has each trait.
    consumer_protocol: u32,
    cooperative: u32,
    is_static: u32,
    own_subscription: u32,
    /// The `group.remote.assignor` of those that name one. Kafka never settles a tie between two.
    remote_assignor: &'static str,
    /// The members whose settings suit both protocols, so that a restart can switch them.
    switchable: Vec<String>,
}

pub fn write(draft: &mut Draft) {
    draft.theme = Theme::Rebalances;
    draft.groups = State {
        consumer_protocol: draft.pick(&[0, 0, 50, 100, 100]),
        cooperative: draft.pick(&[20, 70, 100]),
        is_static: draft.pick(&[0, 0, 50, 100]),
        own_subscription: draft.pick(&[0, 70]),
        remote_assignor: draft.word("range uniform"),
        ..State::default()
    };
    for name in ["t", "s"].into_iter().take(draft.rng.usize(1..=2)) {
        draft.add_topic();
        let count = draft.lines.last().and_then(|line| line.split([' ', '=']).nth(3)?.parse().ok());
        draft.groups.topics.push((name, count.expect("the line starts `topic NAME partitions=N`")));
    }
    if draft.percent(50) {
        let count = draft.rng.u32(1..=7);
        draft.say(format!("topic u partitions={count}"));
        draft.groups.topics.push(("u", count));
    }
    (0..draft.rng.usize(2..=4)).for_each(|_| add_member(draft));
    let in_transactions = draft.percent(30);
    if in_transactions {
        draft.add_producer();
    }
    draft.play(&[(MOVES, 2), (producers::MOVES, u32::from(in_transactions))]);
}

impl Draft {
    fn settle_for(&mut self, durations: &str) {
        let duration = self.word(durations);
        self.say(format!("wait {duration}"));
    }
}

fn add_member(draft: &mut Draft) {
    let Some(name) = NAMES.get(draft.consumers.len()) else { return };
    let mut topics: Vec<_> = draft.groups.topics.iter().map(|(name, _)| *name).collect();
    if draft.percent(draft.groups.own_subscription) {
        draft.rng.shuffle(&mut topics);
        topics.truncate(draft.rng.usize(1..=topics.len()));
    }
    let protocol = protocol_settings(draft);
    if ["", " group.protocol=consumer"].contains(&&*protocol) {
        draft.groups.switchable.push(name.to_string());
    }
    let mut line = format!("consumer {name} topic={} group.id=g{protocol}", topics.join(","));
    line += &draft.settings(SETTINGS);
    if draft.percent(draft.groups.is_static) {
        // Now and then two processes share an id.
        let own = ["x", "a", "m", "b", "z"][draft.consumers.len()];
        line += &format!(" group.instance.id={}", if draft.percent(25) { "x" } else { own });
    }
    if draft.percent(5) {
        let mistake = draft.word(
            "session.timeout.ms=10s heartbeat.interval.ms=1s partition.assignment.strategy=range group.instance.id=a/b",
        );
        draft.say(format!("consumer {name}a topic=t group.id=g group.protocol=consumer {mistake}"));
        draft.say(format!("consumer {name}b topic=t group.id=g group.remote.assignor=range"));
    }
    draft.say(line);
    draft.consumers.push(Consumer { name: name.to_string(), topics, running: true });
}

fn protocol_settings(draft: &mut Draft) -> String {
    if draft.percent(draft.groups.consumer_protocol) {
        let assignor = draft.settings(&[(35, "group.remote.assignor", draft.groups.remote_assignor)]);
        return format!(" group.protocol=consumer{assignor}");
    }
    let strategy = match draft.percent(draft.groups.cooperative) {
        true => (100, "partition.assignment.strategy", "cooperative-sticky"),
        false => (70, "partition.assignment.strategy", EAGER),
    };
    draft.settings(&[strategy, (30, "session.timeout.ms", "6s 10s 20s 2m 10m")])
}

fn restart(draft: &mut Draft) {
    let Some(index) = draft.consumer(false) else { return };
    draft.consumers[index].running = true;
    let name = draft.consumers[index].name.clone();
    let mut changes = if draft.percent(15) { draft.settings(SETTINGS) } else { String::new() };
    if draft.groups.switchable.contains(&name) {
        changes += &draft.settings(&[(25, "group.protocol", "classic consumer")]);
    } else if draft.groups.consumer_protocol == 0 {
        changes += &draft.settings(&[(15, "partition.assignment.strategy", "cooperative-sticky roundrobin,range")]);
    }
    draft.say(format!("restart {name}{changes}"));
}

fn produce_anywhere(draft: &mut Draft) {
    let (name, count) = draft.pick(&draft.groups.topics.clone());
    let (value, partition) = (draft.value(), draft.rng.u32(..count));
    draft.say(format!("produce {name} {value} key=k partition={partition}"));
}

fn add_partitions(draft: &mut Draft) {
    let index = draft.rng.usize(..draft.groups.topics.len());
    let (name, count) = draft.groups.topics[index];
    if count < MOST_PARTITIONS {
        let count = count + draft.rng.u32(1..=2);
        draft.groups.topics[index].1 = count;
        draft.say(format!("add-partitions {name} {count}"));
    }
}
