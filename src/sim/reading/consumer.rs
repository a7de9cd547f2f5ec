//! A Java consumer's memory: its partitions, its positions and the records in hand.

use crate::sim::LeaderEpoch;
use crate::sim::client::Client;
use crate::sim::collections::VecMap;
use crate::sim::groups::Seat;
use crate::sim::log::Record;
use crate::sim::settings::Key;
use crate::sim::{Edge, Event, Failure, Generation, Habits, Instant, Kind, MemberId, Move, Name, Offset};
use crate::sim::{Place, Refusal, Target, TopicPartition, Trace, World};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Consumer {
    pub group: Name,
    pub topics: Vec<Name>,
    pub seat: Seat,
    pub claims: VecMap<TopicPartition, Claim>,
    /// What the last poll returned.
    pub polled: Arc<[Fetched]>,
    /// How many of `polled` have been processed.
    pub done: usize,
    pub last_poll: Instant,
    pub next_auto_commit: Instant,
}

/// An assigned partition.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    pub position: Position,
    /// That of the last batch read, or of the commit that the position came from. A seek clears it.
    pub epoch: Option<LeaderEpoch>,
    /// The offset after the last record processed.
    pub processed: Option<Offset>,
}

impl Claim {
    /// The position, once it has been looked up.
    pub(super) fn offset(&self) -> Option<Offset> {
        match self.position {
            Position::At(offset) => Some(offset),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Position {
    #[default]
    Unknown,
    /// `seekToBeginning` and `seekToEnd` look the offset up only when it is next needed.
    Toward(Edge),
    At(Offset),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Fetched {
    pub at: TopicPartition,
    pub offset: Offset,
    pub record: Arc<Record>,
}

impl Consumer {
    pub(super) fn new(group: Name, topics: Vec<Name>) -> Consumer {
        Consumer { group, topics, ..Consumer::default() }
    }

    /// Fetched and not yet processed.
    pub fn in_hand(&self) -> &[Fetched] {
        &self.polled[self.done..]
    }

    pub(in crate::sim) fn offset(&self, at: &TopicPartition) -> Option<Offset> {
        self.claims.get(at)?.offset()
    }

    pub(super) fn process(&mut self, name: &Name, count: Option<u32>, out: &mut Trace) {
        let records: Vec<_> =
            self.in_hand().iter().take(count.map_or(usize::MAX, |count| count as usize)).cloned().collect();
        self.done += records.len();
        for fetched in &records {
            if let Some(claim) = self.claims.get_mut(&fetched.at) {
                claim.processed = Some(fetched.offset.next());
            }
        }
        out.emit(Event::Processed { consumer: name.clone(), group: self.group.clone(), records });
    }
}

impl Client {
    pub fn habits(&self) -> Habits {
        Habits {
            reset: match self.settings.word(Key::AutoOffsetReset) {
                "earliest" => Some(Edge::Earliest),
                "latest" => Some(Edge::Latest),
                _ => None,
            },
            read_committed: self.settings.word(Key::IsolationLevel) == "read_committed",
            auto_commit: self.settings.flag(Key::EnableAutoCommit),
        }
    }

    pub(in crate::sim) fn move_to(&mut self, at: &TopicPartition, offset: Offset, why: Move, out: &mut Trace) {
        self.consumer_mut().claims.entry(at).position = Position::At(offset);
        out.emit(Event::Positioned { consumer: self.name.clone(), at: at.clone(), offset, why });
    }
}

impl World {
    /// What `position()` would answer now.
    pub fn position(&self, client: &Client, at: &TopicPartition) -> Option<Offset> {
        match client.consumer().claims.get(at)?.position {
            Position::Unknown => None,
            Position::Toward(edge) => Some(self.log(at)?.edge(edge, client.habits().read_committed)),
            Position::At(offset) => Some(offset),
        }
    }

    /// Moves the position and nothing else. Its range is checked only by the next fetch.
    pub(in crate::sim) fn seek(
        &mut self,
        name: &Name,
        at: &TopicPartition,
        to: Target,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        let client = self.find_running(name, &[Kind::Consumer], Place::Word(0))?;
        self.find_log(at, Place::Word(1))?;
        let client = &mut self.clients[client];
        match (client.consumer_mut().claims.get_mut(at), to) {
            (None, _) => out.fail(name, Failure::NOT_ASSIGNED),
            (Some(claim), Target::Offset(offset)) => {
                claim.epoch = None;
                client.move_to(at, offset, Move::Seek, out);
            }
            (Some(claim), Target::Edge(edge)) => {
                (claim.position, claim.epoch) = (Position::Toward(edge), None);
                out.emit(Event::SeekPending { consumer: name.clone(), at: at.clone(), edge });
            }
        }
        Ok(())
    }
}
