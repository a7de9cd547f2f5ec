//! The producer: from a value to a batch in a log.

mod calls;
mod partitioner;
mod produce;

pub use calls::{Produce, Route, SendingCommand, SendingEvent, SendingQuery};
pub use partitioner::Sender;

use super::client::Role;
use super::settings::{Key, Settings};
use super::txn::Producer;
use super::{Failure, Name, Refusal, Trace, Verdict, World};

/// The broker's `transaction.max.timeout.ms`.
const MAX_TRANSACTION_TIMEOUT: i64 = 900_000;

/// The producer behind `produce` without `by`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlainProducer {
    sender: Sender,
}

impl World {
    fn create_producer(&mut self, name: &Name, settings: &Settings, out: &mut Trace) -> Result<(), Refusal> {
        self.create_client(name, Role::Producer(Producer::default()), settings, out)
    }

    /// An error keeps the process down.
    pub(super) fn start_producer(&mut self, client: usize, out: &mut Trace) -> Result<(), Failure> {
        let settings = &self.clients[client].settings;
        let transactional = settings.is_given(Key::TransactionalId);
        if transactional && !settings.flag(Key::EnableIdempotence) {
            return Err(Failure::NEEDS_IDEMPOTENCE);
        } else if transactional && settings.number(Key::TransactionTimeoutMs) > MAX_TRANSACTION_TIMEOUT {
            return Err(Failure::TRANSACTION_TIMEOUT);
        }
        self.init_producer(client, out);
        Ok(())
    }

    pub(super) fn drain_for_close(&mut self, _client: usize, _out: &mut Trace) -> bool {
        true
    }

    pub(super) fn stop_producer(&mut self, client: usize, crashed: bool, out: &mut Trace) -> Result<(), Refusal> {
        if !crashed {
            self.close_producer(client, out);
        }
        *self.clients[client].producer_mut() = Producer::default();
        Ok(())
    }

    pub(super) fn commit_producer(&mut self, client: usize, out: &mut Trace) -> Result<(), Refusal> {
        self.end_transaction(client, Verdict::Commit, out);
        Ok(())
    }

    /// Called after a leader, an ISR or a high watermark has changed.
    pub(super) fn resume_sends(&mut self, _out: &mut Trace) {}
}
