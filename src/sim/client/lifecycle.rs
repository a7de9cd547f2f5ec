//! Starting, crashing, closing and restarting a process.

use super::{Client, Consumer, Life, Role};
use crate::sim::queue::Connection;
use crate::sim::settings::{Key, Owner, Settings};
use crate::sim::txn::Producer;
use crate::sim::{Cause, Departure, Event, Failure, Kind, Name, Place, Refusal, Trace, Verdict, World};

impl Kind {
    pub fn owner(self) -> Option<Owner> {
        match self {
            Kind::Topic => Some(Owner::Topic),
            Kind::Queue => Some(Owner::Queue),
            Kind::Producer => Some(Owner::Producer),
            Kind::Consumer => Some(Owner::Consumer),
            Kind::Group | Kind::Connection => None,
        }
    }
}

impl World {
    pub(in crate::sim) fn create_consumer(
        &mut self,
        name: &Name,
        topics: &[Name],
        group: &Name,
        settings: &Settings,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        for topic in topics {
            self.find_topic(topic, Place::Option("topic"))?;
        }
        self.check_free(group, &[Kind::Queue], Place::Option("group.id"))?;
        self.create_client(name, Role::Consumer(Consumer::new(group.clone(), topics.to_vec())), settings, out)?;
        self.open_group(group);
        Ok(())
    }

    pub(in crate::sim) fn create_producer(
        &mut self,
        name: &Name,
        settings: &Settings,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        self.create_client(name, Role::Producer(Producer::default()), settings, out)
    }

    pub(in crate::sim) fn create_connection(&mut self, name: &Name, out: &mut Trace) -> Result<(), Refusal> {
        self.create_client(name, Role::Connection(Connection::default()), &Settings::default(), out)
    }

    fn create_client(&mut self, name: &Name, role: Role, settings: &Settings, out: &mut Trace) -> Result<(), Refusal> {
        self.check_free(name, Kind::CLIENTS, Place::Word(0))?;
        self.clients.push(Client { name: name.clone(), life: Life::Closed, settings: settings.clone(), role });
        self.start(self.clients.len() - 1, false, out);
        out.warn_ignored(settings);
        Ok(())
    }

    pub(in crate::sim) fn restart(&mut self, name: &Name, changes: &Settings, out: &mut Trace) -> Result<(), Refusal> {
        let index = self.find_client(name, Kind::CLIENTS, Place::Word(0))?;
        let client = &mut self.clients[index];
        if client.is_running() {
            return Err(Cause::StillRunning { name: name.clone() }.at(Place::Word(0)));
        }
        let kind = client.kind();
        if let Some((key, _)) = changes.given.iter().find(|(key, _)| Some(key.spec().owner) != kind.owner()) {
            let setting = key.spec().name;
            return Err(Cause::ForeignSetting { setting, name: name.clone(), kind }.at(Place::Option(setting)));
        }
        client.settings.merge(changes);
        self.start(index, true, out);
        if !changes.given.is_empty() {
            out.emit(Event::Altered { name: name.clone(), settings: changes.clone() });
        }
        out.warn_ignored(changes);
        Ok(())
    }

    /// A process whose settings the real client rejects stays down.
    fn start(&mut self, index: usize, again: bool, out: &mut Trace) {
        let client = &mut self.clients[index];
        if let Err(failure) = check_settings(client) {
            return out.fail(&client.name, failure);
        }
        client.life = Life::Running;
        out.emit(Event::Started { client: client.name.clone(), kind: client.kind(), again });
        match &client.role {
            Role::Consumer(consumer) => {
                let group = consumer.group.clone();
                out.emit(Event::Subscribed { consumer: client.name.clone(), group, habits: client.habits() });
            }
            Role::Producer(_) => self.init_producer(index, out),
            Role::Connection(_) => {}
        }
    }

    pub(in crate::sim) fn stop(&mut self, name: &Name, crashed: bool, out: &mut Trace) -> Result<(), Refusal> {
        let index = self.find_running(name, Kind::CLIENTS, Place::Word(0))?;
        match (&self.clients[index].role, crashed) {
            (Role::Consumer(consumer), true) => {
                let (member, group) = (consumer.member, self.open_group(&consumer.group.clone()));
                member.into_iter().for_each(|id| self.groups[group].fall_silent(id, self.now));
            }
            (Role::Consumer(_), false) => {
                self.auto_commit(index, out);
                self.leave(index, Departure::Closed, out);
            }
            (Role::Producer(_), true) => {}
            (Role::Producer(_), false) => self.close_producer(index, out),
            (Role::Connection(_), true) => self.end_unit_of_work(index, Verdict::Abort, out),
            // MQDISC commits.
            (Role::Connection(_), false) => self.end_unit_of_work(index, Verdict::Commit, out),
        }
        let client = &mut self.clients[index];
        client.life = if crashed { Life::Crashed } else { Life::Closed };
        client.role = match &client.role {
            Role::Consumer(old) => Role::Consumer(Consumer::new(old.group.clone(), old.topics.clone())),
            Role::Producer(_) => Role::Producer(Producer::default()),
            Role::Connection(_) => Role::Connection(Connection::default()),
        };
        out.emit(Event::Stopped { client: name.clone(), kind: client.kind(), crashed });
        Ok(())
    }
}

fn check_settings(client: &Client) -> Result<(), Failure> {
    /// The broker's `transaction.max.timeout.ms`.
    const MAX_TRANSACTION_TIMEOUT: i64 = 900_000;
    let settings = &client.settings;
    let transactional = settings.is_given(Key::TransactionalId);
    if settings.number(Key::HeartbeatIntervalMs) >= settings.number(Key::SessionTimeoutMs) {
        Err(Failure::HEARTBEAT_TOO_SLOW)
    } else if transactional && !settings.flag(Key::EnableIdempotence) {
        Err(Failure::NEEDS_IDEMPOTENCE)
    } else if transactional && settings.number(Key::TransactionTimeoutMs) > MAX_TRANSACTION_TIMEOUT {
        Err(Failure::TRANSACTION_TIMEOUT)
    } else {
        Ok(())
    }
}
