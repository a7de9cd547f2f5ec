//! What can be done in a share group, and asked of one.

use super::{Slot, State};
use crate::sim::reading::Fetched;
use crate::sim::settings::Settings;
use crate::sim::{Actor, Answer, Kind, Millis, Name, Offset, Place, Refusal, TopicPartition, Trace, World, failures};
use serde::Serialize;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "verb", rename_all = "kebab-case")]
#[expect(clippy::enum_variant_names, reason = "they name the verbs in JSON")]
pub enum ShareCommand {
    ShareGroup {
        name: Name,
        settings: Settings,
    },
    ShareConsumer {
        name: Name,
        topic: Name,
        group: Name,
        settings: Settings,
    },
    /// Without values it takes the `next` records that have no acknowledgement yet, by default all.
    ShareAcknowledge {
        consumer: Name,
        how: Ack,
        values: Vec<Option<Name>>,
        next: Option<u32>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ack {
    Accept,
    Release,
    Reject,
    Renew,
    /// The client's own answer to an offset that holds no record.
    Gap,
}

impl Ack {
    pub fn verb(self) -> &'static str {
        ["accept", "release", "reject", "renew", "gap"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ShareQuery {
    Partition { asks: Aspect, group: Name, at: TopicPartition },
    DeliveryCount { consumer: Name },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aspect {
    Start,
    State,
    Deliveries,
    Locks,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ShareEvent {
    Opened {
        group: Name,
    },
    /// Tells where a partition without a stored start will begin.
    Resets {
        group: Name,
        to_end: bool,
        look_back: Option<Millis>,
    },
    Subscribed {
        group: Name,
        topic: Name,
    },
    Began {
        group: Name,
        at: TopicPartition,
        start: Offset,
    },
    /// The leader dropped the partition from memory before it had stored anything of it.
    Forgot {
        group: Name,
        at: TopicPartition,
    },
    /// A new leader took over from what was stored.
    Reloaded {
        group: Name,
        at: TopicPartition,
    },
    /// `overtaken` if the log start pushed it.
    StartMoved {
        group: Name,
        at: TopicPartition,
        start: Offset,
        overtaken: bool,
    },
    /// `ahead` are acquired too, and wait in the client for a later poll.
    Polled {
        consumer: Name,
        group: Name,
        records: Arc<[Fetched]>,
        ahead: Vec<Fetched>,
        found: Found,
    },
    Marked {
        consumer: Name,
        how: Ack,
        records: Vec<Fetched>,
    },
    Committed {
        consumer: Name,
        anything: bool,
    },
    Settled {
        group: Name,
        at: TopicPartition,
        by: Name,
        how: Settlement,
        offsets: Vec<Offset>,
    },
    Left {
        consumer: Name,
        group: Name,
        crashed: bool,
    },
}

impl ShareEvent {
    /// The offset in `partition` that it is most about.
    pub fn offset_in(&self, partition: &TopicPartition) -> Option<Offset> {
        match self {
            ShareEvent::Polled { records, .. } => {
                records.iter().find(|held| held.at == *partition).map(|held| held.offset)
            }
            ShareEvent::Settled { at, offsets, .. } if at == partition => offsets.last().copied(),
            _ => None,
        }
    }
}

/// What a poll met.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Found {
    Records,
    Renewals,
    Nothing,
    /// The span from the start offset is as long as the group allows.
    Capped,
    OpenTransaction,
    /// `by_duration` has no record to begin at.
    NothingRecent,
}

/// How a delivery ended, or went on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Settlement {
    Accepted,
    Rejected,
    Released,
    Renewed,
    Expired,
    /// Its holder's connection closed.
    Abandoned,
    /// It would have come back, but has had all its deliveries.
    Exhausted,
}

failures! {
    SHARE_RESET = "InvalidConfigurationException", "failure.share-reset";
    SHARE_LOCK_DURATION = "InvalidConfigurationException", "failure.share-lock-duration";
    SHARE_DELIVERY_LIMIT = "InvalidConfigurationException", "failure.share-delivery-limit";
    SHARE_MAX_LOCKS = "InvalidConfigurationException", "failure.share-max-locks";
    SHARE_SESSION = "InvalidConfigurationException", "failure.share-session";
    SHARE_CLIENT_SETTING = "ConfigException", "failure.share-client-setting";
    SHARE_IMPLICIT = "IllegalStateException", "failure.share-implicit";
    SHARE_UNACKNOWLEDGED = "IllegalStateException", "failure.share-unacknowledged";
    SHARE_NOT_IN_FLIGHT = "IllegalStateException", "failure.share-not-in-flight";
    SHARE_LOCK_LOST = "InvalidRecordStateException", "failure.share-lock-lost";
    SHARE_NO_RENEWAL = "InvalidRecordStateException", "failure.share-no-renewal";
    SHARE_NO_SESSION = "NotLeaderOrFollowerException", "failure.share-no-session";
}

impl ShareCommand {
    pub fn actor(&self) -> Actor<'_> {
        match self {
            ShareCommand::ShareGroup { name, .. } => Some((&[Kind::ShareGroup], name)),
            ShareCommand::ShareConsumer { name, .. } | ShareCommand::ShareAcknowledge { consumer: name, .. } => {
                Some((&[Kind::ShareConsumer], name))
            }
        }
    }
}

impl World {
    pub(in crate::sim) fn apply_share(&mut self, command: &ShareCommand, out: &mut Trace) -> Result<(), Refusal> {
        match command {
            ShareCommand::ShareGroup { name, settings } => self.configure_share_group(name, settings, out),
            ShareCommand::ShareConsumer { name, topic, group, settings } => {
                self.create_share_consumer(name, topic, group, settings, out)
            }
            ShareCommand::ShareAcknowledge { consumer, how, values, next } => {
                let client = self.find_running(consumer, &[Kind::ShareConsumer], Place::Word(0))?;
                self.clients[client].mark(*how, values, *next, out);
                Ok(())
            }
        }
    }

    pub(in crate::sim) fn ask_share(&self, query: &ShareQuery) -> Result<Vec<Answer>, Refusal> {
        match query {
            ShareQuery::DeliveryCount { consumer } => {
                let client = &self.clients[self.find_client(consumer, &[Kind::ShareConsumer], Place::Word(0))?];
                Ok(client.share_consumer().marks.iter().map(|mark| Answer::Number(mark.deliveries)).collect())
            }
            ShareQuery::Partition { asks, group, at } => {
                let unknown = || Refusal::unknown(group, &[Kind::ShareGroup], Place::Word(0));
                let group = self.share_group(group).ok_or_else(unknown)?;
                let Some(partition) = group.partition(&self.find_log(at, Place::Word(1))?.at) else {
                    return Ok(Vec::new());
                };
                let word = |slot: &Slot| match (asks, &slot.state) {
                    (Aspect::State, state) => Some(state.name().into()),
                    (Aspect::Deliveries, _) => Some(slot.deliveries.to_string().into()),
                    (_, State::Acquired(lock)) => Some(lock.holder.clone()),
                    _ => None,
                };
                let answer = |slot: &Slot| Some(Answer::Record(slot.offset, Some(word(slot)?)));
                Ok(match asks {
                    Aspect::Start => Answer::offset(Some(partition.start)),
                    _ => partition.in_flight().iter().filter_map(answer).collect(),
                })
            }
        }
    }
}
