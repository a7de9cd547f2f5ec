//! What an operator can do to committed offsets, and ask of them.

use crate::sim::timers::Alarms;
use crate::sim::{Actor, Answer, Kind, Name, Place, Refusal, Trace, World, failures};
use crate::sim::{Target, TopicPartition};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "verb", rename_all = "kebab-case")]
pub enum OffsetsCommand {
    Reset { group: Name, topic: Name, to: Target },
}

#[derive(Clone, Debug, PartialEq)]
pub enum OffsetsQuery {
    Committed { group: Name, at: TopicPartition },
    Lag { group: Name, at: TopicPartition },
}

#[derive(Clone, Debug, PartialEq)]
pub enum OffsetsEvent {}

failures! {
    GROUP_NOT_EMPTY = "GroupNotEmpty", "failure.group-not-empty";
}

impl OffsetsCommand {
    pub fn actor(&self) -> Actor<'_> {
        match self {
            Self::Reset { topic, .. } => Some((&[Kind::Topic], topic)),
        }
    }
}

impl World {
    pub(in crate::sim) fn apply_offsets(&mut self, command: &OffsetsCommand, out: &mut Trace) -> Result<(), Refusal> {
        match command {
            OffsetsCommand::Reset { group, topic, to } => self.reset(group, topic, *to, out),
        }
    }

    pub(in crate::sim) fn ask_offsets(&self, query: &OffsetsQuery) -> Result<Vec<Answer>, Refusal> {
        Ok(match query {
            OffsetsQuery::Committed { group, at } => Answer::offset(
                self.find_group(group, Place::Word(0))?.committed(&self.find_log(at, Place::Word(1))?.at),
            ),
            OffsetsQuery::Lag { group, at } if self.shares.names().contains(group) => {
                Answer::number(self.share_lag(group, self.find_log(at, Place::Word(1))?))
            }
            OffsetsQuery::Lag { group, at } => {
                let committed = self.find_group(group, Place::Word(0))?.committed(at);
                let end = self.find_log(at, Place::Word(1))?.end();
                Answer::number(committed.map(|committed| end - committed))
            }
        })
    }

    pub(in crate::sim) fn offsets_alarms(&self, _runs_from: crate::sim::Instant, _add: Alarms) {}
}
