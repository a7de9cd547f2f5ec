//! When spring-kafka's `KafkaMessageListenerContainer` commits. It commits a record's offset + 1, not the position.

mod acks;
mod fix;
mod polling;

use super::{Runner, Service, Step};
use crate::sim::fingerprint::Print;
use crate::sim::offsets::Commit;
use crate::sim::settings::Key;
use crate::sim::{Command, CommitWhat, Failure, Instant, Millis, Offset, Offsets, TopicPartition, Trace, World};
use std::collections::BTreeMap;
use std::collections::VecDeque;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Container {
    agenda: VecDeque<Chore>,
    /// It has yet to do what comes before each poll.
    owes_chores: bool,
    /// The acknowledgments and the time that COUNT and TIME go by.
    count: i64,
    timed_from: Instant,
    has_new_ack: bool,
    /// When the poll that it waits in returns empty.
    poll_ends: Option<Instant>,
    /// Commits that a rebalance rejected, which it sends again after the next poll.
    rejected: BTreeMap<TopicPartition, Offset>,
    /// After a nack its partitions are paused until a poll returns later than this.
    nacked_until: Option<Instant>,
    /// With `asyncAcks`: the last poll's offsets that are not committed yet, each with whether it is acknowledged.
    outstanding: Vec<(TopicPartition, Offset, bool)>,
    /// The commit that it is making, with its leader epochs.
    sending: Vec<Commit>,
    fix: fix::Memory,
    pub(super) trouble: Trouble,
}

/// Why the current record is not done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub(super) enum Trouble {
    #[default]
    Threw,
    CommitFailed,
    Nacked,
    NackRefused,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
enum Chore {
    /// Commit if the ack mode says so.
    Weigh,
    /// Commit however few COUNT has counted.
    Drain,
    Commit,
    Fix,
}

impl Container {
    pub(super) fn started(now: Instant) -> Container {
        Container { timed_from: now, ..Container::default() }
    }

    pub(super) fn count_ack(&mut self) {
        (self.count, self.has_new_ack) = (self.count + 1, true);
    }

    pub(super) fn committed(&mut self, offsets: &Offsets) {
        for (at, offset) in offsets {
            self.fix.committed.insert(at.clone(), *offset);
            self.rejected.remove(at);
        }
    }
}

impl Container {
    /// It waits in a poll whose empty return would give it something to do.
    pub(super) fn poll_end_that_matters(&self, has_acks: bool) -> Option<Instant> {
        self.poll_ends.filter(|_| has_acks || !self.rejected.is_empty() || self.nacked_until.is_some())
    }

    /// It is in the middle of a poll, with nothing else to do.
    pub(super) fn waits_at(&self, now: Instant) -> bool {
        self.agenda.is_empty() && self.poll_ends.is_some_and(|end| end > now)
    }

    /// When `ack-time` will have passed.
    pub(super) fn ack_time_ends(&self, service: &Service) -> Option<Instant> {
        service.times_acks().then(|| self.timed_from.beyond(service.settings.millis(Key::AckTime)))
    }

    pub(super) fn print(&self, service: &Service, print: &mut Print) {
        let Container { agenda, owes_chores, count, has_new_ack, rejected, outstanding, fix, trouble, .. } = self;
        print.add((agenda, owes_chores, rejected, outstanding, trouble));
        print.add((service.counts_acks().then_some(count), has_new_ack));
        let fix = service.settings.flag(Key::FixTxOffsets).then_some(fix);
        print.add(fix);
        if fix.is_some() || !rejected.is_empty() || !outstanding.is_empty() {
            print.pin_offsets();
        }
        let after_nack = self.nacked_until.map(|until| until.beyond(Millis(0)));
        for moment in [self.poll_ends, after_nack, self.ack_time_ends(service)] {
            print.each(moment, Print::until);
        }
    }
}

impl Service {
    pub fn is_spring(&self) -> bool {
        self.settings.word(Key::Framework) == "spring"
    }

    /// Empty where the container does not commit.
    fn ack_mode(&self) -> &'static str {
        if self.is_spring() && self.commits() != "auto" { self.settings.word(Key::AckMode) } else { "" }
    }

    fn counts_acks(&self) -> bool {
        self.ack_mode().starts_with("count")
    }

    fn times_acks(&self) -> bool {
        self.ack_mode().ends_with("time")
    }

    pub fn acknowledges_by_hand(&self) -> bool {
        self.ack_mode().starts_with("manual")
    }

    pub(super) fn commits_each_record(&self) -> bool {
        self.ack_mode() == "record" || (self.ack_mode() == "manual_immediate" && !self.has_workers())
    }

    pub(super) fn commits_after_poll(&self) -> bool {
        !self.ack_mode().is_empty() && !self.commits_each_record() && !self.is_transactional()
    }
}

impl World {
    fn container(&mut self, runner: Runner) -> &mut Container {
        &mut self.thread_mut(runner).container
    }

    pub(super) fn is_container(&self, runner: Runner) -> bool {
        self.app(runner).is_spring() && self.thread(runner).boss.is_none()
    }

