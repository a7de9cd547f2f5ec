//! What a crash right now would repeat or lose: found by crashing a copy of the world, letting it
//! recover through the ordinary commands, and reading the copy's ledger.

use super::client::Role;
use super::ledger::Item;
use super::queue::Hold;
use super::settings::{Key, Settings, Value};
use super::timers::Timer;
use super::{Command, Event, Name, World};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Forecast {
    /// Already processed, and would be processed again because of the crash.
    pub repeated: Vec<Item>,
    /// Already processed, and would be processed again with or without it.
    pub repeated_anyway: Vec<Item>,
    /// Not lost now, and would be.
    pub lost: Vec<Item>,
}

impl World {
    /// The cost to the group or queue `of` if the clients `victims` crashed now and were restarted.
    pub fn forecast(&self, of: &Name, victims: &[Name]) -> Forecast {
        let crashed = self.recovered(of, victims);
        let mut forecast = Forecast { lost: crashed.ledger().lost_since(self.ledger(), of), ..Forecast::default() };
        let mut undisturbed = None;
        for work in crashed.ledger().effects_from(of, self.ledger().effect_count(of)) {
            let times = |world: &World| world.ledger().times_processed(of, &work.item.source);
            if work.time > 1 && work.time == times(self) + 1 {
                let anyway = times(undisturbed.get_or_insert_with(|| self.recovered(of, &[]))) >= work.time;
                if anyway { &mut forecast.repeated_anyway } else { &mut forecast.repeated }.push(work.item.clone());
            }
        }
        forecast
    }

    /// A copy in which `victims` have crashed and restarted, and the readers of `of` have caught up.
    fn recovered(&self, of: &Name, victims: &[Name]) -> World {
        let mut copy = self.clone();
        for client in victims {
            copy.act(Command::Crash { client: client.clone() });
            copy.act(Command::Restart { client: client.clone(), settings: Settings::default() });
        }
        if self.queue(of).is_some() {
            copy.drain_backouts(of);
        } else {
            copy.recover_group(of, self);
        }
        copy
    }

    /// The running clients whose crash could touch the group or queue `of`.
    pub fn readers_of(&self, of: &Name) -> Vec<Name> {
        let reads = |role: &Role| match role {
            Role::Consumer(consumer) => consumer.group == *of,
            Role::Connection(_) => self.queue(of).is_some(),
            Role::Producer(_) => false,
        };
        self.clients
            .iter()
            .filter(|client| client.is_running() && reads(&client.role))
            .map(|client| client.name.clone())
            .collect()
    }

    fn act(&mut self, command: Command) -> Vec<Event> {
        self.apply(&command).unwrap_or_default()
    }

    /// Gets and processes until no message that was ever backed out is left. Others cannot be repeats.
    fn drain_backouts(&mut self, queue: &Name) {
        let readers = self.readers_of(queue);
        let Some(reader) = readers.first() else { return };
        readers.iter().for_each(|client| _ = self.act(Command::Process { client: client.clone(), count: None }));
        // Gets that are disabled only put the repeat off.
        let settings = Settings { given: vec![(Key::Get, Value::Word("enabled"))], ignored: Vec::new() };
        self.act(Command::AlterQueue { queue: queue.clone(), settings });
        let waiting =
            self.queue(queue).into_iter().flat_map(|queue| &queue.slots).filter(|slot| slot.hold == Hold::Available);
        let last_backout = waiting.enumerate().filter(|(_, slot)| slot.message.backout_count > 0).last();
        for _ in 0..last_backout.map_or(0, |(index, _)| index + 1) {
            self.act(Command::Get { connection: reader.clone(), queue: queue.clone(), syncpoint: false });
            self.act(Command::Process { client: reader.clone(), count: None });
        }
    }

    /// Runs every member's loop, waiting when the group is stuck, until all that `before` had processed is passed.
    fn recover_group(&mut self, group: &Name, before: &World) {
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
