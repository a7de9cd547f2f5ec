//! How the readers of a queue catch up.

use super::recovery::{Recovery, Unfinished};
use crate::sim::client::Role;
use crate::sim::ledger::{Item, Source};
use crate::sim::queues::{Hold, QueueCommand, QueueEvent, Slot};
use crate::sim::settings::{Key, Settings, Value};
use crate::sim::{Command, Event, Kind, Name, World};

impl Recovery<'_> {
    /// Gets and processes until no message that was ever delivered is left. Others cannot be repeats.
    pub(super) fn drain_backouts(&mut self, queue: &Name) -> Result<(), Unfinished> {
        self.process_in_hand(queue);
        self.world.clear_the_way(queue);
        loop {
            self.take_step()?;
            let world = &mut self.world;
            let slots = world.queue(queue).map_or(&[][..], |found| &found.slots);
            let Some(slot) = slots.iter().find(|slot| world.is_due_again(queue, slot)) else { return Ok(()) };
            if let Some(until) = slot.hold.until() {
                self.wait_until(until);
                continue;
            }
            let Some(connection) = slot.hold.reader().cloned().or_else(|| world.usual_reader(queue)) else {
                return Ok(());
            };
            let get = QueueCommand::Get {
                connection: connection.clone(),
                queue: queue.clone(),
                syncpoint: true,
                under_cursor: false,
            };
            let got = |event: &Event| matches!(event, Event::Queue(QueueEvent::Got { .. }));
            if world.act(Command::Queue(get)).iter().any(got) {
                world.act(Command::Process { client: connection, count: None });
            } else {
                // A consumer of Classic gets nothing until its own delay is over.
                let slots = world.queue(queue).into_iter().flat_map(|queue| &queue.slots);
                let Some(until) = slots.filter_map(|slot| slot.hold.until()).min() else { return Ok(()) };
                self.wait_until(until);
            }
        }
    }
}

impl World {
    /// While the readers of a queue catch up, others' messages may expire or reach their limit. The crash is not to blame.
    pub(super) fn acquit_of_bystanders(&self, queue: &Name, victims: &[Name], lost: &mut Vec<Item>) {
        let Some(queue) = self.queue(queue) else { return };
        let ends = queue.subscription.as_ref().is_some_and(|its| !its.durable && victims.contains(&its.owner));
        let is_bystander = |slot: &&Slot| !ends && slot.hold.reader().is_none_or(|reader| !victims.contains(reader));
        lost.retain(|item| {
            !queue.slots.iter().filter(is_bystander).any(|slot| item.source == Source::Message(slot.message.id))
        });
    }

    /// What a crash of the queue manager would lose, of all its queues.
    pub fn lost_with_manager(&self) -> Vec<Item> {
        let mut copy = self.clone();
        copy.act(Command::Queue(QueueCommand::CrashQueueManager));
        self.queues().iter().flat_map(|queue| copy.ledger().lost_since(self.ledger(), &queue.name)).collect()
    }

    fn is_due_again(&self, queue: &Name, slot: &Slot) -> bool {
        let was_delivered = slot.message.backout_count > 0
            || (slot.came_from.is_none()
                && self.ledger().times_processed(queue, &Source::Message(slot.message.id)) > 0);
        was_delivered && !matches!(slot.hold, Hold::GotBy(_) | Hold::PutBy(_))
    }

    /// A stopped queue manager, broken connections and disabled gets only put a repeat off.
    fn clear_the_way(&mut self, queue: &Name) {
        let was_down = !self.queue_manager.is_running();
        self.open_queue_for_gets(queue);
        for client in self.names(&[Kind::Connection]) {
            let is_broken =
                self.client(&client).is_some_and(|its| matches!(&its.role, Role::Connection(state) if state.is_broken));
            if is_broken || was_down {
                self.act(Command::Close { client: client.clone() });
                self.act(Command::Restart { client, settings: Settings::default() });
            }
        }
    }

    /// Starts the queue manager and allows gets. Says whether either was needed.
    pub(super) fn open_queue_for_gets(&mut self, queue: &Name) -> bool {
        let was_down = !self.queue_manager.is_running();
        if was_down {
            self.act(Command::Queue(QueueCommand::StartQueueManager));
        }
        let is_disabled = self.queue(queue).is_some_and(|queue| queue.settings.word(Key::Get) == "disabled");
        if is_disabled {
            let settings = Settings { given: vec![(Key::Get, Value::Word("enabled"))], ignored: Vec::new() };
            self.act(Command::Queue(QueueCommand::AlterQueue { queue: queue.clone(), settings }));
        }
        was_down || is_disabled
    }

    /// Whether a poison message comes again depends on who asks for it.
    fn usual_reader(&self, queue: &Name) -> Option<Name> {
        let readers = self.readers_by_hand(queue);
        let owner = self.queue(queue)?.subscription.as_ref().map(|its| &its.owner);
        let last_worker = self.ledger().last_worker(queue).filter(|by| readers.contains(by));
        owner.or(last_worker).or(readers.first()).cloned()
    }
}
