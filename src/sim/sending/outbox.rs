//! What a producer holds in memory: its buffer and its requests (Kafka's `RecordAccumulator` and `InFlightRequests`).

use super::Limits;
use super::parcel::{Parcel, Queued, Reply, Stall};
use super::produce::Errand;
use super::sequences::Lane;
use super::sticky::Sticky;
use crate::limits::work::{self, Cost};
use crate::sim::fingerprint::Print;
use crate::sim::{Epoch, Failure, Instant, Name, Offset, TopicPartition};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outbox {
    pub limits: Limits,
    /// Each partition's batches leave in this order.
    pub buffer: Vec<Parcel>,
    /// Oldest first. Those to one broker share a connection.
    pub requests: Vec<Request>,
    /// How many more acknowledgements the network will lose.
    pub to_lose: u32,
    /// `close()` has been called, and waits for the rest.
    pub closing: bool,
    pub(super) flushing: bool,
    pub(super) errands: Vec<Errand>,
    pub(super) lanes: BTreeMap<TopicPartition, Lane>,
    /// The partitions whose sequences start again in the next epoch.
    pub(super) to_renumber: Vec<TopicPartition>,
    pub(super) sticky: BTreeMap<Name, Sticky>,
    pub(super) tickets: u32,
    /// When the client last did all that it could.
    pub(super) worked: Instant,
    /// The latest of the sends that have just failed, with its topic.
    pub(super) failed: Option<(u32, Name, Failure)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub(super) broker: u32,
    pub(super) sent: Instant,
    /// No answer gets back over its connection.
    pub unheard: bool,
    /// At most one for each partition.
    pub(super) parcels: Vec<Parcel>,
}

impl Outbox {
    pub fn in_flight(&self) -> impl Iterator<Item = &Parcel> {
        self.requests.iter().flat_map(|request| &request.parcels).filter(|parcel| !parcel.given_up)
    }

    /// The batches of which the application has yet to hear.
    pub fn pending(&self) -> impl Iterator<Item = &Parcel> {
        self.in_flight().chain(&self.buffer)
    }

    pub(super) fn each_pending(&mut self, change: &mut dyn FnMut(&mut Parcel)) {
        let sent = self.requests.iter_mut().flat_map(|request| &mut request.parcels);
        sent.chain(&mut self.buffer).filter(|parcel| !parcel.given_up).for_each(change);
    }

    pub(super) fn is_idle(&self) -> bool {
        self.buffer.is_empty() && self.requests.is_empty()
    }

    /// Whether the batch at this place in the buffer is the first of its partition.
    pub(super) fn is_head(&self, index: usize) -> bool {
        work::each(Cost::Glance, &self.buffer).position(|parcel| parcel.at == self.buffer[index].at) == Some(index)
    }

    pub(super) fn has_open_batch(&self, at: &TopicPartition) -> bool {
        self.buffer.iter().rfind(|parcel| parcel.at == *at).is_some_and(|last| !last.is_full())
    }

    /// Adds a record to its partition's last batch if it fits, and gives the bytes that this takes.
    pub(super) fn join(&mut self, at: &TopicPartition, send: &Queued) -> Option<i64> {
        self.buffer.iter_mut().rfind(|parcel| parcel.at == *at)?.take(send)
    }

    /// Gives the bytes that the buffer grew by.
    pub(super) fn append(&mut self, at: &TopicPartition, send: Queued) -> i64 {
        self.join(at, &send).unwrap_or_else(|| {
            let parcel = Parcel::new(at.clone(), send, self.limits.batch_size);
            let bytes = parcel.bytes;
            self.buffer.push(parcel);
            bytes
        })
    }

    pub(super) fn seal(&mut self) {
        self.buffer.iter_mut().for_each(|parcel| parcel.room = 0);
    }

