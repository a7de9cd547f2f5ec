//! Consumers and their groups.

use super::topics::Topic;
use super::{Draft, Move, Theme};

pub const MOVES: &[(u32, Move)] = &[
    (14, |draft| draft.with_consumer("poll", "")),
    (2, Draft::poll_all),
    (4, Draft::process),
    (3, |draft| draft.with_consumer("commit", "")),
    (2, |draft| draft.with_consumer("commit", " processed")),
    (1, Draft::commit_any_offset),
    (3, Draft::seek),
    (1, Draft::reset),
    (2, Draft::stop_consumer),
    (4, Draft::restart_consumer),
    (1, Draft::add_consumer),
    (3, Draft::wait),
    (3, |draft| draft.produce(None)),
];

pub const CHURN: &[(u32, Move)] = &[
    (10, |draft| draft.with_consumer("poll", "")),
    (2, Draft::commit_any_offset),
    (3, Draft::stop_consumer),
    (5, Draft::restart_consumer),
    (3, Draft::wait),
    (1, Draft::wait_long),
];

const MOST_CONSUMERS: usize = 4;

const SETTINGS: &[(u32, &str, &str)] = &[
    (80, "auto.offset.reset", "earliest earliest earliest earliest latest none"),
    (50, "enable.auto.commit", "false"),
    (45, "isolation.level", "read_committed"),
    (40, "max.poll.records", "1 2 3 5"),
    (20, "auto.commit.interval.ms", "0 1 1s 20s"),
    (30, "max.poll.interval.ms", "5s 15s 30s 1m 10m"),
    (30, "session.timeout.ms", "6s 10s 20s 2m 5m 10m"),
    (10, "heartbeat.interval.ms", "1s 2s"),
];

pub struct Consumer {
    pub name: String,
    pub topics: Vec<&'static str>,
    pub running: bool,
}

impl Draft {
    pub(super) fn add_consumer(&mut self) {
        if self.consumers.len() == MOST_CONSUMERS {
            return;
        }
        // Members sort by name, which is not the order in which they are made.
        let name = format!("c{}", [2, 1, 4, 3][self.consumers.len()]);
        let mut topics = vec![self.topic().name, self.topic().name];
        topics.dedup();
        let line = format!("consumer {name} topic={} group.id={}", topics.join(","), self.group());
        match self.rng.u32(..100) {
            0..2 => {
                self.say(line + " heartbeat.interval.ms=45s");
                self.say(format!("restart {name} heartbeat.interval.ms=3s"));
            }
            2 => self.say(line + " session.timeout.ms=5s"),
            3 => self.say(line + " session.timeout.ms=31m"),
            _ => {
                let settings = self.settings(SETTINGS);
                self.say(line + &settings);
            }
        }
        self.consumers.push(Consumer { name, topics, running: true });
    }

    fn group(&mut self) -> &'static str {
        if self.theme == Theme::Rebalances { "g" } else { self.word("g g g h") }
    }

    pub(super) fn consumer(&mut self, running: bool) -> Option<usize> {
        self.pick_index(self.consumers.iter().map(|consumer| consumer.running == running).collect())
    }

    pub(super) fn running_consumer(&mut self) -> Option<String> {
        self.consumer(true).map(|index| self.consumers[index].name.clone())
    }

    pub(super) fn with_consumer(&mut self, verb: &str, rest: &str) {
        if let Some(name) = self.running_consumer() {
            self.say(format!("{verb} {name}{rest}"));
        }
    }

    /// A rebalance ends only when every member has polled.
    pub(super) fn poll_all(&mut self) {
        let running = self.consumers.iter().filter(|consumer| consumer.running);
        let mut polls: Vec<_> = running.map(|consumer| format!("poll {}", consumer.name)).collect();
        self.rng.shuffle(&mut polls);
        self.lines.extend(polls);
    }

    pub(super) fn process(&mut self) {
        let count = self.pick(&["", "", " 1", " 2"]);
        self.with_consumer("process", count);
    }

    pub(super) fn commit_any_offset(&mut self) {
        let topic = self.topic();
        let pair = format!(" {}={}", self.partition(&topic), self.offset(&topic));
        self.with_consumer("commit", &pair);
    }

    fn target(&mut self, topic: &Topic, edges: &str) -> String {
        if self.percent(40) { self.word(edges).into() } else { self.offset(topic).to_string() }
    }

    pub(super) fn seek(&mut self) {
        let Some(index) = self.consumer(true) else { return };
        let topic = self.topic();
        if self.consumers[index].topics.contains(&topic.name) || self.percent(10) {
            let (at, target) = (self.partition(&topic), self.target(&topic, "beginning end"));
            self.say(format!("seek {} {at} {target}", self.consumers[index].name));
        }
    }

    pub(super) fn reset(&mut self) {
        let (group, topic) = (self.group(), self.topic());
        let target = self.target(&topic, "earliest latest");
        self.say(format!("reset {group} {} to={target}", topic.name));
    }

    pub(super) fn stop_consumer(&mut self) {
        let Some(index) = self.consumer(true) else { return };
        self.consumers[index].running = false;
        let verb = self.word("crash close");
        self.say(format!("{verb} {}", self.consumers[index].name));
    }

    fn restart_consumer(&mut self) {
        let Some(index) = self.consumer(false) else { return };
        self.consumers[index].running = true;
        let changes = if self.percent(20) { self.settings(SETTINGS) } else { String::new() };
        self.say(format!("restart {}{changes}", self.consumers[index].name));
    }
}
