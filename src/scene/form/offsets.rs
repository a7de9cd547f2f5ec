use super::prefill::*;
use super::*;
use crate::script::spell_partition;
use crate::sim::ledger::Item;
use crate::sim::log::{Log, Record, Topic};
use crate::sim::{Kind, Offset, TopicPartition};

impl Form {
    pub(super) fn prefill_offsets(&mut self, &Opening { form, subject, world, .. }: &Opening) -> Option<()> {
        let topic = world.topic(subject);
        if form == "reset" {
            self.settle("topic", quote(subject));
            self.input("to").offers.extend(offsets(&topic?.logs[0]));
        }
        Some(())
    }
}
