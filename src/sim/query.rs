//! Questions about the world. Asking changes nothing.

use super::client::Client;
use super::ledger::Item;
use super::log::Body;
use super::{Kind, Name, Offset, Place, Refusal, TopicPartition, Verdict, World};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "query", rename_all = "kebab-case")]
pub enum Query {
    Log { at: TopicPartition },
    Start { at: TopicPartition },
    End { at: TopicPartition },
    Lso { at: TopicPartition },
    Polled { consumer: Name },
    Position { consumer: Name, at: TopicPartition },
    Assigned { consumer: Name },
    Committed { group: Name, at: TopicPartition },
    Lag { group: Name, at: TopicPartition },
    Effects { of: Name },
    Duplicated { of: Name },
    Lost { of: Name },
    Got { connection: Name },
    BackoutCount { connection: Name },
    Depth { queue: Name },
    Error,
}

/// One item of an answer. An answer is a list of these, empty for `none`.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Number(i64),
    /// `None` is a tombstone.
    Value(Option<Name>),
    Partition(TopicPartition),
    Record(Offset, Option<Name>),
    Marker(Offset, Verdict),
}

impl World {
    pub fn ask(&self, query: &Query) -> Result<Vec<Answer>, Refusal> {
        const FIRST: Place = Place::Word(0);
        const SECOND: Place = Place::Word(1);
        let number = |number: Option<i64>| number.map(Answer::Number).into_iter().collect();
        let offset = |offset: Option<Offset>| number(offset.map(|offset| offset.0));
        let values = |items: Vec<Item>| items.into_iter().map(|item| Answer::Value(item.value)).collect();
        let client =
            |name, kind| -> Result<&Client, Refusal> { Ok(&self.clients[self.find_client(name, kind, FIRST)?]) };
        let seen = |name| Ok(client(name, &[Kind::Connection])?.connection().seen.as_ref());
        let group = |name| self.group(name).ok_or_else(|| Refusal::unknown(name, &[Kind::Group], FIRST));
        let ledger = |name| match self.kind_of(name, Kind::LEDGERS) {
            Some(_) => Ok(self.ledger()),
            None => Err(Refusal::unknown(name, Kind::LEDGERS, FIRST)),
        };
        Ok(match query {
            Query::Log { at } => {
                let stored = self.find_log(at, FIRST)?.read_from(Offset(0)).filter_map(|batch| match &batch.body {
                    Body::Data(record) => Some(Answer::Record(batch.offset, record.value.clone())),
                    Body::Marker(verdict) => Some(Answer::Marker(batch.offset, *verdict)),
                    Body::Emptied { .. } => None,
                });
                stored.collect()
            }
            Query::Start { at } => offset(Some(self.find_log(at, FIRST)?.start())),
            Query::End { at } => offset(Some(self.find_log(at, FIRST)?.end())),
            Query::Lso { at } => offset(Some(self.find_log(at, FIRST)?.last_stable())),
            Query::Polled { consumer } => {
                let polled = client(consumer, &[Kind::Consumer])?.consumer().polled.iter();
                polled.map(|fetched| Answer::Value(fetched.record.value.clone())).collect()
            }
            Query::Position { consumer, at } => {
                let client = client(consumer, &[Kind::Consumer])?;
                offset(self.position(client, &self.find_log(at, SECOND)?.at))
            }
            Query::Assigned { consumer } => {
                client(consumer, &[Kind::Consumer])?.consumer().claims.keys().cloned().map(Answer::Partition).collect()
            }
            Query::Committed { group: name, at } => offset(group(name)?.committed(&self.find_log(at, SECOND)?.at)),
            Query::Lag { group: name, at } => {
                let (committed, end) = (group(name)?.committed(at), self.find_log(at, SECOND)?.end());
                number(committed.map(|committed| end - committed))
            }
            Query::Effects { of } => values(ledger(of)?.effects(of).map(|effect| effect.item.clone()).collect()),
            Query::Duplicated { of } => values(ledger(of)?.duplicated(of)),
            Query::Lost { of } => values(ledger(of)?.lost(of)),
            Query::Got { connection } => {
                seen(connection)?.map(|got| Answer::Value(Some(got.value.clone()))).into_iter().collect()
            }
            Query::BackoutCount { connection } => number(seen(connection)?.map(|got| got.backout_count.into())),
            Query::Depth { queue } => number(Some(self.queues[self.find_queue(queue, FIRST)?].depth() as i64)),
            Query::Error => self.failure.map(|failure| Answer::Value(Some(failure.name.into()))).into_iter().collect(),
        })
    }
}
