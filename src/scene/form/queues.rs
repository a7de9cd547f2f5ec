use super::prefill::*;
use super::*;
use crate::script::spell_partition;
use crate::sim::ledger::Item;
use crate::sim::log::{Log, Record, Topic};
use crate::sim::{Kind, Offset, TopicPartition};

impl Form {
    pub(super) fn prefill_queues(&mut self, &Opening { form, subject, world, .. }: &Opening) -> Option<()> {
        if matches!(form, "put" | "get" | "get-for-good" | "browse" | "browse-first" | "alter-queue") {
            self.settle_first(subject);
        }
        if form == "put-by" {
            self.settle("by", quote(subject));
        }
        match form {
            "queue" => self.suggest("name", fresh_names("ORDERS PAYMENTS EVENTS", &world.names(Kind::LEDGERS))),
            "connection" => self.suggest("name", fresh_names("worker viewer loader", &world.names(Kind::CLIENTS))),
            "put" | "put-by" => {
                let queue = world.queue(subject).filter(|_| form == "put").or(world.queues().first())?;
                self.suggest("value", next_letters(&queued_values(world, &queue.name)));
            }
            "get-for-good" => self.settle("syncpoint", "false".into()),
            "browse-first" => self.settle("first", "first".into()),
            "alter-queue" => self.show_current(&world.queue(subject)?.settings),
            _ => {}
        }
        Some(())
    }
}

fn queued_values(world: &World, queue: &Name) -> Vec<Name> {
    let ledger = world.ledger();
    let gone = ledger
        .effects(queue)
        .map(|effect| effect.item.clone())
        .chain(ledger.lost(queue))
        .filter_map(|item: Item| item.value);
    gone.chain(world.queue(queue).into_iter().flat_map(|queue| &queue.slots).map(|slot| slot.message.value.clone()))
        .collect()
}

pub fn next_message(world: &World, queue: &Name) -> String {
    next_letters(&queued_values(world, queue)).swap_remove(0)
}
