//! When spring-kafka's `KafkaMessageListenerContainer` commits. It always commits a record's offset + 1.

use super::{Job, Misdeed, Runner, Service, Step, What};
use crate::sim::collections::VecMap;
use crate::sim::settings::Key;
use crate::sim::{Command, CommitWhat, Edge, Event, Instant, Move, Offset, Offsets, TopicPartition, Trace, World};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Container {
    /// Records acknowledged since the last commit, and when that was.
    count: i64,
    last_commit: Instant,
    /// What `fixTxOffsets` compares the positions with before the next poll.
    to_check: VecMap<TopicPartition, Offset>,
    /// With `asyncAcks`: the last poll's offsets that are not committed yet, each with whether it is acknowledged.
    outstanding: Vec<(TopicPartition, Offset, bool)>,
}

impl Container {
    pub(super) fn started(now: Instant) -> Container {
        Container { last_commit: now, ..Container::default() }
    }

    pub(super) fn count_ack(&mut self) {
        self.count += 1;
    }

    pub(super) fn committed(&mut self, offsets: &Offsets, now: Instant) {
        (self.count, self.last_commit) = (0, now);
        offsets.iter().for_each(|(at, offset)| self.to_check.insert(at.clone(), *offset));
    }

    pub(super) fn sought(&mut self, partitions: &[&TopicPartition]) {
        partitions.iter().for_each(|at| _ = self.to_check.remove(at));
        self.outstanding.retain(|(at, ..)| !partitions.contains(&at));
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

    pub fn acknowledges_by_hand(&self) -> bool {
        self.ack_mode().starts_with("manual")
    }

    pub(super) fn commits_each_record(&self) -> bool {
        self.ack_mode() == "record" || (self.ack_mode() == "manual_immediate" && !self.has_workers())
    }

    pub(super) fn commits_after_poll(&self) -> bool {
        !self.ack_mode().is_empty() && !self.commits_each_record() && !self.is_transactional()
    }

    pub(super) fn commits_recovered(&self) -> bool {
        !self.ack_mode().is_empty() && !self.acknowledges_by_hand()
    }
}

impl World {
    /// What the container does before it polls again.
    pub(super) fn container_chore(&self, runner: Runner) -> Option<Step> {
        let (service, container) = (self.app(runner), &self.thread(runner).container);
        let by_count = container.count >= service.settings.number(Key::AckCount);
        let by_time = self.now - container.last_commit > service.settings.millis(Key::AckTime);
        let is_due = match service.ack_mode() {
            "" => false,
            "time" => by_time,
            "count" => by_count,
            "count_time" => by_count || by_time,
            _ => true,
        };
        if is_due && !self.done_offsets(runner).is_empty() {
            Some(Step::Commit)
        } else {
            (!self.offsets_to_fix(runner).is_empty()).then_some(Step::FixOffsets)
        }
    }

    /// The positions that are ahead of what was just committed, which means past a marker.
    fn offsets_to_fix(&self, runner: Runner) -> Offsets {
        let thread = self.thread(runner);
        let Some(consumer) =
            self.consumer(&thread.reader).filter(|_| self.app(runner).settings.flag(Key::FixTxOffsets))
        else {
            return Vec::new();
        };
        let ahead = |(at, committed): (&TopicPartition, &Offset)| {
            Some((at.clone(), consumer.offset(at).filter(|position| position > committed)?))
        };
        thread.container.to_check.iter().filter_map(ahead).collect()
    }

    pub(super) fn fix_offsets(&mut self, runner: Runner, out: &mut Trace) {
        if self.commit_now(runner, CommitWhat::Offsets(self.offsets_to_fix(runner)), out) {
            self.thread_mut(runner).container.to_check = VecMap::default();
        }
    }

    /// `from` is where the poll's events begin.
    pub(super) fn after_container_poll(&mut self, runner: Runner, from: usize, jobs: &[Job], out: &mut Trace) {
        let (service, name) = (self.app(runner), self.thread(runner).reader.clone());
        if service.ack_mode().is_empty() {
            return;
        }
        let fetched = || jobs.iter().filter_map(Job::fetched);
        let mut to_check = VecMap::default();
        // From 4.1 `nextOffsets()` also shows the partitions in which a poll passed only markers.
        if service.settings.word(Key::SpringVersion) == "4.2" {
            let moved = self.consumer(&name).into_iter().flat_map(|consumer| &consumer.next_offsets);
            let is_quiet = |at: &TopicPartition| {
                fetched().all(|fetched| fetched.at != *at) && self.thread(runner).acks.get(at).is_none()
            };
            moved.filter(|next| is_quiet(&next.at)).for_each(|next| to_check.insert(next.at.clone(), Offset(-1)));
        }
        // `AssignmentCommitOption.LATEST_ONLY_NO_TX`.
        let started_at_end = |event: &Event| match event {
            Event::Positioned { at, offset, why: Move::NoCommit(Edge::Latest), .. } if !service.is_transactional() => {
                Some((at.clone(), *offset))
            }
            _ => None,
        };
        let starts: Offsets = out.since(from).iter().filter_map(started_at_end).collect();
        let tracks_acks = service.settings.flag(Key::AsyncAcks);
        let container = &mut self.thread_mut(runner).container;
        container.to_check = to_check;
        container
            .outstanding
            .extend(fetched().filter(|_| tracks_acks).map(|fetched| (fetched.at.clone(), fetched.offset, false)));
        if !starts.is_empty() {
            _ = self.perform(Command::Commit { client: name, what: CommitWhat::Offsets(starts) }, out);
        }
    }

    /// With `asyncAcks` the consumer is paused until every record of the last poll is acknowledged.
    pub(super) fn awaits_acks(&self, runner: Runner) -> bool {
        !self.thread(runner).container.outstanding.is_empty()
    }

    /// `acknowledge()`. From another thread it is only queued for the consumer's.
    pub(super) fn acknowledge_step(&mut self, runner: Runner) {
        let job = self.job(runner);
        let Some(fetched) = job.fetched() else { return };
        if self.apps.services[runner.service].strike(&job.fact.name(), &[Misdeed::ForgetAck]).is_some() {
            return;
        }
        let boss = Runner { thread: self.thread(runner).boss.unwrap_or(runner.thread), ..runner };
        if !self.app(runner).settings.flag(Key::AsyncAcks) {
            return self.note_done(boss, &job);
        }
        let (now, thread) = (self.now, self.thread_mut(boss));
        let outstanding = &mut thread.container.outstanding;
        outstanding
            .iter_mut()
            .filter(|(at, offset, _)| (at, offset) == (&fetched.at, &fetched.offset))
            .for_each(|entry| entry.2 = true);
        // A commit waits for the gaps before it to close.
        while let Some(index) =
            outstanding.iter().position(|(at, ..)| *at == fetched.at).filter(|index| outstanding[*index].2)
        {
            thread.acks.insert(fetched.at.clone(), outstanding.remove(index).1.next());
        }
        if outstanding.is_empty() {
            thread.rests_until = now;
        }
    }

    /// `nack()` commits what is pending, seeks back, and sleeps for the back-off.
    pub(super) fn nack(&mut self, runner: Runner, job: &Job, out: &mut Trace) {
        self.end_writes(runner, false);
        self.hop(runner, job, What::Threw(0), out);
        self.thread_mut(runner).plan = [Step::Retry].into();
    }
}
