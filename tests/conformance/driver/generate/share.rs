//! Share groups: a few members that poll, acknowledge, stall and crash, over logs with batches, markers and holes.

use super::{Draft, Move};

const GROUP_SETTINGS: &[(u32, &str, &str)] = &[
    (40, "share.record.lock.duration.ms", "15s 15s 20s 1m"),
    (60, "share.delivery.count.limit", "2 3 3 4 5 10"),
    (50, "share.isolation.level", "read_committed read_committed read_uncommitted"),
    (30, "share.partition.max.record.locks", "100 100 4000"),
    (10, "share.renew.acknowledge.enable", "false true"),
    (15, "share.session.timeout.ms", "45s 1m"),
];
const IMPOSSIBLE: &str = "share.record.lock.duration.ms=14999 share.record.lock.duration.ms=60001 \
    share.delivery.count.limit=1 share.delivery.count.limit=11 share.partition.max.record.locks=99 \
    share.partition.max.record.locks=4001 share.session.timeout.ms=44999 share.session.timeout.ms=60001 \
    share.auto.offset.reset=none";
const MEMBER_SETTINGS: &[(u32, &str, &str)] = &[
    (80, "max.poll.records", "1 2 2 3 4 60 500"),
    (25, "share.acquire.mode", "record_limit record_limit batch_optimized"),
    (20, "max.poll.interval.ms", "10s 40s 2m"),
];

#[derive(Default)]
pub struct State {
    /// Each with its number of partitions.
    topics: Vec<(&'static str, u32)>,
    compacted: bool,
    small_segments: bool,
    members: Vec<Member>,
    in_transaction: bool,
}

struct Member {
    name: String,
    explicit: bool,
    running: bool,
}

const MEMBERS: &[(u32, Move)] = &[
    (8, |draft| draft.as_member(|_, name| format!("poll {name}"))),
    (8, Draft::share_turn),
    (4, |draft| draft.as_member(|draft, name| format!("process {name}{}", draft.pick(&["", "", " 1", " 2"])))),
    (4, |draft| draft.as_member(Draft::acknowledgement)),
    (4, |draft| draft.as_member(|_, name| format!("commit {name}"))),
    (3, Draft::stop_or_start_member),
    (4, |draft| {
        let time = draft.word("1s 5s 10s 14999 15s 20s 29999 30s 30s 44999 45s 1m 5m");
        draft.say(format!("wait {time}"));
    }),
    (1, Draft::alter_share_group),
];

const LOGS: &[(u32, Move)] = &[
    (6, Draft::share_records),
    (3, Draft::share_transaction),
    (2, Draft::shorten_share_log),
    (1, Draft::widen_share_topic),
];

pub fn write(draft: &mut Draft) {
    draft.share.compacted = draft.percent(20);
    for name in &["t", "u"][..draft.pick(&[1, 1, 1, 2])] {
        let partitions = draft.pick(&[1, 1, 1, 2, 3]);
        let policy =
            if draft.share.compacted { " cleanup.policy=compact,delete min.cleanable.dirty.ratio=0" } else { "" };
        let chance = if draft.share.compacted { 100 } else { 25 };
        let settings = draft.settings(&[(chance, "segment.bytes", "300 500"), (10, "retention.ms", "1m 4m")]);
        draft.share.small_segments |= settings.contains("segment.bytes");
        draft.say(format!("topic {name} partitions={partitions}{policy}{settings}"));
        draft.share.topics.push((name, partitions));
    }
    draft.say("producer p transactional.id=x transaction.timeout.ms=15m");
    draft.say("producer q");
    let reset = draft.settings(&[(
        85,
        "share.auto.offset.reset",
        "earliest earliest earliest earliest latest by_duration:P3650D",
    )]);
    let settings = draft.settings(GROUP_SETTINGS);
    draft.say(format!("share-group s{reset}{settings}"));
    draft.share_records();
    for name in &["b", "a", "d", "c"][..draft.rng.usize(1..=4)] {
        let ((topic, _), explicit) = (draft.pick(&draft.share.topics.clone()), draft.percent(65));
        let mode = if explicit { " share.acknowledgement.mode=explicit" } else { "" };
        let (group, settings) = (if draft.percent(8) { "r" } else { "s" }, draft.settings(MEMBER_SETTINGS));
        draft.say(format!("share-consumer {name} topic={topic} group.id={group}{mode}{settings}"));
        draft.share.members.push(Member { name: name.to_string(), explicit, running: true });
    }
    draft.play(&[(MEMBERS, 1), (LOGS, 1)]);
}

impl Draft {
    fn running_member(&mut self) -> Option<(String, bool)> {
        let index = self.pick_index(self.share.members.iter().map(|member| member.running).collect())?;
        Some((self.share.members[index].name.clone(), self.share.members[index].explicit))
    }

