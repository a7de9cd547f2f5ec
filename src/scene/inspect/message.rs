use super::Inspection;
use crate::scene::Stage;
use crate::sim::MessageId;
use crate::sim::ledger::Source;
use crate::sim::queues::{Hold, Queue};

impl Stage<'_> {
    pub(super) fn inspect_message(&self, queue: &Queue, id: MessageId) -> Option<Inspection> {
        let (words, slot) = (self.words, queue.slots.iter().find(|slot| slot.message.id == id)?);
        let state = match &slot.hold {
            Hold::Available => words.get("inspect.available"),
            Hold::GotBy(connection) => words.say("inspect.got-by", &[connection]),
            Hold::PutBy(connection) => words.say("inspect.put-by", &[connection]),
        };
        let times = self.world.ledger().times_processed(&queue.name, &Source::Message(id));
        let work = words.count(if times == 0 { "fate.to-come" } else { "fate.processed" }, times as usize, &[&times]);
        let rows = vec![
            self.row("inspect.value", slot.message.value.to_string()),
            self.row("inspect.state", state),
            ("BackoutCount".into(), slot.message.backout_count.to_string()),
            self.row("inspect.work", work),
        ];
        Some(Inspection { title: words.say("inspect.message", &[&queue.name]), rows })
    }
}
