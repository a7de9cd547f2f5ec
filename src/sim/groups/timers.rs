//! The time-outs of members and of rebalances.

use super::Member;
use crate::sim::client::Role;
use crate::sim::timers::Timer;
use crate::sim::{Departure, Instant, Trace, World};

impl World {
    pub(in crate::sim) fn group_timers(&self, add: &mut dyn FnMut(Option<Instant>, Timer)) {
        for client in self.clients.iter().filter(|client| matches!(client.role, Role::Consumer(_))) {
            add(self.poll_expiry(client), Timer::PollInterval { consumer: client.name.clone() });
        }
        for group in &self.groups {
            for member in &group.members {
                let timer =
                    Timer::Session { group: group.name.clone(), consumer: member.consumer.clone(), member: member.id };
                add(member.session_expiry(), timer);
            }
        }
        for group in &self.groups {
            add(group.deadline(), Timer::Rebalance { group: group.name.clone() });
        }
    }

    pub(in crate::sim) fn fire_group_timer(&mut self, timer: &Timer, out: &mut Trace) {
        match timer {
            Timer::Session { group, member, .. } => {
                let group = self.open_group(group);
                let is_it = |known: &Member| known.id == *member;
                self.groups[group].remove(&is_it, Departure::SessionExpired, &self.topics, self.now, out);
            }
            Timer::PollInterval { consumer } => {
                if let Some(client) = self.clients.iter().position(|client| client.name == *consumer) {
                    self.leave(client, Departure::PollExpired, out);
                }
            }
            Timer::Rebalance { group } => {
                let group = self.open_group(group);
                self.groups[group].pass_deadline(&self.topics, self.now, out);
            }
            _ => {}
        }
    }
}
