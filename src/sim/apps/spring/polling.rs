//! What the container does around a poll, when partitions come and go, and when it stops.

use super::Chore;
use crate::sim::apps::{Job, Runner, Step};
use crate::sim::groups::Group;
use crate::sim::settings::{Key, Settings, Value};
use crate::sim::{Command, CommitWhat, Edge, Event, Instant, Move, Offsets, TopicPartition, Trace, World};

fn revoked(events: &[Event]) -> impl Iterator<Item = &TopicPartition> {
    events.iter().flat_map(|event| if let Event::Revoked { partitions, .. } = event { &partitions[..] } else { &[] })
}

impl World {
    /// A paused consumer still polls, which keeps it in its group.
    pub(in crate::sim::apps) fn is_paused(&self, runner: Runner) -> bool {
        let container = &self.thread(runner).container;
        !container.outstanding.is_empty() || container.nacked_until.is_some()
    }

    /// Says whether the poll can go ahead, or a commit blocks it.
    pub(in crate::sim::apps) fn before_container_poll(&mut self, runner: Runner, out: &mut Trace) -> bool {
        if !self.do_chores(runner, out) {
            return false;
        }
        // The rebalance listener commits what is pending before the poll gives partitions up.
        if self.is_container(runner) && !self.done_offsets(runner).is_empty() && self.would_revoke(runner) {
            self.container(runner).agenda.extend([Chore::Commit, Chore::Fix]);
        }
        self.do_chores(runner, out)
    }

    fn would_revoke(&self, runner: Runner) -> bool {
        let reader = &self.thread(runner).reader;
        let is_calm = |group: &Group| group.state() == "Stable" && group.unaware_leader().is_none();
        let is_seated = |consumer| self.membership(consumer).is_some() && !self.has_news(consumer);
        if self.group(self.app(runner).book()).is_some_and(is_calm) && self.consumer(reader).is_some_and(is_seated) {
            return false;
        }
        let (mut copy, mut trace) = (self.clone(), Trace::default());
        copy.poll_up_to(self.client_index(reader), 0, &mut trace);
        revoked(trace.since(0)).next().is_some()
    }

    /// `from` is where the poll's events begin. Gives when to poll again if no news comes first.
    pub(in crate::sim::apps) fn after_container_poll(
        &mut self,
        runner: Runner,
        from: usize,
        jobs: &[Job],
        out: &mut Trace,
    ) -> Instant {
        let (now, settings, was_paused) = (self.now, &self.app(runner).settings, self.is_paused(runner));
        let (time_out, tracks_acks) = (now + settings.millis(Key::PollTimeout), settings.flag(Key::AsyncAcks));
        if !self.is_container(runner) {
            return time_out;
        }
        self.follow_assignment(runner, from, out);
        let has_moved =
            self.consumer(&self.thread(runner).reader).is_some_and(|consumer| !consumer.next_offsets.is_empty());
        let poll_ends = *self.container(runner).poll_ends.get_or_insert(time_out);
        if !jobs.is_empty() || has_moved || now >= poll_ends {
            self.note_positions(runner);
            let thread = self.thread_mut(runner);
            let rejected = std::mem::take(&mut thread.container.rejected);
            let container = &mut thread.container;
            let fetched = jobs.iter().filter_map(Job::fetched).filter(|_| tracks_acks);
            container.outstanding.extend(fetched.map(|fetched| (fetched.at.clone(), fetched.offset, false)));
            container.agenda.extend(jobs.is_empty().then_some([Chore::Drain, Chore::Fix]).into_iter().flatten());
            container.nacked_until.take_if(|until| now > *until);
            (container.owes_chores, container.poll_ends) = (true, jobs.is_empty().then_some(time_out));
            let claims = self.consumer(&self.thread(runner).reader).map(|consumer| &consumer.claims);
            let is_kept = |(at, _): &(&TopicPartition, _)| claims.is_some_and(|claims| claims.get(at).is_some());
            let again: Offsets = rejected.iter().filter(is_kept).map(|(at, offset)| (at.clone(), *offset)).collect();
            self.commit_with_epochs(runner, again, out);
        }
        let poll_ends = self.thread(runner).container.poll_ends;
        poll_ends.filter(|_| !was_paused || self.is_paused(runner)).unwrap_or(now)
    }

    fn follow_assignment(&mut self, runner: Runner, from: usize, out: &mut Trace) {
        for at in revoked(out.since(from)) {
            self.is_commit_due(runner);
            let container = self.container(runner);
            container.fix.forget(at);
            container.rejected.remove(at);
            container.outstanding.retain(|(other, ..)| other != at);
            container.nacked_until = None;
        }
        // `AssignmentCommitOption.LATEST_ONLY_NO_TX`.
        let started_at_end = |event: &Event| match event {
            Event::Positioned { at, offset, why: Move::NoCommit(Edge::Latest), .. } => Some((at.clone(), *offset)),
            _ => None,
        };
        if !self.app(runner).ack_mode().is_empty() {
            self.commit_in_passing(runner, out.since(from).iter().filter_map(started_at_end).collect(), out);
        }
    }

    pub(super) fn commit_with_epochs(&mut self, runner: Runner, offsets: Offsets, out: &mut Trace) {
        self.container(runner).sending = self.with_epochs(offsets.clone());
        self.commit_in_passing(runner, offsets, out);
        self.container(runner).sending.clear();
    }

    fn commit_in_passing(&mut self, runner: Runner, offsets: Offsets, out: &mut Trace) {
        if !offsets.is_empty() {
            let client = self.thread(runner).reader.clone();
            _ = self.perform(Command::Commit { client, what: CommitWhat::Offsets(offsets) }, out);
        }
    }

    /// `stop()` lets the listener finish the poll in hand, which here takes no time, and commits what is pending.
    pub(in crate::sim::apps) fn wind_down(&mut self, runner: Runner, is_orderly: bool, out: &mut Trace) {
        if !self.is_container(runner) {
            return;
        }
        self.container(runner).owes_chores = false;
        let is_busy = |world: &World| {
            let thread = world.thread(runner);
            !thread.is_blocked() && !matches!(thread.next_step(), None | Some(Step::Poll | Step::Exit))
        };
        while is_orderly && is_busy(self) {
            self.take_step(runner, out);
        }
        if !self.thread(runner).is_blocked() && !self.app(runner).is_transactional() {
            let thread = self.thread_mut(runner);
            thread.backing_off = false;
            thread.container.agenda.extend([Chore::Commit, Chore::Fix]);
            self.do_chores(runner, out);
        }
        // It unsubscribes before it closes, which leaves the client nothing to commit by itself.
        let client = self.client_index(&self.thread(runner).reader);
        let manual = Settings { given: vec![(Key::EnableAutoCommit, Value::Word("false"))], ignored: Vec::new() };
        self.clients[client].settings.merge(&manual);
    }
}
