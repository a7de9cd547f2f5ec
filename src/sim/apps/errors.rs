//! Faults, and what a loop does about an exception. Retrying follows spring-kafka's `DefaultErrorHandler`, and in a
//! transaction its `DefaultAfterRollbackProcessor`.

use super::handler::Halt;
use super::spring::Trouble;
use super::{AppEvent, Call, Job, Runner, Service, Step, What};
use crate::sim::queues::QueueCommand;
use crate::sim::reading::ReadingCommand;
use crate::sim::sending::SendingCommand;
use crate::sim::settings::Key;
use crate::sim::txn::Phase;
use crate::sim::{Command, Millis, Name, Target, TopicPartition, Trace, World};

mod dead_letters;

pub use dead_letters::DLT_PREFIX;

#[derive(Clone, Debug, PartialEq, Hash, serde::Serialize)]
pub struct Fault {
    pub value: Name,
    /// How many more times it strikes. `None` is always.
    pub times: Option<u32>,
    pub does: Misdeed,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Misdeed {
    Throw,
    /// An exception that is never retried.
    ThrowFatal,
    /// The work is done, and the listener does not acknowledge it.
    ForgetAck,
    Nack,
}

impl Misdeed {
    pub const NAMES: &[&str] = &["throw", "throw-fatal", "forget-ack", "nack"];
    pub const ALL: [Misdeed; 4] = [Misdeed::Throw, Misdeed::ThrowFatal, Misdeed::ForgetAck, Misdeed::Nack];
}

impl Service {
    pub fn on_error(&self) -> &'static str {
        let retries_anyway = self.is_spring() || self.reads_queue() || self.settings.flag(Key::DeadLetter);
        let by_default = retries_anyway && self.commits() != "finally" && !self.settings.is_given(Key::OnError);
        if by_default { "retry" } else { self.settings.word(Key::OnError) }
    }

    /// Where what it gives up on goes, if anywhere.
    pub fn dead_letters_of(&self, input: &Name) -> Option<Name> {
        let is_old = self.settings.word(Key::SpringVersion) == "3.2" && !self.settings.is_given(Key::DltSuffix);
        let suffix = if is_old { ".DLT" } else { self.settings.word(Key::DltSuffix) };
        self.settings.flag(Key::DeadLetter).then(|| format!("{input}{suffix}").into())
    }

    pub(super) fn back_off(&self, attempt: u32) -> Millis {
        let (first, factor) = (self.settings.number(Key::BackOff), self.settings.number(Key::BackOffMultiplier));
        let grown = first.saturating_mul(factor.saturating_pow(attempt.saturating_sub(1)));
        Millis(grown.min(self.settings.number(Key::BackOffMax).max(first)))
    }

    /// Uses up one strike of a fault on `value` that does one of `these`.
    pub(super) fn strike(&mut self, value: &Name, these: &[Misdeed]) -> Option<Misdeed> {
        let index = self.faults.iter().position(|fault| fault.value == *value && these.contains(&fault.does))?;
        let Fault { times, does, .. } = &mut self.faults[index];
        *times = times.map(|times| times - 1);
        Some(if *times == Some(0) { self.faults.remove(index).does } else { *does })
    }
}

impl World {
    pub(super) fn meet_fault(&mut self, runner: Runner, job: &Job) -> Result<(), Halt> {
        match self.apps.services[runner.service]
            .strike(&job.fact.name(), &[Misdeed::Throw, Misdeed::ThrowFatal, Misdeed::Nack])
        {
            None => Ok(()),
            Some(Misdeed::Nack) if self.is_container(runner) => Err(Halt::Nack),
            Some(does) => Err(Halt::Threw { fatal: does == Misdeed::ThrowFatal }),
        }
    }

    pub(super) fn throw(&mut self, runner: Runner, fatal: bool, out: &mut Trace) {
        let job = self.job(runner);
        self.end_writes(runner, false);
        let attempt = self.handle_error(runner, Trouble::Threw, fatal);
        self.hop(runner, &job, What::Threw(attempt), out);
    }