    /// What the container does before its next record or poll. A chore stays on the agenda until it is done.
    pub(super) fn container_chore(&mut self, runner: Runner) -> Option<Step> {
        let (service, thread) = (self.app(runner), self.thread(runner));
        if !self.is_container(runner) || thread.backing_off {
            return None;
        }
        let (counts, times, is_idle) = (service.counts_acks(), service.times_acks(), thread.jobs.is_empty());
        let is_automatic = service.ack_mode().is_empty();
        let container = self.container(runner);
        if std::mem::take(&mut container.has_new_ack) && (counts || times) {
            container.agenda.push_back(Chore::Weigh);
        }
        if is_idle && std::mem::take(&mut container.owes_chores) {
            container.agenda.extend([Chore::Weigh, Chore::Fix]);
        }
        loop {
            let chore = *self.container(runner).agenda.front()?;
            let commits = match chore {
                Chore::Commit if !is_automatic && !self.done_offsets(runner).is_empty() => return Some(Step::Commit),
                Chore::Fix if self.has_offsets_to_fix(runner) => return Some(Step::FixOffsets),
                Chore::Weigh => self.is_commit_due(runner),
                Chore::Drain => counts && std::mem::take(&mut self.container(runner).count) > 0,
                _ => false,
            };
            let agenda = &mut self.container(runner).agenda;
            if commits { agenda[0] = Chore::Commit } else { _ = agenda.pop_front() }
        }
    }

    /// Takes the chores within the current step, and says whether it got through without blocking.
    fn do_chores(&mut self, runner: Runner, out: &mut Trace) -> bool {
        while let Some(step) = self.container_chore(runner).filter(|_| !self.thread(runner).is_blocked()) {
            self.reader_step(runner, step, out);
        }
        !self.thread(runner).is_blocked()
    }

    /// The container's `processCommits`. A limit that is reached starts afresh, even with nothing to commit.
    pub(super) fn is_commit_due(&mut self, runner: Runner) -> bool {
        let (service, container, now) = (self.app(runner), &self.thread(runner).container, self.now);
        if !service.counts_acks() && !service.times_acks() {
            return service.commits_after_poll();
        }
        let is_due = (service.counts_acks() && container.count >= service.settings.number(Key::AckCount))
            || (service.times_acks() && now - container.timed_from > service.settings.millis(Key::AckTime));
        if is_due {
            let container = self.container(runner);
            (container.count, container.timed_from) = (0, now);
        }
        is_due
    }

    pub(super) fn container_commit_step(&mut self, runner: Runner, out: &mut Trace) {
        let commits = self.with_epochs(self.done_offsets(runner));
        let Some(result) = self.container_commit(runner, commits, out) else { return };
        self.thread_mut(runner).acks = BTreeMap::default();
        // A commit of one record is made within the listener's call, so its failure looks like the record's.
        if result.is_err_and(|failure| failure.name == Failure::NOT_A_MEMBER.name)
            && self.thread(runner).in_job
            && self.app(runner).commits_each_record()
        {
            self.handle_error(runner, Trouble::CommitFailed, false);
        }
    }

    /// Each offset with the leader epoch of the record before it.
    pub(super) fn with_epochs(&self, offsets: Offsets) -> Vec<Commit> {
        let epoch = |at: &TopicPartition, offset: Offset| Some(self.log(at)?.epoch_at(Offset(offset.0 - 1)));
        offsets.into_iter().map(|(at, offset)| Commit { epoch: epoch(&at, offset), at, offset }).collect()
    }

    /// Offsets that an application spells out carry no leader epoch, but a container's do.
    pub(in crate::sim) fn spelt_commits(&self, offsets: &Offsets) -> Vec<Commit> {
        let mut threads = self.services().iter().flat_map(|service| &service.threads);
        let sender = threads.find(|thread| !thread.container.sending.is_empty());
        sender.map_or_else(|| Commit::plain(offsets), |thread| thread.container.sending.clone())
    }

    /// `commitSync`. `None` until it has returned.
    fn container_commit(
        &mut self,
        runner: Runner,
        commits: Vec<Commit>,
        out: &mut Trace,
    ) -> Option<Result<(), Failure>> {
        let (client, from) = (self.thread(runner).reader.clone(), out.len());
        let offsets: Offsets = commits.iter().map(|commit| (commit.at.clone(), commit.offset)).collect();
        if !offsets.is_empty() {
            self.container(runner).sending = commits;
            let what = CommitWhat::Offsets(offsets.clone());
            let returned = self.call(runner, &client.clone(), Command::Commit { client, what }, out);
            self.container(runner).sending.clear();
            _ = returned?;
        }
        let (failure, container) = (out.failure_since(from), self.container(runner));
        match failure {
            None => container.committed(&offsets),
            Some(Failure::REBALANCING) => container.rejected.extend(offsets),
            Some(_) => {}
        }
        Some(failure.map_or(Ok(()), Err))
    }
}
