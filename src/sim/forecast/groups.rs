//! How a group catches up.

use crate::sim::timers::Timer;
use crate::sim::{Command, Event, Name, World};

impl World {
    /// Runs every member's loop, waiting when the group is stuck, until all that `before` had processed is passed.
    pub(super) fn recover_group(&mut self, group: &Name, before: &World) {
        let members = self.readers_of(group);
        // A member with a very short max.poll.interval.ms could keep a group rebalancing for ever.
        let mut patience = 8 + 4 * members.len();
        while patience > 0 {
            let (mut moved, mut stuck) = (false, false);
            for consumer in &members {
                self.act(Command::Process { client: consumer.clone(), count: None });
                for event in self.act(Command::Poll { consumer: consumer.clone() }) {
                    match event {
                        Event::Positioned { at, offset, .. } => {
                            moved |= offset < before.ledger().processed_to(group, &at)
                        }
                        Event::Polled { passed, .. } => moved |= passed.full && self.is_behind(consumer, before),
                        Event::JoinWaits { .. } | Event::OffsetsUnstable { .. } => stuck = true,
                        _ => {}
                    }
                }
            }
            // A member that crashed while it was joining is still given partitions, and holds them until it times out.
            let has_ghost =
                self.group(group).is_some_and(|group| group.members.iter().any(|member| member.silent_since.is_some()));
            if stuck || has_ghost {
                patience -= 1;
                self.wait_out(group);
            } else if !moved {
                break;
            }
        }
        for client in members {
            self.act(Command::Process { client, count: None });
        }
    }

    /// Whether `consumer` has yet to pass something that its group had processed in `before`.
    fn is_behind(&self, consumer: &Name, before: &World) -> bool {
        let Some(consumer) = self.consumer(consumer) else { return false };
        consumer.positions().iter().any(|(at, position)| *position < before.ledger().processed_to(&consumer.group, at))
    }

    /// Waits for what holds the group up: a dead member's session, or else offsets in an open transaction.
    fn wait_out(&mut self, name: &Name) {
        let Some(group) = self.group(name) else { return };
        if group.absent().any(|member| member.silent_since.is_none()) {
            return;
        }
        let all_synced = self.consumers_of(name).all(|(_, consumer)| !consumer.is_joining());
        let blocks = |timer: &Timer| match timer {
            Timer::Session { group: of, .. } | Timer::Rebalance { group: of } => of == name,
            Timer::Transaction { id, .. } => {
                all_synced && self.open_transactions().any(|open| open.id == *id && open.groups.contains(name))
            }
            _ => false,
        };
        if let Some(due) = self.timers().iter().filter(|(_, timer)| blocks(timer)).map(|(due, _)| *due).min() {
            self.act(Command::Wait { duration: due - self.now });
        }
    }
}
