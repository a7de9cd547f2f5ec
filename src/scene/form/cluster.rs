use super::prefill::*;
use super::*;
use crate::script::spell_partition;
use crate::sim::Kind;
use crate::sim::kafka::cluster::{Election, MOST_BROKERS};

impl Form {
    pub(super) fn prefill_cluster(&mut self, &Opening { form, subject, world, .. }: &Opening) -> Option<()> {
        let (topic, brokers) = (world.topic(subject), world.kafka().cluster().size());
        if matches!(form, "alter-topic" | "add-partitions") {
            self.settle_first(subject);
        }
        match form {
            "topic" => {
                self.suggest("name", fresh_names("orders payments events", &world.names(&[Kind::Topic])));
                self.offer("partitions", listed("1 2 3 6 9"));
                self.input("partitions").placeholder = "1".into();
                if brokers > 1 {
                    self.offer("replication.factor", numbers(1, brokers));
                    self.input("replication.factor").value = brokers.min(3).to_string();
                    self.show_replica_settings();
                }
            }
            "delete-records" => {
                let logs: Vec<_> = topic?.logs.iter().map(|log| &**log).filter(|log| log.start() < log.end()).collect();
                let after_oldest = logs.first()?.start().next();
                self.offer_places(logs, "before");
                self.input("before").value = after_oldest.to_string();
            }
            "alter-topic" => {
                self.show_current(&topic?.settings);
                self.inputs.retain(|input| input.name != "replication.factor");
                if brokers > 1 {
                    self.show_replica_settings();
                }
            }
            "add-partitions" => {
                let count = topic?.logs.len() as u32;
                self.suggest("total", numbers(count + 1, count + 4));
            }
            "brokers" => {
                self.offer("brokers", numbers(brokers, MOST_BROKERS));
                self.input("brokers").value = (brokers + 1).clamp(3, MOST_BROKERS).to_string();
            }
            "elect" => {
                let logs = &topic?.logs;
                self.suggest("t/p", logs.iter().map(|log| spell_partition(&log.at)).collect());
                if let Some(log) =
                    logs.iter().find(|log| log.replicas.would_change(Election::Preferred, world.kafka().cluster()))
                {
                    self.input("t/p").value = spell_partition(&log.at);
                }
            }
            _ => {}
        }
        Some(())
    }

    fn show_replica_settings(&mut self) {
        for input in &mut self.inputs {
            if matches!(&*input.name, "replication.factor" | "min.insync.replicas" | "unclean.leader.election.enable") {
                input.prominence = Prominence::Shown;
            }
        }
    }
}

fn numbers(first: u32, last: u32) -> Vec<String> {
    (first..=last).map(|number| number.to_string()).collect()
}
