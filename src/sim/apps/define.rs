//! Defining databases and services, and changing a service's settings.

use super::database::Database;
use super::{AppEvent, Change, Definition, Duty, Runner, Service};
use crate::sim::client::Life;
use crate::sim::cluster::ClusterCommand;
use crate::sim::queues::QueueCommand;
use crate::sim::settings::{Key, Owner, Settings};
use crate::sim::{Cause, Command, Event, Kind, Name, Place, Refusal, Trace, World};
use std::sync::Arc;

/// These are read afresh for each record, so changing them takes no restart.
const LIVE: [Key; 17] = [
    Key::Work,
    Key::Supervisor,
    Key::ProcessedEvents,
    Key::NaturalKey,
    Key::OrderGuard,
    Key::OnError,
    Key::MaxAttempts,
    Key::BackOff,
    Key::BackOffMultiplier,
    Key::BackOffMax,
    Key::EventIds,
    Key::UniqueEventId,
    Key::EventType,
    Key::ClaimRule,
    Key::ClaimSize,
    Key::Lease,
    Key::ClaimInterval,
];

pub const SPRING_ONLY: &[Key] = &[
    Key::SpringVersion,
    Key::AckMode,
    Key::AckTime,
    Key::AckCount,
    Key::AsyncAcks,
    Key::FixTxOffsets,
    Key::CommitRecovered,
];

impl Service {
    /// Whose settings it takes.
    pub fn owners(&self) -> &'static [Owner] {
        match self.duty {
            Duty::Consumer { .. } => &[Owner::Service, Owner::Consumer, Owner::Producer],
            Duty::ShareConsumer { .. } => &[Owner::Service, Owner::ShareConsumer, Owner::Producer],
            Duty::QueueReader { .. } => &[Owner::Service, Owner::Connection, Owner::Producer],
            Duty::Source => &[Owner::Source, Owner::Producer],
            Duty::Relay => &[Owner::Relay, Owner::Producer],
        }
    }

    /// A live setting may call for another acknowledgement mode, which a share consumer gets only as it starts.
    fn needs_restart_for(&self, changes: &Settings) -> bool {
        let mut altered = self.clone();
        altered.settings.merge(changes);
        changes.given.iter().any(|(key, _)| !LIVE.contains(key))
            || altered.acknowledges_explicitly() != self.acknowledges_explicitly()
    }

    /// The first setting that does not go with the others, and the catalogue key of the reason.
    fn clash(&self, world: &World) -> Option<(Key, &'static str)> {
        let given = |key: Key| self.settings.is_given(key);
        let is_own = |key: Key| {
            self.owners().iter().any(|owner| key.belongs_to(*owner)) || (key == Key::MaxPollRecords && self.reads())
        };
        let publish = self.settings.word(Key::Publish);
        let to_queue = self.output.as_ref().is_some_and(|output| world.topic(output).is_none());
        let needs_database = [Key::Effect, Key::ProcessedEvents, Key::OrderGuard]
            .into_iter()
            .rfind(|key| given(*key) && self.settings.word(*key) != "off");
        let may_transact = !self.reads_queue()
            && !self.has_workers()
            && self.duty != Duty::Relay
            && publish == "direct"
            && (self.reads() || !to_queue);
        let is_anonymous = |service: &Service| service.settings.flag(Key::Anonymous);
        let mut partners =
            world.services().iter().filter(|other| other.name != self.name && other.book() == self.book());
        let shares_anonymous_group = partners.any(|other| is_anonymous(other) || is_anonymous(self));
        let is_consumer = matches!(self.duty, Duty::Consumer { .. });
        let clashes = [
            (self.settings.given.iter().map(|(key, _)| *key).find(|key| !is_own(*key)), "refusal.not-this-service"),
            (SPRING_ONLY.iter().copied().find(|key| given(*key) && !self.is_spring()), "refusal.needs-spring"),
            ((self.is_spring() && given(Key::CommitWhen)).then_some(Key::CommitWhen), "refusal.spring-commits"),
            (
                (self.is_spring() && (self.reads_queue() || self.settings.is_librdkafka())).then_some(Key::Framework),
                "refusal.not-this-service",
            ),
            ((self.reads_queue() && self.commits() == "async").then_some(Key::CommitWhen), "refusal.not-this-service"),
            (
                (self.commits() == "auto" && given(Key::Session) && self.settings.word(Key::Session) != "auto")
                    .then_some(Key::Session),
                "refusal.needs-auto-session",
            ),
            (
                (self.settings.flag(Key::AsyncAcks) && !self.settings.word(Key::AckMode).starts_with("manual"))
                    .then_some(Key::AsyncAcks),
                "refusal.needs-manual-acks",
            ),
            (
                [Key::Anonymous, Key::ResetOffsets].into_iter().find(|key| given(*key) && !is_consumer),
                "refusal.not-this-service",
            ),
            (shares_anonymous_group.then_some(Key::Anonymous), "refusal.anonymous-alone"),
            (
                (self.settings.flag(Key::ResetOffsets) && self.reset_edge().is_none()).then_some(Key::ResetOffsets),
                "refusal.reset-to-where",
            ),
            (needs_database.filter(|_| self.needs_database() && self.database.is_none()), "refusal.needs-database"),
            ((publish != "direct" && self.database.is_none()).then_some(Key::Publish), "refusal.needs-database"),
            ((publish == "outbox" && to_queue).then_some(Key::Publish), "refusal.not-this-service"),
            ((self.is_transactional() && !may_transact).then_some(Key::TransactionalId), "refusal.no-transaction-here"),
            (
                (self.is_transactional() && !matches!(self.commits(), "after-batch" | "after-record"))
                    .then_some(Key::TransactionalId),
                "refusal.no-transaction-here",
            ),
        ];
        self.share_clash().or_else(|| clashes.into_iter().find_map(|(key, why)| Some((key?, why))))
    }
}

