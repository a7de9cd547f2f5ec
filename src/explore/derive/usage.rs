//! What the script has had each client do by hand.

use crate::sim::client::Role;
use crate::sim::queues::{QueueCommand, Session};
use crate::sim::reading::{Consumer, ReadingCommand};
use crate::sim::sending::SendingCommand;
use crate::sim::settings::Key;
use crate::sim::{Command, CommitWhat, Name, World};
use std::collections::HashMap;

#[derive(Clone, Default)]
pub struct Usage {
    /// Each way in which it has committed, as a value of a service's `commit`.
    pub commits: Vec<&'static str>,
    /// The queues that it has got from, or the topics that it has written to.
    pub channels: Vec<Name>,
    /// It has called `send()` and not waited for the answer.
    pub sends: bool,
    pub resends: bool,
    /// The producer whose transactions take its offsets.
    pub transactor: Option<Name>,
}

#[derive(Default)]
pub struct Usages(HashMap<Name, Usage>);

fn add<T: PartialEq>(all: &mut Vec<T>, item: T) {
    if !all.contains(&item) {
        all.push(item);
    }
}

impl Usages {
    pub fn of(&self, client: &Name) -> Usage {
        self.0.get(client).cloned().unwrap_or_default()
    }

    fn entry(&mut self, client: &Name) -> &mut Usage {
        self.0.entry(client.clone()).or_default()
    }

    /// `world` is the one that the command is about to be given to.
    pub fn watch(&mut self, world: &World, command: &Command) {
        match command {
            Command::Commit { client, what } => self.watch_commit(world, client, what, false),
            Command::Reading(ReadingCommand::CommitAsync { consumer, what }) => {
                self.watch_commit(world, consumer, what, true)
            }
            Command::Queue(QueueCommand::Acknowledge { connection }) => {
                self.watch_commit(world, connection, &CommitWhat::All, false)
            }
            Command::Queue(QueueCommand::Get { connection, queue, syncpoint, .. }) => {
                let is_automatic =
                    world.client(connection).is_some_and(|client| world.session(client) == Session::Auto);
                add(&mut self.entry(connection).channels, queue.clone());
                if is_automatic || !syncpoint {
                    add(&mut self.entry(connection).commits, "auto");
                }
            }
            Command::Sending(sending @ (SendingCommand::Produce(produce) | SendingCommand::Send(produce))) => {
                let Some(usage) = produce.by.as_ref().map(|producer| self.entry(producer)) else { return };
                add(&mut usage.channels, produce.topic.clone());
                usage.sends |= matches!(sending, SendingCommand::Send(_));
            }
            Command::Sending(SendingCommand::Resend { producer }) => self.entry(producer).resends = true,
            Command::Sending(SendingCommand::SendOffsets { producer, consumer }) => {
                self.entry(consumer).transactor = Some(producer.clone());
                add(&mut self.entry(consumer).commits, IN_TRANSACTION);
            }
            _ => {}
        }
    }

    /// A commit with nothing got or polled shows no habit.
    fn watch_commit(&mut self, world: &World, name: &Name, what: &CommitWhat, is_async: bool) {
        let Some(client) = world.client(name) else { return };
        let habit = match &client.role {
            Role::Consumer(consumer) if consumer.polled.is_empty() => return,
            Role::Consumer(consumer) => {
                let stores_by_hand =
                    client.settings.is_librdkafka() && !client.settings.flag(Key::EnableAutoOffsetStore);
                match what {
                    _ if passes_unprocessed(consumer, what) && !(stores_by_hand && *what == CommitWhat::All) => {
                        "before-work"
                    }
                    _ if is_async => "async",
                    CommitWhat::All | CommitWhat::NextOffsets => "after-batch",
                    CommitWhat::Processed | CommitWhat::Offsets(_) => "after-record",
                }
            }
            Role::Connection(connection) if connection.latest_input().is_none() => return,
            Role::Connection(connection) if connection.in_hand.is_some() => "before-work",
            Role::Connection(_) => "after-record",
            Role::Producer(_) | Role::ShareConsumer(_) => return,
        };
        add(&mut self.entry(name).commits, habit);
    }
}

/// Stands among the values of `commit` for offsets that are sent to a transaction.
pub const IN_TRANSACTION: &str = "send-offsets";

fn passes_unprocessed(consumer: &Consumer, what: &CommitWhat) -> bool {
    consumer.polled[consumer.done..].iter().any(|fetched| match what {
        CommitWhat::All | CommitWhat::NextOffsets => true,
        CommitWhat::Processed => false,
        CommitWhat::Offsets(offsets) => {
            offsets.iter().any(|(at, offset)| *at == fetched.at && *offset > fetched.offset)
        }
    })
}
