//! Everything that can be done to the world.

use super::settings::Settings;
use super::{Millis, Name, Offset, Partition, TopicPartition};
use serde::Serialize;

pub type Offsets = Vec<(TopicPartition, Offset)>;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "verb", rename_all = "kebab-case")]
pub enum Command {
    Topic { name: Name, partitions: u32, settings: Settings },
    Producer { name: Name, settings: Settings },
    Consumer { name: Name, topics: Vec<Name>, group: Name, settings: Settings },
    Queue { name: Name, settings: Settings },
    Connection { name: Name },
    AlterTopic { topic: Name, settings: Settings },
    AlterQueue { queue: Name, settings: Settings },
    Produce(Produce),
    Begin { producer: Name },
    Abort { producer: Name },
    SendOffsets { producer: Name, consumer: Name },
    Poll { consumer: Name },
    Process { client: Name, count: Option<u32> },
    Commit { client: Name, what: CommitWhat },
    Seek { consumer: Name, at: TopicPartition, to: Target },
    Reset { group: Name, topic: Name, to: Target },
    DeleteRecords { at: TopicPartition, before: Offset },
    Clean { topic: Name },
    Put { queue: Name, values: Vec<Name>, by: Option<Name> },
    Get { connection: Name, queue: Name, syncpoint: bool },
    Browse { connection: Name, queue: Name, first: bool },
    Rollback { connection: Name },
    Crash { client: Name },
    Close { client: Name },
    Restart { client: Name, settings: Settings },
    Wait { duration: Millis },
}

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

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CommitWhat {
    /// A consumer's positions, a producer's transaction or a connection's unit of work.
    All,
    Processed,
    Offsets(Offsets),
}

/// Where a seek or a reset goes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    Edge(Edge),
    Offset(Offset),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Edge {
    Earliest,
    Latest,
}
