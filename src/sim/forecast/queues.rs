//! How the readers of a queue catch up.

use crate::sim::queues::{Hold, QueueCommand};
use crate::sim::settings::{Key, Settings, Value};
use crate::sim::{Command, Name, World};

impl World {
    pub(super) fn forecast_queue(&self, queue: &Name, victims: &[Name]) -> super::Forecast {
        self.compare_recoveries(queue, victims)
    }

    /// Gets and processes until no message that was ever backed out is left. Others cannot be repeats.
    pub(super) fn drain_backouts(&mut self, queue: &Name) {
        let readers = self.readers_of(queue);
        let Some(reader) = readers.first() else { return };
        readers.iter().for_each(|client| _ = self.act(Command::Process { client: client.clone(), count: None }));
        // Gets that are disabled only put the repeat off.
        let settings = Settings { given: vec![(Key::Get, Value::Word("enabled"))], ignored: Vec::new() };
        self.act(Command::Queue(QueueCommand::AlterQueue { queue: queue.clone(), settings }));
        let waiting =
            self.queue(queue).into_iter().flat_map(|queue| &queue.slots).filter(|slot| slot.hold == Hold::Available);
        let last_backout = waiting.enumerate().filter(|(_, slot)| slot.message.backout_count > 0).last();
        for _ in 0..last_backout.map_or(0, |(index, _)| index + 1) {
            self.act(Command::Queue(QueueCommand::Get {
                connection: reader.clone(),
                queue: queue.clone(),
                syncpoint: false,
            }));
            self.act(Command::Process { client: reader.clone(), count: None });
        }
    }
}
