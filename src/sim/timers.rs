//! The clock. `wait` jumps from one due timer to the next, so idle time costs nothing.

use super::log::Topic;
use super::monitors::Status;
use super::{Cause, Event, Instant, MemberId, Millis, Name, Place, Refusal, Trace, TxnId, World};
use crate::limits::YEARS;
use crate::limits::work::{self, Cost};

/// A background task of the broker that runs at `first` and then every `period`.
pub(super) struct Schedule {
    pub first: i64,
    pub period: i64,
}

/// `log.initial.task.delay.ms`, then `log.retention.check.interval.ms`.
const RETENTION_CHECK: Schedule = Schedule { first: 30_000, period: 300_000 };
/// `log.cleaner.backoff.ms`.
pub(super) const CLEANER: Schedule = Schedule { first: 15_000, period: 15_000 };
/// `transaction.abort.timed.out.transaction.cleanup.interval.ms`.
pub(super) const TRANSACTION_SWEEP: Schedule = Schedule { first: 10_000, period: 10_000 };

impl Schedule {
    pub fn first_run_from(&self, Instant(from): Instant) -> Instant {
        let late = (from - self.first).max(0);
        Instant(self.first) + Millis(late) + Millis((self.period - late % self.period) % self.period)
    }
}

/// Something that will happen if nobody acts first.
#[derive(Clone, Debug, PartialEq)]
pub enum Timer {
    Session {
        group: Name,
        consumer: Name,
        member: MemberId,
    },
    PollInterval {
        consumer: Name,
    },
    Rebalance {
        group: Name,
    },
    Transaction {
        producer: Name,
        id: TxnId,
    },
    Cleaning {
        topic: Name,
    },
    /// A background run of the broker, which comes once in a moment.
    Chore(Alarm),
    Alarm(Alarm),
}

/// A timer that brings its own handler. Ringing must take it off the list, or put it later.
#[derive(Clone, Debug)]
pub struct Alarm {
    pub kind: AlarmKind,
    /// The client, service, topic, group or queue that it is for.
    pub name: Name,
    /// Tells apart the alarms of one thing.
    pub id: u32,
    pub(super) ring: fn(&mut World, &Alarm, &mut Trace),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlarmKind {
    BrokerSession,
    IsrCheck,
    PreferredElection,
    UncleanElection,
    OffsetsExpiry,
    GroupExpiry,
    OffsetsCleaner,
    Linger,
    SendRetry,
    LastSendRetry,
    RequestTimeout,
    DeliveryTimeout,
    CommitTimeout,
    CommitArrival,
    CommitRetry,
    BackgroundCommit,
    OffsetLookUp,
    ShareLock,
    ShareSession,
    SharePollInterval,
    Redelivery,
    MessageExpiry,
    ExpiryScan,
    Supervisor,
    Alert,
    /// A group gets this status.
    Burrow(Status),
}

impl PartialEq for Alarm {
    fn eq(&self, other: &Alarm) -> bool {
        (self.kind, &self.name, self.id) == (other.kind, &other.name, other.id)
    }
}

/// The clock on its way to a moment.
pub(super) struct Passage {
    since: Instant,
    until: Instant,
    /// The background runs before this are over.
    runs_from: Instant,
    /// Those of the present moment that have been made.
    cleaned_now: Vec<Timer>,
}

impl Passage {
    /// In thousandths.
    pub fn progress(&self, now: Instant) -> usize {
        ((now - self.since).0 * 1000 / (self.until - self.since).0.max(1)) as usize
    }
}

/// Takes each pending alarm with its moment.
pub(super) type Alarms<'a> = &'a mut dyn FnMut(Instant, Alarm);

impl World {
    /// Every pending timer with its moment. Of two at one moment, the one listed first fires first.
    pub fn timers(&self) -> Vec<(Instant, Timer)> {
        // The background runs of this very moment are over.
        self.timers_from(self.now + Millis(1))
    }

