//! Topics, plain records, deletion, compaction and the passing of time.

use super::{Draft, Move, Theme};

pub const MOVES: &[(u32, Move)] = &[
    (16, |draft| draft.produce(None)),
    (5, Draft::wait),
    (2, Draft::wait_long),
    (4, Draft::clean),
    (2, Draft::delete_records),
    (1, Draft::alter_topic),
];

pub const CLEANING: &[(u32, Move)] = &[(8, Draft::clean), (3, Draft::wait), (1, Draft::alter_topic)];

/// No size is below the 78 bytes of a marker, with which a real broker cannot end a transaction.
const SETTINGS: &[(u32, &str, &str)] = &[
    (85, "segment.bytes", "78 140 150 220 220 300 500"),
    (30, "segment.ms", "10s 1m 10m"),
    (40, "retention.ms", "0 20s 1m 10m 1h -1"),
    (30, "retention.bytes", "0 150 300 600"),
    (70, "min.cleanable.dirty.ratio", "0 0.01 0.01 0.3 0.7 1"),
    (60, "delete.retention.ms", "0 15s 1m 1h"),
    (15, "min.compaction.lag.ms", "10s 30s"),
    (20, "max.compaction.lag.ms", "30s 1m 10m"),
    (8, "max.message.bytes", "78 80 100"),
];

#[derive(Clone)]
pub struct Topic {
    pub name: &'static str,
    partitions: u32,
    compacted: bool,
    /// Roughly how many offsets its partitions have used between them.
    records: u32,
}

impl Draft {
    pub(super) fn add_topic(&mut self) {
        let about_logs = matches!(self.theme, Theme::Logs | Theme::Compaction);
        // The second one sorts first.
        let name = ["t", "s"][self.topics.len()];
        let partitions = if about_logs { self.pick(&[1, 1, 1, 2]) } else { self.pick(&[1, 2, 2, 3, 4]) };
        let mut line = format!("topic {name} partitions={partitions}");
        if self.theme == Theme::Compaction {
            line += &self.settings(&[
                (100, "cleanup.policy", "compact compact,delete"),
                (100, "segment.bytes", "140 150 160 220 300"),
                (90, "min.cleanable.dirty.ratio", "0 0.01 0.2 0.3"),
                (90, "delete.retention.ms", "0 1 15s 1m"),
                (40, "retention.bytes", "300 450 600 900"),
                (30, "retention.ms", "1m 10m"),
            ]);
        } else if about_logs || self.percent(40) {
            line += &self.settings(&[(65, "cleanup.policy", "compact compact compact,delete")]);
            line += &self.settings(SETTINGS);
        }
        self.topics.push(Topic { name, partitions, compacted: line.contains("policy=compact"), records: 0 });
        self.say(line);
    }

    pub(super) fn topic(&mut self) -> Topic {
        self.pick(&self.topics.clone())
    }

    pub(super) fn partition(&mut self, topic: &Topic) -> String {
        format!("{}/{}", topic.name, self.rng.u32(..topic.partitions))
    }

    /// Mostly inside the log, sometimes past its end.
    pub(super) fn offset(&mut self, topic: &Topic) -> u32 {
        self.rng.u32(..=topic.records / topic.partitions + 2)
    }

    pub(super) fn produce(&mut self, by: Option<&str>) {
        let index = self.rng.usize(..self.topics.len());
        let Topic { name, partitions, compacted, .. } = self.topics[index];
        let mut line = format!("produce {name}");
        for _ in 0..self.pick(&[1, 1, 1, 2, 2, 3, 5]) {
            let value = match self.rng.u32(..100) {
                0..4 => self.value() + &"x".repeat(self.rng.usize(..70)),
                4..20 if compacted => "null".into(),
                20 => "null".into(),
                _ => self.value(),
            };
            line += &format!(" {value}");
            self.topics[index].records += 1;
        }
        line +=
            &self.settings(&[(if compacted { 96 } else { 40 }, "key", "a a b b c d 키"), (6, "header.id", "1 abcdef")]);
        if self.percent(30) {
            line += &format!(" partition={}", self.rng.u32(..partitions));
        }
        line.extend(by.map(|by| format!(" by={by}")));
        self.say(line);
    }

    /// Many of these end exactly on a time-out or a background run, or a millisecond off.
    pub(super) fn wait(&mut self) {
        let duration = self.word("1 999 1s 3s 4999 5s 5s 6s 9999 10s 11s 15s 20s 30s 44s 45s 46s 1m 71s");
        self.say(format!("wait {duration}"));
    }

    pub(super) fn wait_long(&mut self) {
        let durations = if self.percent(92) { "2m 5m 301s 6m 11m 16m 1h" } else { "25h 8d" };
        let duration = self.word(durations);
        self.say(format!("wait {duration}"));
    }

    fn clean(&mut self) {
        let name = self.topic().name;
        self.say(format!("clean {name}"));
    }

    fn delete_records(&mut self) {
        let topic = self.topic();
        let before = if self.percent(15) { -1 } else { i64::from(self.offset(&topic)) };
        let at = self.partition(&topic);
        self.say(format!("delete-records {at} {before}"));
    }

    fn alter_topic(&mut self) {
        let index = self.rng.usize(..self.topics.len());
        let (name, values) = match self.rng.usize(..SETTINGS.len() + 4) {
            choice if choice < SETTINGS.len() => (SETTINGS[choice].1, SETTINGS[choice].2),
            choice if choice == SETTINGS.len() => ("max.compaction.lag.ms", "5s"),
            _ => ("cleanup.policy", "delete compact compact,delete"),
        };
        let value = self.word(values);
        if name == "cleanup.policy" {
            self.topics[index].compacted = value != "delete";
        }
        self.say(format!("alter-topic {} {name}={value}", self.topics[index].name));
    }
}
