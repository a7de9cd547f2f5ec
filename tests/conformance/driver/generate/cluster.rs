//! Replicated topics on brokers that fail, with producers and consumers that keep going.

use super::{Draft, Move};

/// Stopping and starting real brokers takes most of a script's time.
const MOST_OUTAGES: u32 = 5;
const UNCLEAN: &str = "unclean.leader.election.enable";

const MOVES: &[(u32, Move)] = &[
    (14, Draft::produce_replicated),
    (6, Draft::read_replicated),
    (2, Draft::move_reader),
    (4, Draft::break_broker),
    (5, Draft::mend_broker),
    (4, Draft::stall_broker),
    (6, Draft::wait_for_cluster),
    (2, Draft::elect),
    (2, Draft::administer),
];

#[derive(Default)]
pub struct State {
    brokers: Vec<Broker>,
    outages: u32,
    now: u64,
    /// Of the topics `t` and `s`. The first is read with every reset policy, and so keeps to one partition.
    partitions: Vec<u32>,
    consumers: Vec<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Broker {
    Running,
    Stalled,
    /// It cannot come back before this time.
    Down(u64),
    /// It will be back at this time.
    Starting(u64),
}

pub fn write(draft: &mut Draft) {
    draft.open_cluster();
    draft.play(&[(MOVES, 1)]);
}

impl Draft {
    fn open_cluster(&mut self) {
        let count = self.pick(&[1, 2, 2, 2, 3, 3, 3, 3, 4, 5]);
        self.cluster.brokers = vec![Broker::Running; count];
        self.say(format!("brokers {count}"));
        for name in &["t", "s"][..self.pick(&[1, 1, 2])] {
            let partitions = if *name == "t" { 1 } else { self.pick(&[1, 2, 3]) };
            let replicas = if self.percent(75) { count.min(3) } else { self.rng.usize(1..=count) };
            let settings = self.settings(&[(50, "min.insync.replicas", "2 2 2 3"), (40, UNCLEAN, "true")]);
            self.say(format!("topic {name} partitions={partitions} replication.factor={replicas}{settings}"));
            self.cluster.partitions.push(partitions);
        }
        self.say("producer one acks=1");
        let settings = self.settings(&[
            (30, "acks", "0 all"),
            (30, "enable.idempotence", "false"),
            (70, "delivery.timeout.ms", "35s 40s"),
            (25, "retries", "1 3"),
        ]);
        self.say(format!("producer two{settings}"));
        for name in &["c", "d"][..self.pick(&[1, 2])] {
            let reads_both = self.cluster.partitions.len() > 1 && self.percent(60);
            let topics = if reads_both { "t,s" } else { "t" };
            let reset = self.word(if reads_both { "earliest latest" } else { "earliest earliest latest none" });
            let settings = format!("auto.offset.reset={reset} enable.auto.commit=false max.poll.interval.ms=1d");
            self.say(format!("consumer {name} topic={topics} group.id=g{name} {settings}"));
            self.say(format!("poll {name}"));
            if reset == "none" {
                self.say(format!("seek {name} t/0 0"));
            }
            self.cluster.consumers.push(name);
        }
    }

    /// A topic's name and one of its partitions.
    fn replicated_partition(&mut self) -> (&'static str, u32) {
        let index = self.rng.usize(..self.cluster.partitions.len());
        (["t", "s"][index], self.rng.u32(..self.cluster.partitions[index]))
    }

    fn produce_replicated(&mut self) {
        let (topic, partition) = self.replicated_partition();
        let values: Vec<_> = (0..self.pick(&[1, 1, 2, 3])).map(|_| self.value()).collect();
        let by = self.pick(&[" by=one", " by=one", " by=one", " by=one", " by=two", " by=two", ""]);
        self.say(format!("produce {topic} {} partition={partition}{by}", values.join(" ")));
    }

    fn read_replicated(&mut self) {
        let name = self.pick(&self.cluster.consumers.clone());
        for (chance, line) in
            [(85, "poll NAME"), (70, "process NAME"), (40, "commit NAME"), (10, "commit NAME processed")]
        {
            if self.percent(chance) {
                self.say(line.replace("NAME", name));
            }
        }
    }

