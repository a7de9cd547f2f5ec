//! The share groups' and share consumers' part of a [fingerprint](crate::sim::fingerprint).
//!
//! A member id is only ever compared with that of a running consumer, so it counts by whose it is. Offsets count as
//! they are: the log of a share group has no floor.

use super::consumer::{Delivery, Mark};
use super::partition::Stored;
use super::{Lock, ShareConsumer, ShareGroup, ShareMember, SharePartition, Slot, State};
use crate::sim::World;
use crate::sim::fingerprint::Print;

impl World {
    pub(in crate::sim) fn print_share_group(&self, group: &ShareGroup, print: &mut Print) {
        let ShareGroup { name, settings: _, members, partitions } = group;
        // Of the members that bear a consumer's name, the one that has not crashed has its id.
        print.each(members, |print, ShareMember { id: _, consumer, crashed, topic, until }| {
            print.add((consumer, crashed, topic));
            print.until(*until);
        });
        let print_slot = |print: &mut Print, Slot { offset, state, deliveries, run, storing }: &Slot| {
            print.add((offset, std::mem::discriminant(state), deliveries, run, storing));
            if let State::Acquired(Lock { member, holder, until }) = state {
                print.add((holder, self.share_consumers_of(name).any(|(_, its)| its.member == Some(*member))));
                print.until(*until);
            }
        };
        print.unordered(partitions, |print, SharePartition { at, start, group: _, end, slots, unstored, stored }| {
            print.add((at, start, end, unstored));
            print.each(slots, print_slot);
            print.each(stored, |print, Stored { start, finished, slots }| {
                print.add((start, finished));
                print.each(slots, print_slot);
            });
        });
    }
}

impl ShareConsumer {
    pub(in crate::sim) fn print(&self, print: &mut Print) {
        let ShareConsumer {
            group: _,
            topic: _,
            member,
            marks,
            polled,
            buffer,
            renewed,
            acks,
            session,
            acked_alone,
            served,
        } = self;
        print.add((member.is_some(), acks, session, acked_alone, served));
        // A record whose acknowledgement is sent is history, and a service has those in hand as jobs.
        let unsent = polled.iter().zip(marks).filter(|(_, mark)| !mark.sent);
        print.each(unsent, |print, (fetched, Mark { deliveries, ack, sent: _, in_hand: _ })| {
            print.add((&fetched.at, fetched.offset, deliveries, ack));
        });
        for deliveries in [buffer, renewed] {
            print.each(deliveries, |print, delivery| match delivery {
                Delivery::Record(fetched, count, last) => print.add((&fetched.at, fetched.offset, count, last)),
                Delivery::Gap(at, offset) => print.add((at, offset)),
            });
        }
    }
}