    /// Plans what becomes of the current job, and gives the number of the attempt that has failed.
    pub(super) fn handle_error(&mut self, runner: Runner, trouble: Trouble, fatal: bool) -> u32 {
        let (place, delivery) = (self.job(runner).place(), self.delivery_count(runner));
        let thread = self.thread_mut(runner);
        (thread.fatal, thread.container.trouble) = (fatal, trouble);
        let attempt = delivery.unwrap_or_else(|| {
            let attempts = thread.attempts.entry(place.clone()).or_default();
            *attempts += 1;
            *attempts
        });
        let (service, is_worker) = (self.app(runner), self.thread(runner).boss.is_some());
        let may_retry = !fatal && self.most_attempts(service).is_none_or(|most| i64::from(attempt) < most);
        let mut plan = match service.on_error() {
            "retry" if may_retry => vec![Step::Retry],
            "retry" if service.settings.flag(Key::DeadLetter) => vec![Step::DeadLetter],
            // An executor swallows what its task throws.
            "exit" if !is_worker && service.commits() == "finally" => vec![Step::Commit, Step::Exit],
            "exit" if !is_worker => vec![Step::Exit],
            _ => vec![Step::Skip],
        };
        if !may_retry && self.recovers_after_rollback(runner) {
            plan.insert(0, Step::Abort);
        }
        self.plan_recovery(runner, &plan);
        attempt
    }

    /// A queue's or a share group's own rules end the redeliveries, unless the reader has a limit of its own.
    fn most_attempts(&self, service: &Service) -> Option<i64> {
        let (settings, deliveries) = (&service.settings, self.delivery_limit(service));
        let own = settings.number(Key::MaxAttempts);
        match () {
            () if settings.is_given(Key::MaxAttempts) => Some(own),
            () if settings.flag(Key::DeadLetter) => Some(deliveries.unwrap_or(own)),
            () => (!service.reads_queue() && deliveries.is_none()).then_some(own),
        }
    }

    fn has_error_handler(&self, runner: Runner) -> bool {
        let service = self.app(runner);
        self.is_container(runner) && service.on_error() == "retry" && !service.is_transactional()
    }

    /// A transactional container has no error handler, so even the last failure rolls its transaction back.
    pub(super) fn recovers_after_rollback(&self, runner: Runner) -> bool {
        let service = self.app(runner);
        self.is_container(runner) && service.on_error() == "retry" && service.is_transactional()
    }

    /// A container first commits what its ack mode has due.
    pub(super) fn plan_recovery(&mut self, runner: Runner, steps: &[Step]) {
        let is_interrupted = self.has_error_handler(runner) || self.thread(runner).container.trouble == Trouble::Nacked;
        let commits = is_interrupted && self.is_commit_due(runner) && !self.done_offsets(runner).is_empty();
        self.thread_mut(runner).plan = commits.then_some(Step::Commit).iter().chain(steps).copied().collect();
    }

    pub(super) fn recovery_step(&mut self, runner: Runner, step: Step, out: &mut Trace) {
        let job = self.job(runner);
        match step {
            // The pause after a nack is spent polling, not sleeping.
            Step::Retry if self.thread(runner).container.trouble == Trouble::Nacked => {
                self.go_back(runner, Millis(0), out)
            }
            Step::Retry => match self.delivery_count(runner) {
                Some(delivery) => self.release(runner, self.app(runner).back_off(delivery), out),
                None => {
                    let attempt = self.thread(runner).attempts.get(&job.place()).copied().unwrap_or(1);
                    self.go_back(runner, self.app(runner).back_off(attempt), out);
                }
            },
            Step::Abort => _ = self.abort_transaction(runner, out),
            Step::DeadLetter => self.dead_letter(runner, &job, out),
            _ => {
                self.hop(runner, &job, What::Skipped, out);
                self.pass_over(runner, &job, out);
            }
        }
    }

