//! Questions about the world. Asking changes nothing.

use super::apps::AppQuery;
use super::client::Role;
use super::cluster::ClusterQuery;
use super::groups::GroupQuery;
use super::ledger::Item;
use super::monitors::MonitorQuery;
use super::offsets::OffsetsQuery;
use super::queues::QueueQuery;
use super::reading::ReadingQuery;
use super::sending::SendingQuery;
use super::share::ShareQuery;
use super::{Amount, Kind, Name, Offset, Place, Refusal, TopicPartition, Verdict, World};

#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    Polled { consumer: Name },
    Effects { of: Name },
    Duplicated { of: Name },
    Lost { of: Name },
    Error,
    Cluster(ClusterQuery),
    Sending(SendingQuery),
    Reading(ReadingQuery),
    Group(GroupQuery),
    Offsets(OffsetsQuery),
    Share(ShareQuery),
    Queue(QueueQuery),
    Monitor(MonitorQuery),
    App(AppQuery),
}

/// One item of an answer. An answer is a list of these, empty for `none`.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Number(i64),
    Amount(Amount),
    /// `None` is a tombstone.
    Value(Option<Name>),
    Partition(TopicPartition),
    Record(Offset, Option<Name>),
    Marker(Offset, Verdict),
}

impl Answer {
    pub(super) fn number(number: Option<i64>) -> Vec<Answer> {
        number.map(Answer::Number).into_iter().collect()
    }

    pub(super) fn offset(offset: Option<Offset>) -> Vec<Answer> {
        Answer::number(offset.map(|offset| offset.0))
    }

    pub(super) fn word(word: &str) -> Answer {
        Answer::Value(Some(word.into()))
    }
}

impl World {
    pub fn ask(&self, query: &Query) -> Result<Vec<Answer>, Refusal> {
        let values = |items: Vec<Item>| items.into_iter().map(|item| Answer::Value(item.value)).collect();
        let ledger = |name| match self.kind_of(name, Kind::LEDGERS) {
            Some(_) => Ok(self.ledger()),
            None => Err(Refusal::unknown(name, Kind::LEDGERS, Place::Word(0))),
        };
        Ok(match query {
            Query::Polled { consumer } => {
                let client = &self.clients[self.find_client(consumer, Kind::POLLERS, Place::Word(0))?];
                let polled = match &client.role {
                    Role::ShareConsumer(consumer) => consumer.polled(),
                    _ => &client.consumer().polled,
                };
                polled.iter().map(|fetched| Answer::Value(fetched.record.value.clone())).collect()
            }
            Query::Effects { of } => values(ledger(of)?.effects(of).map(|effect| effect.item).collect()),
            Query::Duplicated { of } => values(ledger(of)?.duplicated(of)),
            Query::Lost { of } => values(ledger(of)?.lost(of)),
            Query::Error => self.failure.map(|failure| Answer::word(failure.name)).into_iter().collect(),
            Query::Cluster(query) => self.ask_cluster(query)?,
            Query::Sending(query) => self.ask_sending(query)?,
            Query::Reading(query) => self.ask_reading(query)?,
            Query::Group(query) => self.ask_groups(query)?,
            Query::Offsets(query) => self.ask_offsets(query)?,
            Query::Share(query) => self.ask_share(query)?,
            Query::Queue(query) => self.ask_queues(query)?,
            Query::Monitor(query) => self.ask_monitors(query)?,
            Query::App(query) => self.ask_apps(query)?,
        })
    }
}
