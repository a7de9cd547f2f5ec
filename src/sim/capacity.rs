//! Refuses a command that would make more records than the memory can be trusted to hold.

use super::apps::AppCommand;
use super::queues::{Messages, QueueCommand};
use super::sending::SendingCommand;
use super::{Cause, Command, Place, Refusal, World};
use crate::limits;

impl World {
    pub(super) fn check_capacity(&self, command: &Command) -> Result<(), Refusal> {
        let more = match command {
            Command::Sending(SendingCommand::Produce(records) | SendingCommand::Send(records)) => records.values.len(),
            Command::Queue(QueueCommand::Put { messages: Messages { values, .. }, .. }) => values.len(),
            Command::Queue(QueueCommand::Publish { messages: Messages { values, .. }, .. }) => {
                values.len().saturating_mul(self.queues.iter().filter(|queue| queue.subscription.is_some()).count())
            }
            Command::App(AppCommand::Request { request, .. }) => request.values.len(),
            Command::App(AppCommand::Replay { topic, .. }) => self.dead_letters(topic).len(),
            Command::App(AppCommand::Run { duration }) => self.traffic_until(self.now + *duration).1,
            _ => return Ok(()),
        };
        let messages: usize = self.queues.iter().map(|queue| queue.slots.len()).sum();
        let requests: usize = self.services().iter().map(|service| service.requests.len()).sum();
        if more.saturating_add(self.ledger().entry_count() + messages + requests) > limits::RECORDS {
            return Err(Cause::other("mistake.too-many-records", &"", &limits::RECORDS).at(Place::Word(0)));
        }
        Ok(())
    }
}
