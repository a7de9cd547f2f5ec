//! The steps by which a service reads, and tells its broker how far it has come.

use super::spring::Trouble;
use super::{Fact, Job, Origin, Runner, Step, What};
use crate::sim::offsets::Commit;
use crate::sim::queues::{QueueCommand, QueueEvent, Session};
use crate::sim::reading::ReadingCommand;
use crate::sim::sending::SendingCommand;
use crate::sim::settings::Key;
use crate::sim::{Command, CommitWhat, Event, Failure, Name, Offsets, Trace, World};
use std::sync::Arc;

/// A loop that has handed its workers this much stops polling until they have caught up.
pub(super) const LONGEST_BACKLOG: usize = 1000;

impl World {
    pub(super) fn reader_step(&mut self, runner: Runner, step: Step, out: &mut Trace) {
        match step {
            Step::Poll => self.poll_step(runner, out),
            Step::Get => self.get_step(runner, out),
            Step::HandOff => self.hand_off(runner, out),
            Step::Ack => self.acknowledge_step(runner),
            Step::Store => self.store_step(runner, out),
            Step::FixOffsets => self.fix_offsets(runner, out),
            Step::SendOffsets => self.send_offsets_step(runner, out),
            _ => self.commit_step(runner, out),
        }
    }

    pub(super) fn client_index(&self, name: &Name) -> usize {
        self.clients.iter().position(|client| client.name == *name).unwrap_or_else(|| unreachable!())
    }

    /// An error that the loop does not catch ends it.
    pub(super) fn give_out(&mut self, runner: Runner, failure: Failure) {
        let thread = self.thread_mut(runner);
        (thread.plan, thread.uncaught) = ([Step::Exit].into(), Some(failure));
    }

    pub(super) fn rest(&mut self, runner: Runner) {
        self.thread_mut(runner).rests_until = self.now + self.app(runner).settings.millis(Key::PollTimeout);
    }

    pub(super) fn is_swamped(&self, runner: Runner) -> bool {
        let workers = self.app(runner).threads.iter().filter(|thread| thread.boss == Some(runner.thread));
        workers.map(|worker| worker.jobs.len()).sum::<usize>() >= LONGEST_BACKLOG
    }

    fn poll_step(&mut self, runner: Runner, out: &mut Trace) {
        if !self.before_container_poll(runner, out) {
            return;
        }
        let (name, from) = (self.thread(runner).reader.clone(), out.len());
        let client = self.client_index(&name);
        if self.is_swamped(runner) {
            // It polls with its partitions paused, which keeps it in the group.
            self.clients[client].consumer_mut().last_poll = self.now;
            return self.rest(runner);
        }
        self.reset_new_partitions(runner, out);
        if self.is_paused(runner) {
            self.poll_up_to(client, 0, out);
        } else if let Err(failure) = self.perform(Command::Poll { consumer: name }, out) {
            return self.give_out(runner, failure);
        }
        let consumer = self.clients[client].consumer_mut();
        // From here on the service keeps track of them.
        consumer.done = consumer.polled.len();
        let jobs: Vec<Job> = consumer.polled.iter().map(Job::from).collect();
        self.thread_mut(runner).rests_until = self.after_container_poll(runner, from, &jobs, out);
        if !jobs.is_empty() {
            self.receive(runner, jobs, out);
        }
    }

    /// Starts on the records of a poll.
    pub(super) fn receive(&mut self, runner: Runner, jobs: Vec<Job>, out: &mut Trace) {
        for job in &jobs {
            job.fetched()
                .into_iter()
                .for_each(|fetched| self.hop(runner, job, What::Received(fetched.at.topic.clone()), out));
        }
        self.thread_mut(runner).rests_until = self.now;
        self.open_batch(runner, jobs);
    }

    /// Whether a unit of work that takes a whole batch has room for another message.
    pub(super) fn can_get_more(&self, runner: Runner) -> bool {
        let (service, thread) = (self.app(runner), self.thread(runner));
        let has_room = thread.done.len() < service.settings.number(Key::MaxPollRecords) as usize;
        service.reads_queue()
            && matches!(service.commits(), "after-batch" | "finally")
            && has_room
            && thread.rests_until <= self.now
    }

