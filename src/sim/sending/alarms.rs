//! When a producer next has something to do.

use super::parcel::{Parcel, Stall, backoff};
use super::{Outbox, Who};
use crate::sim::timers::{Alarm, AlarmKind, Alarms};
use crate::sim::{Instant, Name, Trace, World};

const LINGER: usize = 0;
const RETRY: usize = 1;
const LAST_RETRY: usize = 2;
const REQUEST: usize = 3;
const EXPIRY: usize = 4;

/// In the order of those indices.
pub const SEND_TIMERS: [AlarmKind; 5] = [
    AlarmKind::Linger,
    AlarmKind::SendRetry,
    AlarmKind::LastSendRetry,
    AlarmKind::RequestTimeout,
    AlarmKind::DeliveryTimeout,
];

impl Outbox {
    /// The first moment after `now` of each kind, with a batch that it concerns.
    fn deadlines(&self, now: Instant) -> [Option<(Instant, &Parcel)>; SEND_TIMERS.len()] {
        let limits = &self.limits;
        let mut firsts = [None; SEND_TIMERS.len()];
        let mut note = |kind: usize, due: Instant, parcel| {
            if due > now && firsts[kind].is_none_or(|(first, _)| due < first) {
                firsts[kind] = Some((due, parcel));
            }
        };
        for parcel in &self.buffer {
            if parcel.stall == Some(Stall::Refused) {
                let (retries, since) = parcel.refused_until(parcel.expiry(limits), limits);
                if retries == limits.retries {
                    note(LAST_RETRY, since + backoff(retries), parcel);
                }
            } else if parcel.retries > 0 {
                note(RETRY, parcel.backoff_end(), parcel);
            } else if !parcel.is_full() {
                note(LINGER, parcel.since + limits.linger, parcel);
            }
        }
        for request in &self.requests {
            note(REQUEST, request.sent.beyond(limits.request_timeout), &request.parcels[0]);
        }
        self.pending().for_each(|parcel| note(EXPIRY, parcel.expiry(limits), parcel));
        firsts
    }
}

impl World {
    /// The plain producer's are named after a topic that it writes to.
    pub(in crate::sim) fn sending_alarms(&self, add: Alarms) {
        for who in self.senders() {
            let (outbox, id) = (self.outbox(who), who.map_or(0, |client| client as u32 + 1));
            for (first, kind) in outbox.deadlines(outbox.worked).into_iter().zip(SEND_TIMERS) {
                let Some((due, parcel)) = first else { continue };
                let name: Name = self.name_of(who).unwrap_or_else(|| parcel.at.topic.clone());
                add(due, Alarm { kind, name, id, ring });
            }
        }
    }
}

fn ring(world: &mut World, alarm: &Alarm, out: &mut Trace) {
    let who: Who = (alarm.id as usize).checked_sub(1);
    world.settle(who, out);
}
