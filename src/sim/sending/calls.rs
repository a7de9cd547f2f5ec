//! What a producer can do, and be asked.

use crate::sim::Partition;
use crate::sim::settings::Settings;
use crate::sim::timers::Alarms;
use crate::sim::{Actor, Answer, Kind, Name, Place, Refusal, Trace, World, failures};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "verb", rename_all = "kebab-case")]
pub enum SendingCommand {
    Producer { name: Name, settings: Settings },
    Produce(Produce),
    Begin { producer: Name },
    Abort { producer: Name },
    SendOffsets { producer: Name, consumer: Name },
}

#[derive(Clone, Debug, PartialEq)]
pub enum SendingQuery {}

#[derive(Clone, Debug, PartialEq)]
pub enum SendingEvent {}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Produce {
    pub topic: Name,
    /// `None` is a tombstone.
    pub values: Vec<Option<Name>>,
    pub key: Option<Name>,
    pub partition: Option<Partition>,
    pub by: Option<Name>,
    pub headers: Vec<(Name, Name)>,
}

/// How a record's partition was chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    Only,
    Explicit,
    Key,
    Sticky,
}

failures! {
    KEY_NEEDED = "InvalidRecordException", "failure.key-needed";
    RECORD_TOO_LARGE = "RecordTooLargeException", "failure.record-too-large";
    LARGER_THAN_SEGMENT = "RecordBatchTooLargeException", "failure.larger-than-segment";
    NOT_TRANSACTIONAL = "IllegalStateException", "failure.not-transactional";
    NO_TRANSACTION = "IllegalStateException", "failure.no-transaction";
    ALREADY_BEGUN = "IllegalStateException", "failure.already-begun";
    MUST_ABORT = "KafkaException", "failure.must-abort";
    FENCED = "ProducerFencedException", "failure.fenced";
    OLD_EPOCH = "InvalidProducerEpochException", "failure.old-epoch";
    NEEDS_IDEMPOTENCE = "ConfigException", "failure.needs-idempotence";
    TRANSACTION_TIMEOUT = "KafkaException", "failure.transaction-timeout";
}

impl SendingCommand {
    pub fn actor(&self) -> Actor<'_> {
        match self {
            Self::Produce(produce) => Some((&[Kind::Topic], &produce.topic)),
            Self::Producer { name: producer, .. }
            | Self::Begin { producer }
            | Self::Abort { producer }
            | Self::SendOffsets { producer, .. } => Some((Kind::CLIENTS, producer)),
        }
    }
}

impl World {
    pub(in crate::sim) fn apply_sending(&mut self, command: &SendingCommand, out: &mut Trace) -> Result<(), Refusal> {
        match command {
            SendingCommand::Producer { name, settings } => self.create_producer(name, settings, out),
            SendingCommand::Produce(produce) => self.produce(produce, out),
            SendingCommand::Begin { producer } => self.begin(producer, out),
            SendingCommand::Abort { producer } => self.abort(producer, out),
            SendingCommand::SendOffsets { producer, consumer } => self.send_offsets(producer, consumer, out),
        }
    }

    pub(in crate::sim) fn ask_sending(&self, query: &SendingQuery) -> Result<Vec<Answer>, Refusal> {
        match *query {}
    }

    pub(in crate::sim) fn sending_alarms(&self, _add: Alarms) {}
}
