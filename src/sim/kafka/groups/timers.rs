//! The time-outs of members and of rebalances.

use super::{Group, Silence};
use crate::sim::kafka::Kafka;
use crate::sim::timers::{Timer, Timers};
use crate::sim::{Context, Departure};

impl Kafka {
    pub(in crate::sim) fn group_timers(&self, group: &Group, add: Timers) {
        for member in &group.members {
            let timer =
                || Timer::Session { group: group.name.clone(), consumer: member.consumer.clone(), member: member.id };
            member.expiry().into_iter().for_each(|due| add(due, timer()));
        }
        group.deadline().into_iter().for_each(|due| add(due, Timer::Rebalance { group: group.name.clone() }));
    }

    pub(in crate::sim) fn fire_group_timer(&mut self, timer: &Timer, out: &mut Context) {
        match timer {
            Timer::Session { group, member: id, .. } => {
                let group = self.open_group(group);
                let Some(member) = self.groups[group].member(*id) else { return };
                let why = match member.silence() {
                    _ if member.session_expiry() != member.expiry() => Departure::HeldOn,
                    None => Departure::WaitedTooLong,
                    Some(Silence::Crashed) => Departure::SessionExpired,
                    Some(_) => Departure::StayedAway,
                };
                self.groups[group].remove(*id, why, &self.topics, out.now, out);
            }

            Timer::Rebalance { group } => {
                let group = self.open_group(group);
                self.groups[group].pass_deadline(&self.topics, out.now, out);
            }
            _ => {}
        }
    }
}