    fn move_reader(&mut self) {
        let name = self.pick(&self.cluster.consumers.clone());
        let offset = self.rng.usize(..self.values / 2 + 2);
        match self.rng.u32(..6) {
            0 => self.say(format!("seek {name} t/0 {offset}")),
            1 => self.say(format!("commit {name} t/0={offset}")),
            2 => {
                let edge = self.word("beginning end");
                self.say(format!("seek {name} t/0 {edge}"));
            }
            _ => ["close", "restart", "poll"].iter().for_each(|verb| self.say(format!("{verb} {name}"))),
        }
    }

    /// Changes a random one of the brokers that `change` has a new state for.
    fn change_broker(&mut self, verb: &str, change: &dyn Fn(Broker) -> Option<Broker>) -> bool {
        let fits = self.cluster.brokers.iter().map(|broker| change(*broker).is_some()).collect();
        let Some(index) = self.pick_index(fits) else { return false };
        self.cluster.brokers[index] = change(self.cluster.brokers[index]).unwrap();
        self.say(format!("{verb} {}", index + 1));
        true
    }

    fn break_broker(&mut self) {
        let verb = self.word("stop-broker stop-broker crash-broker crash-broker lose-disk");
        let back = self.cluster.now + if verb == "stop-broker" { 0 } else { 9001 };
        let change = |broker| match broker {
            Broker::Running | Broker::Stalled => Some(Broker::Down(back)),
            Broker::Down(back) | Broker::Starting(back) => (verb == "lose-disk").then_some(Broker::Down(back)),
        };
        if self.cluster.outages < MOST_OUTAGES && self.change_broker(verb, &change) {
            self.cluster.outages += 1;
        }
    }

    fn mend_broker(&mut self) {
        let now = self.cluster.now;
        self.change_broker("start-broker", &|broker| match broker {
            Broker::Down(back) => Some(if back <= now { Broker::Running } else { Broker::Starting(back) }),
            _ => None,
        });
    }

    fn stall_broker(&mut self) {
        let (verb, from, to) = match self.percent(60) {
            true => ("stall-broker", Broker::Running, Broker::Stalled),
            false => ("resume-broker", Broker::Stalled, Broker::Running),
        };
        self.change_broker(verb, &|broker| (broker == from).then_some(to));
    }

    /// Many of these end exactly on a time-out or a periodic check, or a millisecond off.
    fn wait_for_cluster(&mut self) {
        let millis = self.pick(&[1, 1000, 5000, 9000, 9001, 10_000, 10_000, 15_000, 30_000, 45_000, 45_000, 300_000]);
        self.cluster.now += millis;
        for broker in &mut self.cluster.brokers {
            if matches!(*broker, Broker::Starting(back) if back <= self.cluster.now) {
                *broker = Broker::Running;
            }
        }
        self.say(format!("wait {millis}"));
    }

    fn elect(&mut self) {
        let (topic, partition) = self.replicated_partition();
        let election = self.word("preferred unclean");
        self.say(format!("elect {topic}/{partition} {election}"));
    }

    fn administer(&mut self) {
        let (topic, partition) = self.replicated_partition();
        let (brokers, number) = (self.cluster.brokers.len(), self.rng.usize(1..=3));
        // Whether a topic can be made or grown must be known without asking the model.
        let has_leader = self.cluster.brokers.iter().any(|broker| matches!(broker, Broker::Running | Broker::Stalled));
        match self.rng.u32(..9) {
            0 | 1 => self.say(format!("alter-topic {topic} min.insync.replicas={number}")),
            2 => self.say(format!("alter-topic {topic} {UNCLEAN}={}", number > 1)),
            3 => self.say(format!("alter-topic {topic} replication.factor={number}")),
            4 => self.say(format!(
                "topic u{} partitions=2 replication.factor={}",
                self.lines.len(),
                brokers + number % 2
            )),
            5 if topic == "s" && has_leader => {
                let total = self.cluster.partitions[1] + number as u32 / 2;
                self.cluster.partitions[1] = total;
                self.say(format!("add-partitions s {total}"));
            }
            6 if brokers < 5 => {
                self.cluster.brokers.push(Broker::Running);
                self.say(format!("brokers {}", brokers + 1));
            }
            _ => {
                let before = self.rng.i64(-1..6);
                self.say(format!("delete-records {topic}/{partition} {before}"));
            }
        }
    }
}