    /// Without sequence numbers it goes to the very front, so batches that fail together change places.
    pub(super) fn put_back(&mut self, parcel: Parcel) {
        let is_earlier = |other: &Parcel| {
            other.at == parcel.at && other.stamp.zip(parcel.stamp).is_some_and(|(a, b)| a.sequence < b.sequence)
        };
        self.buffer.insert(self.buffer.iter().rposition(is_earlier).map_or(0, |index| index + 1), parcel);
    }

    /// Counts the retries that would have been refused by now.
    pub(super) fn catch_up(&mut self, now: Instant) {
        for parcel in self.buffer.iter_mut().filter(|parcel| parcel.stall == Some(Stall::Refused)) {
            (parcel.retries, parcel.since) = parcel.refused_until(now, &self.limits);
        }
    }

    /// From now on every refused retry is played again.
    pub(super) fn unstall(&mut self, now: Instant) {
        self.catch_up(now);
        self.buffer.iter_mut().for_each(|parcel| parcel.stall = parcel.stall.filter(|stall| *stall != Stall::Refused));
    }

    /// Takes out what has reached `delivery.timeout.ms`. A batch behind a younger one waits for that.
    pub(super) fn take_expired(&mut self, now: Instant) -> Vec<Parcel> {
        let (mut expired, limits) = (Vec::new(), self.limits);
        let mut alive: Vec<TopicPartition> = Vec::new();
        let is_due = |parcel: &Parcel, alive: &mut Vec<TopicPartition>| {
            let is_first = !alive.contains(&parcel.at);
            let is_due = is_first && parcel.expiry(&limits) <= now;
            alive.extend((is_first && !is_due).then(|| parcel.at.clone()));
            is_due
        };
        expired.extend(self.buffer.extract_if(.., |parcel| is_due(parcel, &mut alive)));
        alive.clear();
        for parcel in self.requests.iter_mut().flat_map(|request| &mut request.parcels) {
            if !parcel.given_up && is_due(parcel, &mut alive) {
                expired.push(parcel.clone());
                parcel.given_up = true;
            }
        }
        expired
    }
}

impl Outbox {
    /// Sequence numbers only tell a retry from a new batch, so they count only while a batch is under way, and
    /// from the last that was acknowledged. Its reply says whether the leader has it.
    pub(in crate::sim) fn print(&self, epoch: Epoch, print: &mut Print) {
        print.add((self.to_lose, self.closing, self.is_idle()));
        if print.focus.has_partitions {
            print.add(&self.sticky);
        }
        if self.is_idle() {
            return;
        }
        let parcel = |print: &mut Print, parcel: &Parcel| {
            let Parcel { at, sends, retries, bytes, room, created, since, stamp, tried, reply, stall, .. } = parcel;
            let reply = match reply {
                Reply::Given(outcome) => Reply::Given(outcome.map(|_| Offset(0))),
                other => *other,
            };
            let acked = self.lanes.get(at).map_or(0, Lane::acked);
            let stamp = stamp.map(|stamp| (stamp.epoch == epoch, stamp.sequence - acked, stamp.renumbered));
            print.add((at, retries, (*room > 0).then_some((bytes, room)), stamp, tried, reply, stall));
            print.add((parcel.is_piece, parcel.flushed, parcel.given_up));
            print.each([created, since], |print, moment| print.since(*moment));
            print.each(sends, |print, send| print.record(&send.record));
        };
        print.each(&self.buffer, parcel);
        print.each(&self.requests, |print, Request { broker, sent, unheard, parcels }| {
            print.add((broker, unheard));
            print.since(*sent);
            print.each(parcels, parcel);
        });
        print.add((self.flushing, self.errands.len(), &self.to_renumber));
        let lanes = self.lanes.iter().map(|(at, lane)| (at, lane.beyond_acked(epoch)));
        let is_in_use = |at: &TopicPartition| self.pending().any(|parcel| parcel.at == *at);
        print.each(lanes.filter(|(at, _)| is_in_use(at)), Print::add);
        print.since(self.worked);
    }
}
