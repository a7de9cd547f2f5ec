//! What a consumer can do, and be asked.

use crate::sim::settings::Settings;
use crate::sim::timers::Alarms;
use crate::sim::{Actor, Answer, Kind, Name, Place, Refusal, Trace, World, failures};
use crate::sim::{Edge, Offsets, Target, TopicPartition};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "verb", rename_all = "kebab-case")]
pub enum ReadingCommand {
    Consumer { name: Name, topics: Vec<Name>, group: Name, settings: Settings },
    Seek { consumer: Name, at: TopicPartition, to: Target },
}

#[derive(Clone, Debug, PartialEq)]
pub enum ReadingQuery {
    Position { consumer: Name, at: TopicPartition },
}

#[derive(Clone, Debug, PartialEq)]
pub enum ReadingEvent {}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CommitWhat {
    /// A consumer's positions, a producer's transaction or a connection's unit of work.
    All,
    Processed,
    Offsets(Offsets),
}

/// The consumer settings that decide where reading resumes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Habits {
    /// `None` is `auto.offset.reset=none`.
    pub reset: Option<Edge>,
    pub read_committed: bool,
    pub auto_commit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    FromCommit,
    NoCommit(Edge),
    OutOfRange(Edge),
    Seek,
    Fetch,
}

/// What a poll met and did not return.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Passed {
    pub markers: usize,
    pub aborted: usize,
    /// It stopped at the last stable offset, short of the end.
    pub held_back: bool,
    /// It stopped at `max.poll.records`, short of the end.
    pub full: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CommitHow {
    Position,
    Processed,
    Explicit,
    Auto,
    Transaction,
    Reset,
}

failures! {
    NO_OFFSET = "NoOffsetForPartitionException", "failure.no-offset";
    OUT_OF_RANGE = "OffsetOutOfRangeException", "failure.out-of-range";
    NOT_ASSIGNED = "IllegalStateException", "failure.not-assigned";
}

impl ReadingCommand {
    pub fn actor(&self) -> Actor<'_> {
        match self {
            Self::Consumer { name: consumer, .. } | Self::Seek { consumer, .. } => Some((Kind::CLIENTS, consumer)),
        }
    }
}

impl World {
    pub(in crate::sim) fn apply_reading(&mut self, command: &ReadingCommand, out: &mut Trace) -> Result<(), Refusal> {
        match command {
            ReadingCommand::Consumer { name, topics, group, settings } => {
                self.create_consumer(name, topics, group, settings, out)
            }
            ReadingCommand::Seek { consumer, at, to } => self.seek(consumer, at, *to, out),
        }
    }

    pub(in crate::sim) fn ask_reading(&self, query: &ReadingQuery) -> Result<Vec<Answer>, Refusal> {
        Ok(match query {
            ReadingQuery::Position { consumer, at } => {
                let client = &self.clients[self.find_client(consumer, &[Kind::Consumer], Place::Word(0))?];
                Answer::offset(self.position(client, &self.find_log(at, Place::Word(1))?.at))
            }
        })
    }

    pub(in crate::sim) fn reading_alarms(&self, _add: Alarms) {}
}
