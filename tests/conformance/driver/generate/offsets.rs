//! Resets, expiry and `__consumer_offsets`.

use super::{Draft, Move, Theme};

const MOVES: &[(u32, Move)] = &[
    (10, |draft| draft.with_reader("poll")),
    (7, |draft| draft.with_reader("commit")),
    (2, |draft| draft.with_reader("process")),
    (2, Draft::commit_pairs),
    (6, |draft| draft.produce(None)),
    (5, Draft::reset_somehow),
    (3, Draft::stop_readers),
    (4, Draft::restart_reader),
    (3, Draft::commit_in_transaction),
    (2, |draft| draft.with_group("roll-offsets")),
    (2, |draft| draft.with_group("clean-offsets")),
    (3, Draft::wait_a_little),
    (2, Draft::wait_for_days),
    (1, Draft::raise_start),
];

/// Beyond this a script would take long to play.
const MOST_DAYS: i64 = 16;
const DAY: i64 = 86_400_000;

#[derive(Default)]
pub struct State {
    groups: Vec<&'static str>,
    /// Each name, and whether it is running.
    readers: Vec<(String, bool)>,
    /// The script's clock, and the moments at which it has stood.
    now: i64,
    moments: Vec<i64>,
    in_transaction: bool,
}

pub fn write(draft: &mut Draft) {
    draft.theme = Theme::Groups;
    // `g` and `5` are kept in the same partition, and `h` in the next.
    draft.offsets.groups = draft.pick(&[&["g"][..], &["g"], &["g", "5"], &["g", "5"], &["g", "h"]]).to_vec();
    draft.offsets.moments = vec![0];
    (0..2).for_each(|_| draft.add_plain_topic());
    draft.say("producer p transactional.id=x transaction.timeout.ms=15m");
    for name in ["a", "b", "c"].into_iter().take(draft.rng.usize(2..=3)) {
        let (topics, group) = (draft.word("t t s t,s"), draft.pick(&draft.offsets.groups.clone()));
        let settings = draft.settings(&[
            (85, "auto.offset.reset", "earliest"),
            (70, "enable.auto.commit", "false"),
            (40, "max.poll.records", "1 2"),
            (40, "group.protocol", "consumer"),
        ]);
        draft.say(format!("consumer {name} topic={topics} group.id={group}{settings}"));
        draft.offsets.readers.push((name.into(), true));
    }
    for group in draft.offsets.groups.clone() {
        draft.say(format!("reset {group} to=current"));
    }
    draft.play(&[(MOVES, 1)]);
}

impl Draft {
    /// The harness runs the cleaner on a compacted topic every 15 seconds, which is slow over weeks.
    fn add_plain_topic(&mut self) {
        self.add_topic();
        let line = self.lines.pop().unwrap_or_default();
        let settings = self.settings(&[(50, "segment.bytes", "140 220"), (50, "retention.ms", "1h 3d -1 -1")]);
        self.say(line.split(' ').take(3).collect::<Vec<_>>().join(" ") + &settings);
    }

