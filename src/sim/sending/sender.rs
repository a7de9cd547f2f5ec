//! The producer's background thread (Kafka's `Sender`), on a network that takes no time.

use super::outbox::Request;
use super::parcel::{Parcel, Reply, Stall};
use super::{SendingEvent, Wait, Who};
use crate::limits::work::{self, Cost};
use crate::sim::cluster::Acks;
use crate::sim::log::Topic;
use crate::sim::settings::Key;
use crate::sim::txn::Phase;
use crate::sim::{Failure, Trace, Verdict, World};

impl Request {
    fn is_answered(&self) -> bool {
        self.parcels.iter().all(|parcel| matches!(parcel.reply, Reply::Given(_)))
    }
}

impl World {
    /// Does all that the client can do at this moment.
    pub(in crate::sim) fn work(&mut self, who: Who, out: &mut Trace) {
        let now = self.now;
        self.outbox_mut(who).catch_up(now);
        self.exchange(who, out);
        while self.take_turn(who, out) {}
        let outbox = self.outbox_mut(who);
        let flushing = outbox.pending().any(|parcel| parcel.flushed);
        (outbox.flushing, outbox.worked) = (flushing, now);
        if let Some((_, topic, failure)) = outbox.failed.take() {
            out.fail(&self.name_of(who).unwrap_or(topic), failure);
        }
        if let Some(client) = who {
            self.send_verdict(client, out);
        }
    }

    /// Says whether anything left, expired or came back.
    fn take_turn(&mut self, who: Who, out: &mut Trace) -> bool {
        self.put_in_order(who, out);
        let mut moved = false;
        for broker in self.ready_brokers(who) {
            moved |= self.drain(who, broker, out);
        }
        let now = self.now;
        // A batch that leaves as it expires is still sent.
        for parcel in self.outbox_mut(who).take_expired(now) {
            moved = true;
            self.fail_parcel(who, &parcel, Failure::EXPIRED, false, out);
            if parcel.retries > 0 {
                self.outbox_mut(who).note_unresolved(&parcel);
            }
        }
        self.exchange(who, out) || moved
    }

    /// Deals with gaps in the sequence numbers, and drops what an error or an abort has made pointless.
    fn put_in_order(&mut self, who: Who, out: &mut Trace) {
        let producer = self.producer_mut(who);
        for at in producer.outbox.resolve() {
            if producer.phase == Phase::Plain {
                producer.outbox.to_renumber.push(at);
            } else {
                producer.doom(Failure::SEQUENCE_IN_DOUBT);
            }
        }
        let partitions = std::mem::take(&mut producer.outbox.to_renumber);
        producer.epoch.0 += u32::from(!partitions.is_empty());
        partitions.iter().for_each(|at| producer.outbox.renumber(at, producer.epoch));
        let aborting = (producer.ending == Some(Verdict::Abort)).then_some(Failure::ABORTED_UNSENT);
        let Some(failure) = producer.error.or(aborting) else { return };
        let (is_fatal, mut dropped) = (producer.phase != Phase::MustAbort && producer.error.is_some(), Vec::new());
        producer.outbox.each_pending(&mut |parcel| {
            if is_fatal || parcel.stamp.is_none() {
                dropped.push(parcel.clone());
                parcel.given_up = true;
            }
        });
        producer.outbox.buffer.retain(|parcel| !parcel.given_up);
        dropped.iter().for_each(|parcel| self.report_failure(who, parcel, failure, out));
    }

    /// The broker to which the batch at this place in the buffer may go now. A new leader needs no back-off.
    fn destination(&self, who: Who, index: usize) -> Option<u32> {
        let outbox = self.outbox(who);
        let parcel = &outbox.buffer[index];
        let rested = parcel.backoff_end() <= self.now || parcel.tried != self.epoch_of_leader(&parcel.at);
        let is_too_large = |topic: &Topic| parcel.bytes > topic.settings.number(Key::MaxMessageBytes);
        let is_stuck =
            parcel.stall == Some(Stall::Unsplittable) && self.topic(&parcel.at.topic).is_some_and(is_too_large);
        self.leader_of(&parcel.at).filter(|_| rested && !is_stuck && outbox.is_head(index))
    }

