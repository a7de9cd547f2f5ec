//! The clock. `wait` jumps from one due timer to the next, so idle time costs nothing.

use super::client::Role;
use super::group::Member;
use super::log::Topic;
use super::{Cause, Departure, Event, Instant, MemberId, Millis, Name, Place, Refusal, Trace, TxnId, World};

const MAX_YEARS: i64 = 1000;

/// A background task of the broker that runs at `first` and then every `period`.
struct Schedule {
    first: i64,
    period: i64,
}

/// `log.initial.task.delay.ms`, then `log.retention.check.interval.ms`.
const RETENTION_CHECK: Schedule = Schedule { first: 30_000, period: 300_000 };
/// `log.cleaner.backoff.ms`.
const CLEANER: Schedule = Schedule { first: 15_000, period: 15_000 };
/// `transaction.abort.timed.out.transaction.cleanup.interval.ms`.
const TRANSACTION_SWEEP: Schedule = Schedule { first: 10_000, period: 10_000 };

impl Schedule {
    fn first_run_from(&self, Instant(from): Instant) -> Instant {
        let late = (from - self.first).max(0);
        Instant(self.first) + Millis(late) + Millis((self.period - late % self.period) % self.period)
    }
}

/// Something that will happen if nobody acts first.
#[derive(Clone, Debug, PartialEq)]
pub enum Timer {
    Session { group: Name, consumer: Name, member: MemberId },
    PollInterval { consumer: Name },
    Rebalance { group: Name },
    Transaction { producer: Name, id: TxnId },
    Cleaning { topic: Name },
}

impl World {
    /// Every pending timer with its moment. Of two at one moment, the one listed first fires first.
    pub fn timers(&self) -> Vec<(Instant, Timer)> {
        // The background runs of this very moment are over.
        self.timers_from(self.now + Millis(1))
    }

    fn timers_from(&self, runs_from: Instant) -> Vec<(Instant, Timer)> {
        let mut timers = Vec::new();
        let mut add = |due: Option<Instant>, timer| {
            if let Some(due) = due.filter(|due| *due <= end_of_time()) {
                timers.push((due.max(self.now), timer));
            }
        };
        for client in self.clients.iter().filter(|client| matches!(client.role, Role::Consumer(_))) {
            add(self.poll_expiry(client), Timer::PollInterval { consumer: client.name.clone() });
        }
        for group in &self.groups {
            for member in &group.members {
                let timer =
                    Timer::Session { group: group.name.clone(), consumer: member.consumer.clone(), member: member.id };
                add(member.session_expiry(), timer);
            }
        }
        for group in &self.groups {
            add(group.deadline(), Timer::Rebalance { group: group.name.clone() });
        }
        for open in self.open_transactions() {
            let timer = Timer::Transaction { producer: open.producer.clone(), id: open.id };
            add(Some(TRANSACTION_SWEEP.first_run_from(open.expiry.max(runs_from))), timer);
        }
        for topic in &self.topics {
            add(topic.next_cleaning(runs_from), Timer::Cleaning { topic: topic.name.clone() });
        }
        timers
    }

    pub(super) fn wait(&mut self, duration: Millis, out: &mut Trace) -> Result<(), Refusal> {
        let until = self.now + duration;
        if until > end_of_time() {
            return Err(Cause::TooFarAhead { limit_years: MAX_YEARS }.at(Place::Word(0)));
        }
        out.emit(Event::Waited { duration });
        let mut runs_from = self.now + Millis(1);
        let mut cleaned_now: Vec<Timer> = Vec::new();
        loop {
            let timers = self.timers_from(runs_from).into_iter();
            // A topic is cleaned once per run, though one cleaning may leave work for the next.
            let waiting = timers.filter(|(due, timer)| *due > self.now || !cleaned_now.contains(timer));
            let next = waiting.min_by_key(|(due, _)| *due);
            match next {
                Some((due, timer)) if due == self.now => {
                    self.fire(&timer, out);
                    cleaned_now.extend(matches!(timer, Timer::Cleaning { .. }).then_some(timer));
                }
                _ if runs_from == self.now => {
                    runs_from = self.now + Millis(1);
                    cleaned_now.clear();
                }
                Some((due, _)) if due <= until => (self.now, runs_from) = (due, due),
                _ => break,
            }
        }
        self.now = until;
        Ok(())
    }

    fn fire(&mut self, timer: &Timer, out: &mut Trace) {
        match timer {
            Timer::Session { group, member, .. } => {
                let group = self.open_group(group);
                let is_it = |known: &Member| known.id == *member;
                self.groups[group].remove(&is_it, Departure::SessionExpired, &self.topics, self.now, out);
            }
            Timer::PollInterval { consumer } => {
                if let Some(client) = self.clients.iter().position(|client| client.name == *consumer) {
                    self.leave(client, Departure::PollExpired, out);
                }
            }
            Timer::Rebalance { group } => {
                let group = self.open_group(group);
                self.groups[group].pass_deadline(&self.topics, self.now, out);
            }
            Timer::Transaction { id, .. } => self.time_out_transaction(*id, out),
            Timer::Cleaning { topic } => {
                if let Some(topic) = self.topics.iter_mut().find(|known| known.name == *topic) {
                    topic.clean(self.now, out);
                }
            }
        }
    }
}

impl Topic {
    /// The first background run from `from` on that has work here. The cleaner also runs a compacted topic's retention.
    fn next_cleaning(&self, from: Instant) -> Option<Instant> {
        let schedule = if self.compacts() { CLEANER } else { RETENTION_CHECK };
        let first_run = schedule.first_run_from(from);
        let retention = self.logs.iter().filter(|_| self.deletes()).filter_map(|log| log.retention_due(&self.settings));
        let compaction = self
            .logs
            .iter()
            .filter(|_| self.compacts())
            .filter_map(|log| log.compaction_due(&self.settings, first_run));
        Some(schedule.first_run_from(retention.chain(compaction).min()?.max(first_run)))
    }
}

fn end_of_time() -> Instant {
    Instant(MAX_YEARS * 365 * Millis::DAY.0)
}
