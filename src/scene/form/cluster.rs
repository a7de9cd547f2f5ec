use super::prefill::*;
use super::*;
use crate::script::spell_partition;
use crate::sim::ledger::Item;
use crate::sim::log::{Log, Record, Topic};
use crate::sim::{Kind, Offset, TopicPartition};

impl Form {
    pub(super) fn prefill_cluster(&mut self, &Opening { form, subject, world, .. }: &Opening) -> Option<()> {
        let topic = world.topic(subject);
        if matches!(form, "alter-topic") {
            self.settle_first(subject);
        }
        match form {
            "topic" => {
                self.suggest("name", fresh_names("orders payments events", &world.names(&[Kind::Topic])));
                self.offer("partitions", listed("1 2 3 6 9"));
                self.input("partitions").placeholder = "1".into();
            }
            "delete-records" => self.offer_places(topic?.logs.iter().map(|log| &**log).collect(), "before"),
            "alter-topic" => self.show_current(&topic?.settings),
            _ => {}
        }
        Some(())
    }
}