    fn get_step(&mut self, runner: Runner, out: &mut Trace) {
        let (service, connection, from) = (self.app(runner), self.thread(runner).reader.clone(), out.len());
        let is_jms = self.client(&connection).is_some_and(|client| self.session(client) != Session::Mqi);
        let (queue, syncpoint) = (service.book().clone(), is_jms || service.commits() != "auto");
        if self.is_swamped(runner) {
            return self.rest(runner);
        }
        let result = self.perform(
            Command::Queue(QueueCommand::Get { connection, queue: queue.clone(), syncpoint, under_cursor: false }),
            out,
        );
        let got = out.since(from).iter().rev().find_map(|event| match event {
            Event::Queue(QueueEvent::Got { message, .. }) => Some(message.clone()),
            _ => None,
        });
        let Some(message) = got else {
            return match result {
                // To a loop an empty queue is no error.
                Ok(()) | Err(Failure::NO_MESSAGE | Failure::GET_INHIBITED) => {
                    out.forget_failures(from);
                    // The move of a poison message is final only with a commit, though nothing was received.
                    let is_move = |event: &Event| matches!(event, Event::Queue(QueueEvent::Requeued { .. }));
                    if !self.thread(runner).in_batch && out.since(from).iter().any(is_move) {
                        return self.thread_mut(runner).plan.push_back(Step::Commit);
                    }
                    self.rest(runner)
                }
                Err(failure) => self.give_out(runner, failure),
            };
        };
        let fact = Arc::new(Fact::from(&message));
        let job = Job { fact, origin: Origin::Message(queue.clone(), message) };
        self.hop(runner, &job, What::Received(queue), out);
        self.thread_mut(runner).rests_until = self.now;
        if self.thread(runner).in_batch {
            self.thread_mut(runner).jobs.push_back(job)
        } else {
            self.open_batch(runner, vec![job])
        }
    }

    /// The worker with the least to do gets it, and the loop counts it as done.
    fn hand_off(&mut self, runner: Runner, out: &mut Trace) {
        let job = self.job(runner);
        let workers =
            self.app(runner).threads.iter().enumerate().filter(|(_, thread)| thread.boss == Some(runner.thread));
        let Some((thread, _)) = workers.min_by_key(|(_, worker)| worker.jobs.len()) else { return };
        let worker = Runner { thread, ..runner };
        self.hop(runner, &job, What::HandedOff, out);
        if !self.app(runner).acknowledges_by_hand() {
            self.note_done(runner, &job);
        }
        self.thread_mut(worker).jobs.push_back(job);
        if self.thread(worker).plan.is_empty() {
            self.replan(worker);
        }
    }

    /// The next commit of what is done will pass this record.
    pub(super) fn note_done(&mut self, runner: Runner, job: &Job) {
        if let Some(fetched) = job.fetched().filter(|_| !self.app(runner).reads_share_group()) {
            let thread = self.thread_mut(runner);
            let acked = thread.acks.entry(fetched.at.clone()).or_default();
            *acked = fetched.offset.next().max(*acked);
            thread.container.count_ack();
        }
    }

    /// Stores the offset after the current record, or before the work that after the whole batch.
    fn store_step(&mut self, runner: Runner, out: &mut Trace) {
        let thread = self.thread(runner).clone();
        let client = self.client_index(&thread.reader);
        let count = if thread.in_job { 1 } else { thread.jobs.len() };
        for fetched in thread.jobs.iter().take(count).filter_map(Job::fetched) {
            if let Some(claim) = self.clients[client].consumer_mut().claims.get_mut(&fetched.at) {
                claim.processed = Some(fetched.offset.next());
            }
        }
        _ = self.perform(Command::Reading(ReadingCommand::StoreOffsets { consumer: thread.reader }), out);
    }

    /// The offsets that are done, of the partitions that the consumer still has.
    pub(super) fn done_offsets(&self, runner: Runner) -> Offsets {
        let thread = self.thread(runner);
        let is_assigned = |at| self.consumer(&thread.reader).is_some_and(|consumer| consumer.claims.contains_key(at));
        thread.acks.iter().filter(|(at, _)| is_assigned(*at)).map(|(at, offset)| (at.clone(), *offset)).collect()
    }

