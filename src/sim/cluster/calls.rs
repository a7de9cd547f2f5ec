//! What can be done to topics and brokers, and asked of them.

use crate::sim::log::Body;
use crate::sim::settings::Settings;
use crate::sim::timers::Alarms;
use crate::sim::{Actor, Answer, Kind, Name, Place, Refusal, Trace, World, failures};
use crate::sim::{Offset, TopicPartition};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "verb", rename_all = "kebab-case")]
pub enum ClusterCommand {
    Topic { name: Name, partitions: u32, settings: Settings },
    AlterTopic { topic: Name, settings: Settings },
    DeleteRecords { at: TopicPartition, before: Offset },
    Clean { topic: Name },
}

#[derive(Clone, Debug, PartialEq)]
pub enum ClusterQuery {
    Log { at: TopicPartition },
    Start { at: TopicPartition },
    End { at: TopicPartition },
    Lso { at: TopicPartition },
}

#[derive(Clone, Debug, PartialEq)]
pub enum ClusterEvent {}

failures! {
    DELETE_PAST_END = "OffsetOutOfRangeException", "failure.delete-past-end";
    DELETE_COMPACTED = "PolicyViolationException", "failure.delete-compacted";
    COMPACTION_LAGS = "InvalidConfigurationException", "failure.compaction-lags";
}

impl ClusterCommand {
    pub fn actor(&self) -> Actor<'_> {
        match self {
            Self::Topic { name: topic, .. } | Self::AlterTopic { topic, .. } | Self::Clean { topic } => {
                Some((&[Kind::Topic], topic))
            }
            Self::DeleteRecords { at, .. } => Some((&[Kind::Topic], &at.topic)),
        }
    }
}

impl World {
    pub(in crate::sim) fn apply_cluster(&mut self, command: &ClusterCommand, out: &mut Trace) -> Result<(), Refusal> {
        match command {
            ClusterCommand::Topic { name, partitions, settings } => self.create_topic(name, *partitions, settings, out),
            ClusterCommand::AlterTopic { topic, settings } => self.alter_topic(topic, settings, out),
            ClusterCommand::DeleteRecords { at, before } => self.delete_records(at, *before, out),
            ClusterCommand::Clean { topic } => self.clean(topic, out),
        }
    }

    pub(in crate::sim) fn ask_cluster(&self, query: &ClusterQuery) -> Result<Vec<Answer>, Refusal> {
        Ok(match query {
            ClusterQuery::Log { at } => {
                let stored =
                    self.find_log(at, Place::Word(0))?.read_from(Offset(0)).filter_map(|batch| match &batch.body {
                        Body::Data(record) => Some(Answer::Record(batch.offset, record.value.clone())),
                        Body::Marker(verdict) => Some(Answer::Marker(batch.offset, *verdict)),
                        Body::Emptied { .. } => None,
                    });
                stored.collect()
            }
            ClusterQuery::Start { at } => Answer::offset(Some(self.find_log(at, Place::Word(0))?.start())),
            ClusterQuery::End { at } => Answer::offset(Some(self.find_log(at, Place::Word(0))?.end())),
            ClusterQuery::Lso { at } => Answer::offset(Some(self.find_log(at, Place::Word(0))?.last_stable())),
        })
    }

    pub(in crate::sim) fn cluster_alarms(&self, _add: Alarms) {}
}