    fn any_group(&mut self) -> &'static str {
        self.pick(&self.offsets.groups.clone())
    }

    fn with_group(&mut self, verb: &str) {
        let group = self.any_group();
        self.say(format!("{verb} {group}"));
    }

    fn any_reader(&mut self, running: bool) -> Option<usize> {
        self.pick_index(self.offsets.readers.iter().map(|(_, runs)| *runs == running).collect())
    }

    fn with_reader(&mut self, verb: &str) {
        if let Some(index) = self.any_reader(true) {
            self.say(format!("{verb} {}", self.offsets.readers[index].0));
        }
    }

    fn pairs(&mut self) -> String {
        let mut topics = vec![self.topic(), self.topic()];
        topics.dedup_by_key(|topic| topic.name);
        topics.iter().map(|topic| format!(" {}={}", self.partition(topic), self.offset(topic))).collect()
    }

    /// Also for a topic that nobody subscribes to, whose offsets expire under a live group.
    fn commit_pairs(&mut self) {
        if let Some(index) = self.any_reader(true) {
            let pairs = self.pairs();
            self.say(format!("commit {}{pairs}", self.offsets.readers[index].0));
        }
    }

    fn stop_readers(&mut self) {
        let all = self.percent(60);
        while let Some(index) = self.any_reader(true) {
            self.offsets.readers[index].1 = false;
            let verb = self.word("close close close crash");
            self.say(format!("{verb} {}", self.offsets.readers[index].0));
            if !all {
                break;
            }
        }
    }

    fn restart_reader(&mut self) {
        if let Some(index) = self.any_reader(false) {
            self.offsets.readers[index].1 = true;
            let changes = self.settings(&[(20, "group.protocol", "classic consumer")]);
            self.say(format!("restart {}{changes}", self.offsets.readers[index].0));
        }
    }

    /// One step of it, so that other moves fall in between.
    fn commit_in_transaction(&mut self) {
        if !self.offsets.in_transaction {
            self.say("begin p");
        } else if self.percent(65) {
            let verb = self.word("commit commit abort");
            self.offsets.in_transaction = false;
            return self.say(format!("{verb} p"));
        }
        self.offsets.in_transaction = true;
        if self.percent(30) {
            self.produce(Some("p"));
        }
        self.with_reader("send-offsets p");
    }

    fn reset_somehow(&mut self) {
        let (group, topic) = (self.any_group(), self.topic());
        let scope = match self.rng.u32(..4) {
            0 => String::new(),
            1 => format!(" {}", self.partition(&topic).replace('/', " partition=")),
            _ => format!(" {}", topic.name),
        };
        // On a moment at which something may have been written, or a millisecond off.
        let moment = self.pick(&self.offsets.moments.clone()) + self.pick(&[0, 0, 1]);
        let target = match self.rng.u32(..7) {
            0 => format!("{scope} to={}", self.word("earliest latest current current")),
            1 => format!("{scope} to={}", self.offset(&topic)),
            2 | 3 => format!("{scope} shift-by={}", self.word("-100 -2 -1 0 1 2 100")),
            4 => format!("{scope} by-duration={}", (self.offsets.now - moment).max(0)),
            5 => format!("{scope} to-datetime={}", datetime(moment)),
            _ => self.pairs(),
        };
        let dry_run = self.settings(&[(20, "dry-run", "true")]);
        self.say(format!("reset {group}{target}{dry_run}"));
    }

    fn raise_start(&mut self) {
        let topic = self.topic();
        let (at, before) = (self.partition(&topic), self.offset(&topic));
        self.say(format!("delete-records {at} {before}"));
    }

    fn pass(&mut self, millis: i64) {
        self.offsets.now += millis;
        self.offsets.moments.push(self.offsets.now);
        self.say(format!("wait {millis}"));
    }

    fn wait_a_little(&mut self) {
        let millis = self.pick(&[1, 1000, 5000, 15_000, 46_000, 60_000, 600_000, 600_000 - self.offsets.now % 600_000]);
        self.pass(millis);
    }

    /// Often until a week after an earlier moment, or until just before the check that follows it.
    fn wait_for_days(&mut self) {
        let week_on = self.pick(&self.offsets.moments.clone()) + 7 * DAY;
        let check = (week_on + 599_999) / 600_000 * 600_000;
        let now = self.offsets.now;
        let until = self.pick(&[now + DAY, now + 4 * DAY, now + 7 * DAY, week_on, check - 1, check]);
        if (now + 1..MOST_DAYS * DAY).contains(&until) {
            self.pass(until - now);
        }
    }
}

fn datetime(time: i64) -> String {
    let (day, hour, minute) = (time / DAY + 1, time / 3_600_000 % 24, time / 60_000 % 60);
    format!("2026-01-{day:02}T{hour:02}:{minute:02}:{:02}.{:03}", time / 1000 % 60, time % 1000)
}