impl World {
    pub(super) fn create_database(&mut self, name: &Name, out: &mut Trace) -> Result<(), Refusal> {
        self.check_free(name, &[Kind::Database], Place::Word(0))?;
        self.apps.databases.push(Arc::new(Database::named(name)));
        out.emit(AppEvent::DatabaseCreated { database: name.clone() });
        Ok(())
    }

    pub(super) fn define_service(&mut self, definition: &Definition, out: &mut Trace) -> Result<(), Refusal> {
        let Definition { name, duty, database, output, settings } = definition.clone();
        self.check_free(&name, Kind::PROCESSES, Place::Word(0))?;
        database.iter().try_for_each(|database| self.find_database(database, Place::Option("database")).map(drop))?;
        if let Duty::QueueReader { queue } = &duty
            && self.queue(queue).is_none()
        {
            return Err(Refusal::unknown(queue, &[Kind::Queue], Place::Option("queue")));
        }
        if let Duty::ShareConsumer { group, .. } = &duty {
            self.check_free(group, &[Kind::Group, Kind::Queue], Place::Option("share-group"))?;
        }
        if let Some(output) = output.as_ref().filter(|output| self.kind_of(output, Kind::DESTINATIONS).is_none()) {
            return Err(Refusal::unknown(
                output,
                Kind::DESTINATIONS,
                Place::Option(if duty == Duty::Source { "to" } else { "output" }),
            ));
        }
        let (threads, clients, faults, requests) = Default::default();
        let service = Service {
            name,
            duty,
            database,
            output,
            settings: Settings::default(),
            life: Life::Closed,
            paused: false,
            threads,
            clients,
            faults,
            restart_at: None,
            fatal: None,
            requests,
            traffic: None,
            last_id: 0,
        };
        let (book, inputs, output) = (service.book().clone(), service.inputs().to_vec(), service.output.clone());
        out.emit(AppEvent::Defined { service: service.name.clone(), book, inputs, output });
        let (index, mut copy) = (self.services().len(), self.clone());
        copy.apps.services.push(service);
        copy.change_settings(index, &settings, out)?;
        copy.start_service(index, out)?;
        *self = copy;
        Ok(())
    }

    /// Must be called on a copy, as a refusal leaves the change half made.
    pub(super) fn change_settings(&mut self, index: usize, changes: &Settings, out: &mut Trace) -> Result<(), Refusal> {
        self.apps.services[index].settings.merge(changes);
        let service = self.services()[index].clone();
        if let Some((key, why)) = service.clash(self) {
            return Err(Cause::other(why, &key.spec().name, &service.name).at(Place::Option(key.spec().name)));
        }
        out.warn_ignored(changes);
        // As a broker's automatic creation would, with one partition.
        for name in service.inputs().iter().filter_map(|input| service.dead_letters_of(input)) {
            let settings = Settings::default();
            match service.reads_queue() {
                true if self.queue(&name).is_none() => {
                    self.hand_over(&Command::Queue(QueueCommand::Queue { name, settings }), out)?
                }
                false if self.topic(&name).is_none() => {
                    self.hand_over(&Command::Cluster(ClusterCommand::Topic { name, partitions: 1, settings }), out)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Any change but to a live setting is a new deployment: an orderly stop, and a start.
    pub(super) fn alter_service(
        &mut self,
        name: &Name,
        database: Option<&Name>,
        changes: &Settings,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        let (index, mut copy) = (self.find_service(name)?, self.clone());
        let service = &self.services()[index];
        let gained = database.filter(|database| service.database.as_ref() != Some(database));
        if let Some(database) = gained {
            self.find_database(database, Place::Option("database"))?;
            // Its rows and its outbox would stay behind.
            if let Some(own) = &service.database {
                return Err(Cause::other("refusal.has-database", own, name).at(Place::Option("database")));
            }
        }
        let restarts = service.is_running() && (gained.is_some() || service.needs_restart_for(changes));
        if restarts {
            copy.stop_service(index, Change::Redeployed, out);
        } else {
            copy.tell_change(index, Change::Altered, out);
        }
        copy.apps.services[index].database = gained.or(service.database.as_ref()).cloned();
        copy.change_settings(index, changes, out)?;
        if gained.is_none() || !changes.given.is_empty() {
            out.emit(Event::Altered { name: name.clone(), settings: changes.clone() });
        }
        if restarts {
            copy.start_service(index, out)?;
        }
        for thread in 0..copy.services()[index].threads.len() {
            copy.revise_plan(Runner { service: index, thread });
        }
        *self = copy;
        Ok(())
    }

    /// A job that has not been begun is done by the new settings.
    fn revise_plan(&mut self, runner: Runner) {
        let thread = self.thread_mut(runner);
        if thread.in_job && thread.plan.len() == thread.planned && !thread.is_blocked() {
            thread.in_job = false;
            thread.plan.clear();
            self.replan(runner);
        }
    }
}