    fn commit_step(&mut self, runner: Runner, out: &mut Trace) {
        let (service, client) = (self.app(runner), self.thread(runner).reader.clone());
        if service.reads_queue() {
            let is_acknowledging =
                self.client(&client).is_some_and(|client| client.settings.word(Key::Session) == "client");
            let commit = if is_acknowledging {
                Command::Queue(QueueCommand::Acknowledge { connection: client })
            } else {
                Command::Commit { client, what: CommitWhat::All }
            };
            self.perform(commit, out).unwrap_or_else(|failure| self.give_out(runner, failure));
        } else if service.is_spring() {
            self.container_commit_step(runner, out);
        } else if service.commits() == "after-record" {
            self.commit_done(runner, out);
        } else if service.commits() == "async" {
            _ = self.perform(
                Command::Reading(ReadingCommand::CommitAsync { consumer: client, what: CommitWhat::All }),
                out,
            );
            self.thread_mut(runner).acks = Default::default();
        } else if let Some(result) = self.commit_now(runner, CommitWhat::All, out) {
            self.thread_mut(runner).acks = Default::default();
            // Work that is not committed first could be done twice, which is what this loop is there to prevent.
            if result.is_err() && self.app(runner).commits() == "before-work" {
                self.seek_back(runner, false, out);
                self.rest(runner);
            }
        }
    }

    /// Commits each partition's last done offset + 1, and says whether the call has returned.
    pub(super) fn commit_done(&mut self, runner: Runner, out: &mut Trace) -> bool {
        let offsets = self.done_offsets(runner);
        let returned = offsets.is_empty() || self.commit_now(runner, CommitWhat::Offsets(offsets), out).is_some();
        if returned {
            self.thread_mut(runner).acks = Default::default();
        }
        returned
    }

    /// `commitSync`. `None` until it has returned.
    fn commit_now(&mut self, runner: Runner, what: CommitWhat, out: &mut Trace) -> Option<Result<(), Failure>> {
        let client = self.thread(runner).reader.clone();
        self.call(runner, &client.clone(), Command::Commit { client, what }, out)
    }

    pub(super) fn begin_step(&mut self, runner: Runner, out: &mut Trace) {
        let producer = self.thread(runner).transactor.clone();
        self.perform(Command::Sending(SendingCommand::Begin { producer }), out)
            .unwrap_or_else(|failure| self.give_out(runner, failure));
    }

    fn send_offsets_step(&mut self, runner: Runner, out: &mut Trace) {
        let (thread, from) = (self.thread(runner), out.len());
        let (producer, reader) = (self.client_index(&thread.transactor), self.client_index(&thread.reader));
        let commits = match self.app(runner).transacts_each_record() {
            true if self.is_container(runner) => self.with_epochs(self.done_offsets(runner)),
            true => Commit::plain(&self.done_offsets(runner)),
            false => self.clients[reader].consumer().commits(),
        };
        self.send_commits(producer, reader, commits, out);
        match out.failure_since(from) {
            // A container sends them within the listener's call, so their failure looks like the record's.
            Some(failure)
                if failure.name == Failure::NOT_A_MEMBER.name
                    && self.recovers_after_rollback(runner)
                    && self.thread(runner).in_job =>
            {
                self.handle_error(runner, Trouble::CommitFailed, false);
            }
            Some(failure) => self.give_out(runner, failure),
            None => {}
        }
    }

    pub(super) fn commit_transaction_step(&mut self, runner: Runner, out: &mut Trace) {
        let client = self.thread(runner).transactor.clone();
        match self.call(runner, &client.clone(), Command::Commit { client, what: CommitWhat::All }, out) {
            Some(Ok(())) => {
                let offsets = self.done_offsets(runner);
                let thread = self.thread_mut(runner);
                thread.acks = Default::default();
                thread.container.committed(&offsets);
                self.confirm_requests(runner, out);
            }
            Some(Err(failure)) => self.give_out(runner, failure),
            None => {}
        }
    }
}
