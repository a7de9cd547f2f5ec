//! A number for all that the future of some services depends on, by which a search knows that it has been here before.
//!
//! Two worlds with one fingerprint must answer the same commands with the same effects. So the fingerprint takes all
//! that a step or a timer reads, and leaves out only these, which none does:
//!
//! - History that is kept for the picture: hops, charts, callbacks, `__consumer_offsets`, a finished batch.
//! - What no step changes, such as settings, and the parts of the world that are out of [`Focus`].
//! - The values of counters that are only compared: member ids count by rank, generations and epochs by distance.
//! - The clock. Timers count by the time that they have left, and one that is due counts as just due.
//! - The order of the records that every reader has committed: see [`logs`].
//!
//! Retention, queues, failing brokers and some settings do read the clock or a record's time. With any of them about,
//! the fingerprint is *exact*: it takes the clock and every record's time, from which the rest of their state follows.

mod logs;

use super::apps::Service;
use super::client::Role;
use super::cluster::Life;
use super::log::{Record, Topic};
use super::settings::Key;
use super::timers::{AlarmKind, Timer};
use super::{Instant, Millis, Name, World};
use crate::limits::work::{self, Cost};
use std::hash::{Hash, Hasher};

/// How far the clock may go on before a fingerprint that is not exact stops being good.
pub const HORIZON: Millis = Millis(12 * Millis::HOUR.0);

/// Some services, with all that they read and write.
#[derive(Clone, Debug, Default)]
pub struct Focus {
    pub services: Vec<usize>,
    pub books: Vec<Name>,
    /// Topics and queues.
    pub channels: Vec<Name>,
    lanes: Vec<logs::Lane>,
    pub(super) has_partitions: bool,
    /// A guard goes by `occurred_at`.
    pub compares_times: bool,
    pub is_exact: bool,
}

pub struct Print<'a> {
    sum: u64,
    now: Instant,
    pub(super) focus: &'a Focus,
    floors: Vec<logs::Floor<'a>>,
}

impl Hasher for Print<'_> {
    fn finish(&self) -> u64 {
        self.sum
    }

    /// One to one both in the word and in what came before, so that a single difference never cancels.
    fn write_u64(&mut self, word: u64) {
        let mixed = (self.sum ^ word).wrapping_add(0x2545_f491_4f6c_dd1d).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.sum = mixed ^ mixed >> 29;
    }

    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(7) {
            self.write_u64(chunk.iter().fold(1, |word, byte| word << 8 | u64::from(*byte)));
        }
    }

    fn write_u8(&mut self, number: u8) {
        self.write_u64(number.into());
    }

    fn write_u32(&mut self, number: u32) {
        self.write_u64(number.into());
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }
}

impl Print<'_> {
    pub fn add(&mut self, part: impl Hash) {
        part.hash(self);
    }

    pub(super) fn if_exact(&mut self, part: impl Hash) {
        if self.focus.is_exact {
            self.add(part);
        }
    }

    pub(super) fn until(&mut self, moment: Instant) {
        self.add(moment.max(self.now) - self.now);
    }

    pub(super) fn since(&mut self, moment: Instant) {
        self.add(self.now - moment);
    }

    pub(super) fn each<T>(&mut self, items: impl IntoIterator<Item = T>, add: impl Fn(&mut Self, T)) {
        let count = work::each(Cost::Entry, items).map(|item| add(self, item)).count();
        self.add(count);
    }

    pub(super) fn unordered<T>(&mut self, items: impl IntoIterator<Item = T>, add: impl Fn(&mut Self, T)) {
        let (before, mut all) = (self.sum, 0u64);
        for item in work::each(Cost::Entry, items) {
            self.sum = 0;
            add(self, item);
            self.add(0u8);
            all = all.wrapping_add(self.sum);
        }
        self.sum = before;
        self.add(all);
    }

    pub(super) fn record(&mut self, record: &Record) {
        self.add(record.identity());
        self.event(&record.value, &record.key, &record.headers);
    }
}

impl Topic {
    /// Whether nothing that happens to it before the horizon goes by a record's time or by a leader epoch.
    fn is_timeless(&self) -> bool {
        let kept_for = self.settings.millis(Key::RetentionMs);
        let is_kept = (kept_for.0 < 0 || kept_for > HORIZON) && self.settings.number(Key::RetentionBytes) < 0;
        is_kept && !self.compacts() && self.logs.iter().all(|log| log.leader_epoch().0 == 0)
    }
}

impl World {
    pub fn focus(&self, services: Vec<usize>, channels: Vec<Name>, brokers_may_fail: bool) -> Focus {
        let members = || services.iter().map(|index| &self.services()[*index]);
        let topics = || channels.iter().filter_map(|name| self.topic(name));
        let mut books: Vec<Name> = Vec::new();
        members().for_each(|service| books.extend((!books.contains(service.book())).then(|| service.book().clone())));
        let tidies_soon = self.timers().iter().any(|(due, timer)| match timer {
            _ if *due > self.now + HORIZON => false,
            Timer::Cleaning { topic } => channels.contains(topic),
            Timer::Chore(alarm) => channels.contains(&alarm.name) || alarm.kind == AlarmKind::OffsetsExpiry,
            _ => false,
        });
        let compares_times = members().any(|service| service.settings.word(Key::OrderGuard) == "occurred_at");
        // A request that waits gets its time from the clock. Those that the search makes bring their own.
        let looks_back = |service: &Service| match self.share_group(service.book()) {
            Some(group) => group.settings.share_look_back().is_some(),
            None => service.settings.look_back().is_some(),
        };
        let reads_times =
            members().any(|service| looks_back(service) || (compares_times && !service.requests.is_empty()));
        let is_exact = tidies_soon
            || reads_times
            || brokers_may_fail
            || channels.iter().any(|name| self.topic(name).is_none_or(|topic| !topic.is_timeless()))
            || self.cluster.ids().any(|broker| self.cluster.life(broker) != Life::Running);
        let has_partitions = topics().any(|topic| topic.logs.len() > 1);
        let lanes = self.lanes(&services, &channels, is_exact);
        Focus { services, books, channels, lanes, has_partitions, compares_times, is_exact }
    }

    /// The ledger is not in it, as no step reads that. The caller adds the parts that it will ask about.
    pub fn fingerprint<'a>(&'a self, focus: &'a Focus) -> Print<'a> {
        let mut print = Print { sum: 0, now: self.now, focus, floors: self.floors(focus) };
        print.if_exact(self.now);
        if focus.is_exact {
            self.queues.iter().for_each(|queue| print.add(&queue.slots));
            self.print_replicas(&mut print);
        }
        for group in self.groups.iter().filter(|group| focus.books.contains(&group.name)) {
            group.print(&mut print);
            group.print_offsets(self, &mut print);
        }
        for group in self.share_groups().iter().filter(|group| focus.books.contains(&group.name)) {
            self.print_share_group(group, &mut print);
        }
        for client in &self.clients {
            print.add(client.is_running());
            match &client.role {
                Role::Consumer(consumer) if focus.books.contains(&consumer.group) => {
                    self.print_consumer(client, &mut print)
                }
                Role::ShareConsumer(consumer) if focus.books.contains(&consumer.group) => consumer.print(&mut print),
                Role::Producer(_) => self.print_producer(client, &mut print),
                Role::Connection(it) => print.if_exact((&it.in_hand, it.in_listener, it.is_broken, it.last_got())),
                Role::Consumer(_) | Role::ShareConsumer(_) => {}
            }
        }
        self.print_apps(&mut print);
        self.print_logs(&mut print);
        print
    }
}