    fn as_member(&mut self, line: fn(&mut Draft, &str) -> String) {
        if let Some((name, _)) = self.running_member() {
            let line = line(self, &name);
            self.say(line);
        }
    }

    fn acknowledgement(&mut self, name: &str) -> String {
        let records = match self.rng.u32(..10) {
            0..4 => String::new(),
            4..9 => format!(" next={}", self.rng.u32(1..=2)),
            _ => format!(" {}", char::from(b'A' + self.rng.u8(..self.values.clamp(1, 26) as u8))),
        };
        format!("{} {name}{records}", self.word("accept accept release release release reject renew"))
    }

    /// One round of a loop that leaves no record without an acknowledgement.
    fn share_turn(&mut self) {
        let Some((name, explicit)) = self.running_member() else { return };
        if explicit {
            for _ in 0..self.rng.u32(..3) {
                let line = self.acknowledgement(&name);
                self.say(line);
            }
            let rest = self.word("accept release release");
            self.say(format!("{rest} {name}"));
        }
        self.say(format!("poll {name}"));
    }

    fn stop_or_start_member(&mut self) {
        let index = self.rng.usize(..self.share.members.len());
        let name = self.share.members[index].name.clone();
        if self.share.members[index].running {
            let verb = self.word("crash crash close");
            self.say(format!("{verb} {name}"));
        }
        self.share.members[index].running = self.percent(75);
        if self.share.members[index].running {
            let settings = if self.percent(25) { self.settings(MEMBER_SETTINGS) } else { String::new() };
            self.say(format!("restart {name}{settings}"));
        }
    }

    fn alter_share_group(&mut self) {
        let settings =
            if self.percent(40) { format!(" {}", self.word(IMPOSSIBLE)) } else { self.settings(GROUP_SETTINGS) };
        self.say(format!("share-group s{settings}"));
    }

    fn share_place(&mut self) -> (&'static str, u32) {
        let (topic, partitions) = self.pick(&self.share.topics.clone());
        (topic, self.rng.u32(..partitions))
    }

    fn share_records(&mut self) {
        let (topic, partition) = self.share_place();
        // A hundred offsets in flight is the lowest cap that a group may have.
        let count = if self.percent(6) && !self.share.small_segments { 105 } else { self.rng.usize(1..=5) };
        let values: Vec<_> = (0..count).map(|_| self.value()).collect();
        let key = if self.share.compacted { format!(" key={}", self.word("k1 k2 k3")) } else { String::new() };
        let records = format!("{topic} {} partition={partition}{key}", values.join(" "));
        let by = if self.share.in_transaction && self.percent(70) { "p" } else { "q" };
        // One batch for all, or one for each.
        if count > 100 || self.percent(50) {
            self.say(format!("send {records} by={by}"));
            self.say(format!("flush {by}"));
        } else {
            self.say(format!("produce {records} by={by}"));
        }
    }

    fn share_transaction(&mut self) {
        let line = if self.share.in_transaction { self.pick(&["commit p", "abort p"]) } else { "begin p" };
        self.say(line);
        self.share.in_transaction ^= true;
        if self.share.in_transaction {
            self.share_records();
        }
    }

    fn widen_share_topic(&mut self) {
        let narrow = self.pick_index(self.share.topics.iter().map(|(_, count)| *count < 4).collect());
        if let Some(index) = narrow.filter(|_| self.percent(25)) {
            self.share.topics[index].1 += 1;
            let (topic, total) = self.share.topics[index];
            self.say(format!("add-partitions {topic} {total}"));
        }
    }

    fn shorten_share_log(&mut self) {
        let ((topic, partition), before) = (self.share_place(), self.rng.usize(..=self.values.min(12)));
        let cleans = self.share.compacted && self.percent(75);
        self.say(if cleans {
            format!("clean {topic}")
        } else {
            format!("delete-records {topic}/{partition} {before}")
        });
    }
}