    fn timers_from(&self, runs_from: Instant) -> Vec<(Instant, Timer)> {
        let mut timers = Vec::new();
        work::spend(Cost::Entry, 1 + self.clients.len());
        let mut add = |due: Option<Instant>, timer| {
            work::spend(Cost::Look, 1);
            if let Some(due) = due.filter(|due| *due <= end_of_time()) {
                timers.push((due.max(self.now), timer));
            }
        };
        self.group_timers(&mut add);
        for open in self.open_transactions() {
            let timer = Timer::Transaction { producer: open.producer.clone(), id: open.id };
            add(Some(TRANSACTION_SWEEP.first_run_from(open.expiry.max(runs_from))), timer);
        }
        for topic in &self.topics {
            add(topic.next_cleaning(runs_from), Timer::Cleaning { topic: topic.name.clone() });
        }
        self.offsets_alarms(runs_from, &mut |due, alarm| add(Some(due), Timer::Chore(alarm)));
        self.cluster_chores(runs_from, &mut |due, alarm| add(Some(due), Timer::Chore(alarm)));
        let mut alarm = |due, alarm| add(Some(due), Timer::Alarm(alarm));
        self.cluster_alarms(&mut alarm);
        self.sending_alarms(&mut alarm);
        self.reading_alarms(&mut alarm);
        self.share_alarms(&mut alarm);
        self.queues_alarms(&mut alarm);
        self.monitors_alarms(&mut alarm);
        self.apps_alarms(&mut alarm);
        timers
    }

    pub(super) fn later_by(&self, duration: Millis) -> Result<Instant, Refusal> {
        let too_far = || Cause::TooFarAhead { limit_years: YEARS }.at(Place::Word(0));
        Some(self.now + duration).filter(|until| *until <= end_of_time()).ok_or_else(too_far)
    }

    pub(super) fn next_timer(&self) -> Option<Instant> {
        self.timers().into_iter().map(|(due, _)| due).min()
    }

    pub(super) fn plan_wait(&self, duration: Millis, out: &mut Trace) -> Result<Passage, Refusal> {
        let until = self.later_by(duration)?;
        out.emit(Event::Waited { duration });
        Ok(self.passage_to(until))
    }

    pub(super) fn passage_to(&self, until: Instant) -> Passage {
        Passage { since: self.now, until, runs_from: self.now + Millis(1), cleaned_now: Vec::new() }
    }

    /// Fires a timer or moves the clock to the next, and says whether the passage is over.
    pub(super) fn wait_turn(&mut self, passage: &mut Passage, out: &mut Trace) -> bool {
        let Passage { until, runs_from, cleaned_now, .. } = passage;
        let timers = self.timers_from(*runs_from).into_iter();
        // A topic is cleaned once per run, though one cleaning may leave work for the next.
        let is_cleaned = |timer: &Timer| work::each(Cost::Glance, cleaned_now.iter()).any(|other| other == timer);
        let waiting = timers.filter(|(due, timer)| *due > self.now || !is_cleaned(timer));
        match waiting.min_by_key(|(due, _)| *due) {
            Some((due, timer)) if due == self.now => {
                self.fire(&timer, out);
                self.notice(out);
                // The background runs of a moment come before its alarms, and not again after them.
                if matches!(timer, Timer::Alarm(_)) {
                    *runs_from = self.now + Millis(1);
                    cleaned_now.clear();
                }
                cleaned_now.extend(matches!(timer, Timer::Cleaning { .. } | Timer::Chore(_)).then_some(timer));
            }
            _ if *runs_from == self.now => {
                *runs_from = self.now + Millis(1);
                cleaned_now.clear();
            }
            Some((due, _)) if due <= *until => (self.now, *runs_from) = (due, due),
            _ => {
                self.now = *until;
                return true;
            }
        }
        false
    }

    fn fire(&mut self, timer: &Timer, out: &mut Trace) {
        match timer {
            Timer::Session { .. } | Timer::PollInterval { .. } | Timer::Rebalance { .. } => {
                self.fire_group_timer(timer, out)
            }
            Timer::Alarm(alarm) | Timer::Chore(alarm) => (alarm.ring)(self, alarm, out),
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
        work::spend(Cost::Look, self.logs.len());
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
    Instant(YEARS * 365 * Millis::DAY.0)
}
