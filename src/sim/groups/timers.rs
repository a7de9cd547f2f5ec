//! The time-outs of members and of rebalances.

use super::Silence;
use crate::sim::client::{Client, Role};
use crate::sim::settings::Key;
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
                add(member.expiry(), timer);
            }
        }
        for group in &self.groups {
            add(group.deadline(), Timer::Rebalance { group: group.name.clone() });
        }
    }

    /// When a member that does not poll will leave its group. The timer rests while it sends no heartbeats.
    pub(in crate::sim) fn poll_expiry(&self, client: &Client) -> Option<Instant> {
        let consumer = client.consumer();
        let member = self.membership(consumer)?;
        let since = consumer.last_poll.max(self.group(&consumer.group)?.joined_at);
        let is_beating = !member.rejoined && member.silent_since.is_none();
        is_beating.then(|| since + client.settings.millis(Key::MaxPollIntervalMs))
    }

    pub(in crate::sim) fn fire_group_timer(&mut self, timer: &Timer, out: &mut Trace) {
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
                self.groups[group].remove(*id, why, &self.topics, self.now, out);
            }
            Timer::PollInterval { consumer } => {
                if let Some(client) = self.clients.iter().position(|client| client.name == *consumer) {
                    self.leave(client, Silence::Stuck, out);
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
