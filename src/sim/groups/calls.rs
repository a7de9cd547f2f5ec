//! What can be asked of a group, and what happens in one.

use crate::sim::timers::Alarms;
use crate::sim::{Actor, Answer, Kind, Name, Place, Refusal, Trace, World, failures};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq)]
pub enum GroupQuery {
    Assigned { consumer: Name },
}

#[derive(Clone, Debug, PartialEq)]
pub enum GroupEvent {}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Departure {
    Closed,
    SessionExpired,
    PollExpired,
    MissedRebalance,
    /// It was new, and its first join did not end in time.
    WaitedTooLong,
}

failures! {
    NOT_A_MEMBER = "CommitFailedException", "failure.not-a-member";
    REBALANCING = "RebalanceInProgressException", "failure.rebalancing";
    SESSION_TIMEOUT = "InvalidSessionTimeoutException", "failure.session-timeout";
    HEARTBEAT_TOO_SLOW = "KafkaException", "failure.heartbeat-too-slow";
}

impl World {
    pub(in crate::sim) fn ask_groups(&self, query: &GroupQuery) -> Result<Vec<Answer>, Refusal> {
        Ok(match query {
            GroupQuery::Assigned { consumer } => {
                let client = &self.clients[self.find_client(consumer, &[Kind::Consumer], Place::Word(0))?];
                client.consumer().claims.keys().cloned().map(Answer::Partition).collect()
            }
        })
    }

    pub(in crate::sim) fn groups_alarms(&self, _add: Alarms) {}
}
