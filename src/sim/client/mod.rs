//! Processes that talk to a broker, and what they hold in memory.

mod lifecycle;

use super::queues::Connection;
use super::reading::Consumer;
use super::settings::Settings;
use super::share::ShareConsumer;
use super::txn::Producer;
use super::{Cause, CommitWhat, Kind, Name, Place, Refusal, Trace, World};
use crate::limits::work::{self, Cost};

#[derive(Clone, Debug, PartialEq)]
pub struct Client {
    pub name: Name,
    pub life: Life,
    pub settings: Settings,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    Running,
    Crashed,
    Closed,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    Consumer(Consumer),
    Producer(Producer),
    Connection(Connection),
    ShareConsumer(ShareConsumer),
}

/// Accessors for a client whose kind a `find_` function has already checked.
macro_rules! roles {
    ($($role:ident: $read:ident, $write:ident;)*) => {
        impl Client {
            pub fn kind(&self) -> Kind {
                match self.role { $(Role::$role(_) => Kind::$role),* }
            }
            $(
                pub(super) fn $read(&self) -> &$role {
                    let Role::$role(role) = &self.role else { unreachable!() };
                    role
                }

                pub(super) fn $write(&mut self) -> &mut $role {
                    let Role::$role(role) = &mut self.role else { unreachable!() };
                    role
                }
            )*
        }
    };
}

roles! {
    Consumer: consumer, consumer_mut;
    Producer: producer, producer_mut;
    Connection: connection, connection_mut;
    ShareConsumer: share_consumer, share_consumer_mut;
}

impl Client {
    pub fn is_running(&self) -> bool {
        self.life == Life::Running
    }
}

impl World {
    pub fn client(&self, name: &Name) -> Option<&Client> {
        work::each(Cost::Glance, &self.clients).find(|client| client.name == *name)
    }

    pub fn consumer(&self, name: &Name) -> Option<&Consumer> {
        if let Role::Consumer(consumer) = &self.client(name)?.role { Some(consumer) } else { None }
    }

    /// The consumers of `group`, running or not.
    pub fn consumers_of<'a>(&'a self, group: &'a Name) -> impl Iterator<Item = (&'a Client, &'a Consumer)> {
        self.clients.iter().filter_map(move |client| match &client.role {
            Role::Consumer(consumer) if consumer.group == *group => Some((client, consumer)),
            _ => None,
        })
    }

    pub(super) fn find_client(&self, name: &Name, wanted: &'static [Kind], place: Place) -> Result<usize, Refusal> {
        let index = work::each(Cost::Glance, &self.clients)
            .position(|client| client.name == *name && wanted.contains(&client.kind()));
        index.ok_or_else(|| Refusal::unknown(name, wanted, place))
    }

    pub(super) fn find_running(&self, name: &Name, wanted: &'static [Kind], place: Place) -> Result<usize, Refusal> {
        let index = self.find_client(name, wanted, place)?;
        if self.clients[index].is_running() {
            Ok(index)
        } else {
            Err(Cause::NotRunning { name: name.clone() }.at(place))
        }
    }

    pub(super) fn poll(&mut self, name: &Name, out: &mut Trace) -> Result<(), Refusal> {
        let client = self.find_running(name, Kind::POLLERS, Place::Word(0))?;
        match self.clients[client].role {
            Role::ShareConsumer(_) => self.poll_share(client, out),
            _ => self.poll_consumer(client, out),
        }
    }

    pub(super) fn process(&mut self, name: &Name, count: Option<u32>, out: &mut Trace) -> Result<(), Refusal> {
        let wanted = if count.is_some() { Kind::POLLERS } else { Kind::WORKERS };
        let client = self.find_running(name, wanted, Place::Word(0))?;
        match self.clients[client].role {
            Role::Consumer(_) => self.process_records(client, count, out)?,
            Role::ShareConsumer(_) => self.process_share(client, count, out),
            _ => self.process_message(client, out),
        }
        Ok(())
    }

    /// One word, four different things.
    pub(super) fn commit(&mut self, name: &Name, what: &CommitWhat, out: &mut Trace) -> Result<(), Refusal> {
        let wanted = if *what == CommitWhat::All { Kind::CLIENTS } else { &[Kind::Consumer] };
        let client = self.find_running(name, wanted, Place::Word(0))?;
        match self.clients[client].role {
            Role::Consumer(_) => self.commit_offsets(client, what, out)?,
            Role::Producer(_) => self.commit_producer(client, out)?,
            Role::Connection(_) => self.commit_connection(client, out),
            Role::ShareConsumer(_) => self.commit_share(client, out),
        }
        Ok(())
    }
}
