//! The steps of a loop that reads through a share group. It settles each record by itself, and has no offset to commit.

use super::{AppEvent, Duty, Job, Runner, Service, Step};
use crate::sim::client::Client;
use crate::sim::settings::{Key, Owner, Settings, Value};
use crate::sim::share::{Ack, NOT_FOR_SHARE_CONSUMERS, Settlement, ShareCommand, ShareEvent};
use crate::sim::{Command, CommitWhat, Event, Millis, Trace, World};

impl Service {
    pub fn reads_share_group(&self) -> bool {
        matches!(self.duty, Duty::ShareConsumer { .. })
    }

    /// Whether its records are still locked while it works on them, so that it can hand one back.
    pub fn works_under_lock(&self) -> bool {
        self.reads_share_group() && !self.has_workers() && self.commits() != "before-work"
    }

    /// The setting that takes `acknowledge()`, if one does.
    fn needs_explicit_mode(&self) -> Option<Key> {
        let retries = if self.settings.is_given(Key::OnError) { Key::OnError } else { Key::DeadLetter };
        let releases = self.works_under_lock() && self.on_error() == "retry";
        (self.commits() == "after-record").then_some(Key::CommitWhen).or(releases.then_some(retries))
    }

    /// Left unsaid, the mode is implicit unless the loop needs the other.
    pub fn acknowledges_explicitly(&self) -> bool {
        self.reads_share_group()
            && match self.settings.is_given(Key::ShareAcknowledgementMode) {
                true => self.settings.word(Key::ShareAcknowledgementMode) == "explicit",
                false => self.needs_explicit_mode().is_some(),
            }
    }

    pub(super) fn share_consumer_settings(&self) -> Settings {
        let mut settings = self.settings_for(Owner::ShareConsumer);
        if self.acknowledges_explicitly() && !settings.is_given(Key::ShareAcknowledgementMode) {
            settings.given.push((Key::ShareAcknowledgementMode, Value::Word("explicit")));
        }
        settings
    }

    /// The first setting that does not go with a share group, and the catalogue key of the reason.
    pub(super) fn share_clash(&self) -> Option<(Key, &'static str)> {
        let mut given = self.settings.given.iter().map(|(key, _)| *key);
        let clashes = [
            (given.find(|key| NOT_FOR_SHARE_CONSUMERS.contains(key)), "refusal.share-group-decides"),
            (self.is_spring().then_some(Key::Framework), "refusal.share-not-modelled"),
            (self.settings.is_librdkafka().then_some(Key::Client), "refusal.share-not-modelled"),
            ((self.commits() == "async").then_some(Key::CommitWhen), "refusal.share-not-modelled"),
            (self.is_transactional().then_some(Key::TransactionalId), "refusal.share-transaction"),
            (self.needs_explicit_mode().filter(|_| !self.acknowledges_explicitly()), "refusal.needs-explicit-mode"),
        ];
        clashes.into_iter().find_map(|(key, why)| Some((key?, why))).filter(|_| self.reads_share_group())
    }
}

impl World {
    pub(super) fn share_step(&mut self, runner: Runner, step: Step, out: &mut Trace) {
        match step {
            Step::Poll => self.share_poll_step(runner, out),
            Step::Ack => self.acknowledge_share(runner, Ack::Accept, out),
            Step::Commit => self.share_commit_step(runner, out),
            _ => self.reader_step(runner, step, out),
        }
    }

    pub(super) fn reader_of(&self, runner: Runner) -> &Client {
        &self.clients[self.client_index(&self.thread(runner).reader)]
    }

    /// A share consumer cannot pause, so a loop whose workers are behind does not poll.
    fn share_poll_step(&mut self, runner: Runner, out: &mut Trace) {
        if self.is_swamped(runner) {
            return self.rest(runner);
        }
        // The poll throws nothing when an acknowledgement that it carries is refused.
        _ = self.perform(Command::Poll { consumer: self.thread(runner).reader.clone() }, out);
        let jobs: Vec<Job> = self.reader_of(runner).share_consumer().polled().iter().map(Job::from).collect();
        if jobs.is_empty() { self.rest(runner) } else { self.receive(runner, jobs, out) }
    }

    /// For the current record, or before the work for the whole batch.
    pub(super) fn acknowledge_share(&mut self, runner: Runner, how: Ack, out: &mut Trace) {
        let thread = self.thread(runner);
        let (consumer, next) = (thread.reader.clone(), thread.in_job.then_some(1));
        _ = self
            .perform(Command::Share(ShareCommand::ShareAcknowledge { consumer, how, values: Vec::new(), next }), out);
    }

    /// `commitSync()` answers for each partition. A loop that commits first works only on those that went through.
    fn share_commit_step(&mut self, runner: Runner, out: &mut Trace) {
        let (client, from) = (self.thread(runner).reader.clone(), out.len());
        let result = self.perform(Command::Commit { client, what: CommitWhat::All }, out);
        if result.is_err() && self.app(runner).commits() == "before-work" {
            let accepted = out.since(from).iter().filter_map(|event| match event {
                Event::Share(ShareEvent::Settled { at, how: Settlement::Accepted, .. }) => Some(at),
                _ => None,
            });
            let accepted: Vec<_> = accepted.collect();
            let went_through = |job: &Job| job.fetched().is_some_and(|fetched| accepted.contains(&&fetched.at));
            self.thread_mut(runner).jobs.retain(went_through);
        }
    }

    /// The broker's count for the current record, if the loop holds its lock. It spans members and restarts.
    pub(super) fn delivery_count(&self, runner: Runner) -> Option<u32> {
        let job = self.app(runner).works_under_lock().then(|| self.job(runner))?;
        let mut held = self.reader_of(runner).share_consumer().held();
        held.find(|(fetched, _)| job.fetched() == Some(fetched)).map(|(_, mark)| mark.deliveries as u32)
    }

    /// The last delivery, after which a dead letter would come too late.
    pub(super) fn delivery_limit(&self, service: &Service) -> Option<i64> {
        let group = self.share_group(service.book()).filter(|_| service.works_under_lock())?;
        Some(group.settings.number(Key::ShareDeliveryLimit))
    }

    /// Hands the current record back and goes on to the next, `delay` from now.
    pub(super) fn release(&mut self, runner: Runner, delay: Millis, out: &mut Trace) {
        self.acknowledge_share(runner, Ack::Release, out);
        let mut plan = self.app(runner).receipt(false);
        plan.retain(|step| *step != Step::Ack);
        let (until, thread) = (self.now + delay, self.thread_mut(runner));
        (thread.plan, thread.rests_until, thread.backing_off) = (plan.into(), until, delay.0 > 0);
        if delay.0 > 0 {
            out.emit(AppEvent::BackingOff { service: self.app(runner).name.clone(), delay });
        }
    }

    /// In implicit mode there is no way to, and the record is accepted with the rest.
    pub(super) fn reject(&mut self, runner: Runner, out: &mut Trace) {
        if self.app(runner).works_under_lock() && self.app(runner).acknowledges_explicitly() {
            self.acknowledge_share(runner, Ack::Reject, out);
        }
    }
}