    /// Goes on as if the job had been done.
    fn pass_over(&mut self, runner: Runner, job: &Job, out: &mut Trace) {
        self.reject(runner, out);
        let (service, boss) = (self.app(runner), self.thread(runner).boss);
        let mut plan = service.receipt(boss.is_some());
        plan.retain(|step| boss.is_some() || *step != Step::Ack);
        if self.recovers_after_rollback(runner) {
            plan.clear();
            if service.settings.flag(Key::CommitRecovered) {
                self.note_done(runner, job);
                plan = vec![Step::Begin, Step::SendOffsets, Step::CommitTransaction];
            }
            self.leave_job(runner, false);
            self.seek_back(runner, false, out);
        } else if self.has_error_handler(runner) {
            // The handler has the rest of the poll fetched again.
            self.acknowledge_recovered(runner, job, out);
            self.leave_job(runner, false);
            self.seek_back(runner, false, out);
            plan.retain(|_| !self.done_offsets(runner).is_empty());
        } else if boss.is_none() && !service.acknowledges_by_hand() {
            self.note_done(runner, job);
        }
        let thread = self.thread_mut(runner);
        thread.attempts.remove(&job.place());
        thread.plan = plan.into();
    }

    /// Says whether the loop can go on: the call may block, or fail.
    fn abort_transaction(&mut self, runner: Runner, out: &mut Trace) -> bool {
        let producer = self.thread(runner).transactor.clone();
        // A dead letter that cannot be sent fails after the abort.
        let phase = self.clients[self.client_index(&producer)].producer().phase;
        if phase == Phase::Ready && self.thread(runner).call == Call::NotMade {
            return true;
        }
        let result = self.call(runner, &producer.clone(), Command::Sending(SendingCommand::Abort { producer }), out);
        match result {
            Some(Ok(())) => self.thread_mut(runner).acks = Default::default(),
            Some(Err(failure)) => self.give_out(runner, failure),
            None => {}
        }
        result == Some(Ok(()))
    }

    /// Has the current job, and all after it, come again `delay` from now.
    pub(super) fn go_back(&mut self, runner: Runner, delay: Millis, out: &mut Trace) {
        let (service, thread) = (self.app(runner), self.thread(runner));
        let reader = thread.reader.clone();
        let is_gone = service.reads_queue() && !service.uses_syncpoint(thread) && !service.acknowledges_on_return();
        let is_final = thread.boss.is_some() || service.reads_share_group() || is_gone;
        if is_final {
            // The broker has nothing to give again, so the copy in hand is tried.
            self.thread_mut(runner).in_job = false;
        } else if service.reads_queue() {
            let is_acknowledging = service.settings.word(Key::Session) == "client";
            let undo = if is_acknowledging {
                QueueCommand::Recover { connection: reader }
            } else if service.acknowledges_on_return() {
                QueueCommand::Throw { connection: reader }
            } else {
                QueueCommand::Rollback { connection: reader }
            };
            _ = self.perform(Command::Queue(undo), out);
            self.drop_batch(runner);
        } else {
            let whole_batch = service.is_transactional() && !service.transacts_each_record();
            if service.is_transactional() {
                if !self.abort_transaction(runner, out) {
                    return;
                }
            } else if !service.is_spring() && service.commits() != "auto" && !self.commit_done(runner, out) {
                return;
            }
            self.stop_awaiting_acks(runner);
            self.seek_back(runner, whole_batch, out);
        }
        let (until, thread) = (self.now + delay, self.thread_mut(runner));
        (thread.rests_until, thread.backing_off) = (until, true);
        thread.plan.clear();
        out.emit(AppEvent::BackingOff { service: self.app(runner).name.clone(), delay });
    }

    pub(super) fn seek_back(&mut self, runner: Runner, whole_batch: bool, out: &mut Trace) {
        let thread = self.thread(runner).clone();
        let undone = thread.done.iter().filter(|_| whole_batch).map(|(job, _)| job).chain(&thread.jobs);
        let mut sought: Vec<&TopicPartition> = Vec::new();
        for fetched in undone.filter_map(Job::fetched) {
            if !sought.contains(&&fetched.at) {
                sought.push(&fetched.at);
                let (consumer, at, to) = (thread.reader.clone(), fetched.at.clone(), Target::Offset(fetched.offset));
                _ = self.perform(Command::Reading(ReadingCommand::Seek { consumer, at, to }), out);
            }
        }
        self.drop_batch(runner);
    }

    fn drop_batch(&mut self, runner: Runner) {
        let thread = self.thread_mut(runner);
        (thread.jobs, thread.done, thread.in_job, thread.in_batch) = Default::default();
    }
}
