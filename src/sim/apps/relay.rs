//! An outbox relay: claim rows with `FOR UPDATE SKIP LOCKED` under a lease, commit the claim, publish, mark.

use super::database::{Database, OutboxRow, Status, Write};
use super::thread::Call;
use super::{Job, Misdeed, Origin, Runner, Service, Step, What};
use crate::limits::work::{self, Cost};
use crate::sim::settings::Key;
use crate::sim::{Instant, Name, Trace, World};
use std::collections::HashSet;

impl OutboxRow {
    pub(super) fn job(&self) -> Job {
        Job { fact: self.fact.clone(), origin: Origin::Row(self.id, self.topic.clone()) }
    }

    pub fn holder(&self, now: Instant) -> Option<&(Name, Instant)> {
        self.lease.as_ref().filter(|(_, until)| self.status == Status::Pending && now < *until)
    }
}

impl Service {
    pub(super) fn claimable<'a>(&self, database: &'a Database, now: Instant) -> Vec<&'a OutboxRow> {
        let (rule, mut keys_seen) = (self.settings.word(Key::ClaimRule), HashSet::new());
        let is_wanted = |row: &&'a OutboxRow| {
            let is_free = row.status == Status::Pending && row.holder(now).is_none() && !database.is_locked(row);
            match (rule, &row.fact.key) {
                ("after-last-id", _) => row.id > self.last_id,
                ("oldest-per-key", Some(key)) if row.status != Status::Published => keys_seen.insert(key) && is_free,
                _ => is_free,
            }
        };
        work::each(Cost::Look, &database.outbox)
            .filter(is_wanted)
            .take(self.settings.number(Key::ClaimSize) as usize)
            .collect()
    }

    /// Its first look at the table after `now`.
    pub(super) fn next_claim(&self, now: Instant) -> Instant {
        let interval = self.settings.number(Key::ClaimInterval);
        Instant((now.0 / interval + 1) * interval)
    }
}

impl World {
    pub(super) fn relay_step(&mut self, runner: Runner, step: Step, out: &mut Trace) {
        match step {
            Step::Claim => self.claim(runner, out),
            Step::Send => self.publish_row(runner, out),
            Step::Mark => self.mark_rows(runner, out),
            _ => {
                self.end_writes(runner, true);
                self.thread(runner).jobs.iter().for_each(|job| self.hop(runner, job, What::Claimed, out));
            }
        }
    }

    fn claim(&mut self, runner: Runner, out: &mut Trace) {
        let relay = self.app(runner);
        let Some(database) = relay.database.as_ref().and_then(|name| self.database(name)) else { return };
        let rows = relay.claimable(database, self.now);
        let (owner, until) = (relay.name.clone(), self.now + relay.settings.millis(Key::Lease));
        let leases: Vec<_> = rows.iter().map(|row| Write::Lease { id: row.id, owner: owner.clone(), until }).collect();
        let jobs: Vec<_> = rows.iter().map(|row| row.job()).collect();
        // With nothing pending, looking again would find nothing until a row is written.
        let is_drained = jobs.is_empty() && database.count(Status::Pending) == 0;
        self.thread_mut(runner).rests_until = if is_drained { Instant(i64::MAX) } else { relay.next_claim(self.now) };
        leases.into_iter().for_each(|lease| _ = self.write(runner, lease, false, out));
        if !jobs.is_empty() {
            self.open_batch(runner, jobs);
        }
    }

    /// A relay's fault fails its send.
    fn publish_row(&mut self, runner: Runner, out: &mut Trace) {
        let (job, by) = (self.job(runner), self.thread(runner).reader.clone());
        let Origin::Row(_, topic) = &job.origin else { return };
        let is_first_try = self.thread(runner).call == Call::NotMade;
        let is_struck =
            is_first_try && self.apps.services[runner.service].strike(&job.fact.name(), &Misdeed::ALL).is_some();
        let sent = if is_struck {
            Some(false)
        } else {
            self.deliver(runner, &job.fact, (topic, None), &by, out).map(|result| result.is_ok())
        };
        if let Some(sent) = sent {
            self.hop(runner, &job, if sent { What::Sent(topic.clone()) } else { What::SendFailed }, out);
            self.leave_job(runner, sent);
        }
    }

    /// The owner check protects the mark. It comes too late to protect the send.
    fn mark_rows(&mut self, runner: Runner, out: &mut Trace) {
        let (name, limit) = (self.app(runner).name.clone(), self.app(runner).settings.number(Key::MaxAttempts));
        let mut all_sent = true;
        for (job, sent) in std::mem::take(&mut self.thread_mut(runner).done) {
            let Origin::Row(id, _) = job.origin else { continue };
            let Some(row) = self.database_of(runner).and_then(|database| database.row_mut(id)) else { continue };
            let what = if row.lease.take_if(|(owner, _)| *owner == name).is_none() {
                Some(What::LeaseLost)
            } else if sent {
                row.status = Status::Published;
                Some(What::MarkedPublished)
            } else {
                row.failures += 1;
                (i64::from(row.failures) >= limit).then(|| row.status = Status::Failed).map(|()| What::MarkedFailed)
            };
            all_sent &= sent || what == Some(What::MarkedFailed);
            if all_sent {
                self.apps.services[runner.service].last_id = id;
            }
            what.into_iter().for_each(|what| self.hop(runner, &job, what, out));
        }
    }
}
