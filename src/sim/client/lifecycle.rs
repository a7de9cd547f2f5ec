//! Starting, crashing, closing and restarting a process.

use super::{Client, Life, Role};
use crate::sim::settings::{Owner, Settings};
use crate::sim::{Cause, Event, Kind, Name, Place, Refusal, Trace, World};

impl Kind {
    pub fn owner(self) -> Option<Owner> {
        match self {
            Kind::Topic => Some(Owner::Topic),
            Kind::Queue => Some(Owner::Queue),
            Kind::Producer => Some(Owner::Producer),
            Kind::Consumer => Some(Owner::Consumer),
            Kind::Connection => Some(Owner::Connection),
            Kind::ShareGroup => Some(Owner::ShareGroup),
            Kind::ShareConsumer => Some(Owner::ShareConsumer),
            Kind::QueueManager => Some(Owner::QueueManager),
            Kind::Broker => Some(Owner::Broker),
            Kind::Monitor => Some(Owner::Monitor),
            _ => None,
        }
    }
}

impl World {
    pub(in crate::sim) fn create_client(
        &mut self,
        name: &Name,
        role: Role,
        settings: &Settings,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        self.check_free(name, Kind::CLIENTS, Place::Word(0))?;
        self.clients.push(Client { name: name.clone(), life: Life::Closed, settings: settings.clone(), role });
        self.start(self.clients.len() - 1, false, out);
        out.warn_ignored(settings);
        Ok(())
    }

    pub(in crate::sim) fn restart(&mut self, name: &Name, changes: &Settings, out: &mut Trace) -> Result<(), Refusal> {
        let index = self.find_client(name, Kind::CLIENTS, Place::Word(0))?;
        let client = &self.clients[index];
        if client.is_running() {
            return Err(Cause::StillRunning { name: name.clone() }.at(Place::Word(0)));
        }
        let kind = client.kind();
        if let Some((key, _)) =
            changes.given.iter().find(|(key, _)| !kind.owner().is_some_and(|owner| key.belongs_to(owner)))
        {
            let setting = key.spec().name;
            return Err(Cause::ForeignSetting { setting, name: name.clone(), kind }.at(Place::Option(setting)));
        }
        let mut settings = client.settings.clone();
        settings.merge(changes);
        if kind == Kind::Connection {
            self.check_connection_settings(&settings)?;
        }
        self.clients[index].settings = settings;
        self.start(index, true, out);
        if !changes.given.is_empty() {
            out.emit(Event::Altered { name: name.clone(), settings: changes.clone() });
        }
        out.warn_ignored(changes);
        Ok(())
    }

    /// A process whose settings the real client rejects stays down.
    fn start(&mut self, index: usize, again: bool, out: &mut Trace) {
        let (name, kind, before) = (self.clients[index].name.clone(), self.clients[index].kind(), out.len());
        let life = std::mem::replace(&mut self.clients[index].life, Life::Running);
        out.emit(Event::Started { client: name.clone(), kind, again });
        let started = self.check_client_choice(index, out).and_then(|()| match self.clients[index].role {
            Role::Consumer(_) => self.start_consumer(index, out),
            Role::Producer(_) => self.start_producer(index, out),
            Role::Connection(_) => self.start_connection(index, out),
            Role::ShareConsumer(_) => self.start_share_consumer(index, out),
        });
        if let Err(failure) = started {
            self.clients[index].life = life;
            out.take_back(before);
            out.fail(&name, failure);
        }
    }

    /// An orderly close may have to wait for the broker. Its role then calls [`World::stop`] again.
    fn can_close(&mut self, index: usize, out: &mut Trace) -> bool {
        self.clients[index].kind() != Kind::Producer || self.drain_for_close(index, out)
    }

    /// Each role's handler also wipes what the process held in memory.
    pub(in crate::sim) fn stop(&mut self, name: &Name, crashed: bool, out: &mut Trace) -> Result<(), Refusal> {
        let index = self.find_running(name, Kind::CLIENTS, Place::Word(0))?;
        if !crashed && !self.can_close(index, out) {
            return Ok(());
        }
        match self.clients[index].role {
            Role::Consumer(_) => self.stop_consumer(index, crashed, out)?,
            Role::Producer(_) => self.stop_producer(index, crashed, out)?,
            Role::Connection(_) => self.stop_connection(index, crashed, out),
            Role::ShareConsumer(_) => self.stop_share_consumer(index, crashed, out),
        }
        let client = &mut self.clients[index];
        client.life = if crashed { Life::Crashed } else { Life::Closed };
        out.emit(Event::Stopped { client: name.clone(), kind: client.kind(), crashed });
        Ok(())
    }
}
