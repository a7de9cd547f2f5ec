//! How a share group catches up.

use crate::sim::share::{Ack, ShareCommand, ShareEvent};
use crate::sim::timers::{AlarmKind, Timer};
use crate::sim::{Command, Event, Name, World};

impl World {
    /// Each member processes, accepts and polls, until nothing that `before` had processed can still come.
    pub(super) fn recover_share_group(&mut self, group: &Name, before: &World) {
        let members = self.readers_of(group);
        let mut patience = 4 + 2 * members.len();
        while patience > 0 {
            let mut got_any = false;
            for consumer in &members {
                self.act(Command::Process { client: consumer.clone(), count: None });
                let (consumer, how) = (consumer.clone(), Ack::Accept);
                let accept =
                    ShareCommand::ShareAcknowledge { consumer: consumer.clone(), how, values: Vec::new(), next: None };
                self.act(Command::Share(accept));
                let got = |event: &Event| matches!(event, Event::Share(ShareEvent::Polled { records, .. }) if !records.is_empty());
                got_any |= self.act(Command::Poll { consumer }).iter().any(got);
            }
            if !self.may_repeat_in_share_group(group, before) {
                break;
            }
            if !got_any {
                patience -= 1;
                self.outwait_share_member(group);
            }
        }
        for client in members {
            self.act(Command::Process { client, count: None });
        }
    }

    fn may_repeat_in_share_group(&self, name: &Name, before: &World) -> bool {
        let worked_to = |at| before.ledger().processed_to(name, at);
        let mut partitions = self.share_group(name).into_iter().flat_map(|group| &group.partitions);
        let mut ahead = self.share_consumers_of(name).flat_map(|(_, consumer)| consumer.ahead());
        partitions.any(|partition| partition.start < worked_to(&partition.at))
            || ahead.any(|fetched| fetched.offset < worked_to(&fetched.at))
    }

    /// A crashed member keeps its partitions until its session runs out, and a stray lock its records.
    fn outwait_share_member(&mut self, group: &Name) {
        let holds_up = |timer: &Timer| match timer {
            Timer::Alarm(alarm) if matches!(alarm.kind, AlarmKind::ShareSession | AlarmKind::ShareLock) => {
                self.share_consumers_of(group).any(|(client, _)| client.name == alarm.name)
            }
            _ => false,
        };
        if let Some(due) = self.timers().iter().filter(|(_, timer)| holds_up(timer)).map(|(due, _)| *due).min() {
            self.act(Command::Wait { duration: due - self.now });
        }
    }
}