    /// One batch that is due takes along the first batch of every other partition on its broker.
    fn ready_brokers(&self, who: Who) -> Vec<u32> {
        let (producer, mut brokers) = (self.producer_of(who), Vec::new());
        let outbox = &producer.outbox;
        let hurried = outbox.flushing || outbox.closing || producer.ending.is_some();
        for (index, parcel) in work::each(Cost::Look, &outbox.buffer).enumerate() {
            let is_due = hurried || parcel.is_full() || parcel.since + outbox.limits.linger <= self.now;
            brokers.extend(self.destination(who, index).filter(|broker| is_due && !brokers.contains(broker)));
        }
        brokers
    }

    /// Makes one request for `broker`, if its connection has room and a batch may go.
    fn drain(&mut self, who: Who, broker: u32, out: &mut Trace) -> bool {
        let producer = self.producer_of(who);
        let (outbox, epoch, sent) = (&producer.outbox, producer.epoch, self.now);
        let connection = || outbox.requests.iter().filter(|request| request.broker == broker);
        let may_go = |index: &usize| {
            let parcel = &outbox.buffer[*index];
            self.destination(who, *index) == Some(broker)
                && producer.may_send_to(&parcel.at)
                && !outbox.must_wait(parcel, epoch)
        };
        let leaving: Vec<_> = (0..outbox.buffer.len()).filter(may_go).collect();
        if leaving.is_empty() || connection().count() as i64 >= outbox.limits.in_flight {
            return false;
        }
        let is_deaf = connection().any(|request| request.unheard);
        let is_behind = connection().any(|request| !request.is_answered());
        let goes_deaf = !is_deaf && outbox.to_lose > 0 && outbox.limits.acks != Acks::Nothing;
        let mut parcels: Vec<Parcel> = Vec::new();
        for index in leaving {
            let mut parcel = self.outbox_mut(who).buffer.remove(index - parcels.len());
            (parcel.room, parcel.reply, parcel.stall) = (0, Reply::Unread, None);
            parcel.tried = self.epoch_of_leader(&parcel.at);
            let outbox = self.outbox_mut(who);
            if outbox.limits.idempotent {
                outbox.number(&mut parcel, epoch);
            }
            if is_behind {
                let (at, records) = (parcel.at.clone(), parcel.records());
                out.emit(SendingEvent::Waits { at, records, why: Wait::Connection });
            }
            parcels.push(parcel);
        }
        let outbox = self.outbox_mut(who);
        outbox.to_lose -= u32::from(goes_deaf);
        outbox.requests.push(Request { broker, sent, unheard: is_deaf || goes_deaf, parcels });
        true
    }

    /// Lets the brokers read and answer, and says whether a request has ended.
    fn exchange(&mut self, who: Who, out: &mut Trace) -> bool {
        // A broker reads a connection's next request only after it has answered the one before.
        let (mut busy, mut given_up, mut index, mut ended) = (Vec::new(), Vec::new(), 0, false);
        while let Some(request) = self.outbox(who).requests.get(index) {
            let (broker, unheard) = (request.broker, request.unheard);
            if self.now - request.sent > self.outbox(who).limits.request_timeout {
                given_up.push(broker);
            }
            let timed_out = given_up.contains(&broker);
            let answered = !timed_out && !busy.contains(&broker) && self.serve(who, index, out);
            if timed_out || (answered && !unheard) {
                for parcel in self.outbox_mut(who).requests.remove(index).parcels {
                    let reply = match parcel.reply {
                        Reply::Given(reply) if !timed_out => reply,
                        _ => Err(Failure::NO_ANSWER),
                    };
                    self.take_reply(who, parcel, reply, out);
                }
                ended = true;
            } else {
                busy.extend((!answered).then_some(broker));
                index += 1;
            }
        }
        ended
    }

    /// Takes one request as far as the broker can, and says whether it has been answered.
    fn serve(&mut self, who: Who, index: usize, out: &mut Trace) -> bool {
        let request = &mut self.outbox_mut(who).requests[index];
        let (broker, unheard, mut parcels) = (request.broker, request.unheard, std::mem::take(&mut request.parcels));
        for parcel in &mut parcels {
            let before = parcel.reply;
            parcel.reply = self.reply_to(who, broker, parcel, out);
            let why = match (before, parcel.reply) {
                (Reply::Unread, Reply::Held(..)) => Wait::Replicas,
                (Reply::Unread | Reply::Held(..), Reply::Given(_)) if unheard => Wait::LostAnswer,
                _ => continue,
            };
            out.emit(SendingEvent::Waits { at: parcel.at.clone(), records: parcel.records(), why });
        }
        let request = &mut self.outbox_mut(who).requests[index];
        request.parcels = parcels;
        request.is_answered()
    }
}
