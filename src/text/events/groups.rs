use super::Weight::{Minor, Notable, Overriding};
use super::*;
use crate::sim::groups::GroupEvent;

impl Catalogue {
    pub(super) fn on_groups(&self, event: &Event, _moment: &Moment) -> Option<Remark> {
        Some(match event {
            Event::RebalanceStarted { group } => self.remark("event.rebalancing", &[group]).weigh(Minor),
            Event::RebalanceEnded { group, generation } => {
                self.remark("event.rebalanced", &[group, &generation.0]).weigh(Minor)
            }
            Event::MemberLeft { group, consumer, why } => match why {
                Departure::Closed => self.remark("event.left", &[consumer, group]).weigh(Minor),
                Departure::SessionExpired => self.remark("event.session-expired", &[consumer, group]),
                Departure::PollExpired => self.remark("event.poll-expired", &[consumer, group]).tone(Tone::Warning),
                Departure::WaitedTooLong => self.remark("event.waited-too-long", &[consumer, group]),
                Departure::MissedRebalance => {
                    self.remark("event.missed-rebalance", &[consumer, group]).tone(Tone::Warning)
                }
            },
            Event::JoinWaits { consumer, group, for_member, dead } => {
                let key = if *dead { "event.waits-for-dead" } else { "event.waits-for-live" };
                self.remark(key, &[consumer, group, for_member]).weigh(Overriding)
            }
            Event::Revoked { consumer, .. } => self.remark("event.revoked", &[consumer]).weigh(Minor),
            Event::Assigned { consumer, partitions } if partitions.is_empty() => {
                self.remark("event.idle-member", &[consumer]).weigh(Notable)
            }
            Event::Assigned { consumer, partitions } => self
                .remark("event.assigned", &[consumer, &self.list(&mut partitions.iter().map(ToString::to_string))])
                .weigh(Minor),
            _ => return None,
        })
    }
}
