use super::prefill::*;
use super::*;
use crate::sim::clients::Role;
use crate::sim::clients::producer::Phase;
use crate::sim::kafka::log::{Log, Record, Topic};
use crate::sim::ledger::Send;
use crate::sim::settings::Setting;
use crate::sim::{Kind, Offset};

impl Form {
    pub(super) fn prefill_sending(&mut self, &Opening { form, subject, world, .. }: &Opening) -> Option<()> {
        let topic = world.topic(subject);
        if matches!(form, "produce" | "send-offsets" | "lose-ack") {
            self.settle_first(subject);
        }
        if matches!(form, "produce-by" | "send-by") {
            self.settle("by", quote(subject));
        }
        // Outside a transaction, a transactional producer can do none of these.
        let is_ready = |role: &Role| matches!(role, Role::Producer(producer) if producer.phase == Phase::Ready);
        if matches!(form, "produce-by" | "send-by" | "send-offsets") && is_ready(&world.client(subject)?.role) {
            self.opening = format!("begin {}\n{}", quote(subject), self.opening);
        }
        match form {
            "producer" => {
                self.suggest("name", fresh_names("shop till app", &world.names(Kind::CLIENTS)));
                let mut ids: Vec<_> = world
                    .clients()
                    .iter()
                    .filter_map(|client| client.settings.text(Setting::TransactionalId).cloned())
                    .collect();
                ids.dedup();
                // An id in use is offered too: that is how one producer fences another.
                let offers = fresh_names("tx-1", &ids).into_iter().take(1).chain(ids.iter().map(|id| quote(id)));
                self.suggest("transactional.id", offers.collect());
            }
            "lose-ack" => self.suggest("acks", listed("2 1 4")),
            "produce" | "produce-by" | "send-by" => {
                self.prefill_produce(topic.filter(|_| form == "produce").or(world.topics().first())?, world)
            }
            _ => {}
        }
        Some(())
    }

    fn prefill_produce(&mut self, topic: &Topic, world: &World) {
        let mut values = next_letters(&written_values(world, topic));
        values.push("null".into());
        self.suggest("value", values);
        self.offer("key", recent_keys(world, topic));
        if topic.compacts() {
            self.input("key").value = next_key(world, topic);
        }
        self.offer("partition", (0..topic.logs.len()).map(|number| number.to_string()).collect());
        self.offer("header", listed("source=shop trace=t1"));
    }
}

/// The latest records of `topic`, deleted or not.
fn recent<'a>(world: &'a World, topic: &'a Topic) -> Vec<&'a Record> {
    const SAMPLE: i64 = 50;
    let written = |log: &'a Log| {
        (log.end().0 - SAMPLE..log.end().0).filter_map(|offset| world.ledger().written(&log.at, Offset(offset)))
    };
    topic.logs.iter().flat_map(|log| written(log)).collect()
}

fn written_values(world: &World, topic: &Topic) -> Vec<Name> {
    // The log has no trace of a send that still waits, or that a change of leader took out of it.
    let mut absent = Vec::new();
    if world.ledger().has_any_send_waited() || world.kafka().cluster().is_mentioned() {
        let is_absent = |send: &Send| if send.stored { send.copy_count() == 0 } else { send.waited };
        absent = world.ledger().sends(&|send| is_absent(send) && *send.topic() == topic.name);
    }
    let records = recent(world, topic).into_iter().chain(absent.iter().map(|record| &**record));
    records.filter_map(|record| record.value.clone()).collect()
}

/// The keys in use, the one written longest ago first, and then some new ones.
fn recent_keys(world: &World, topic: &Topic) -> Vec<String> {
    let mut keys = Vec::new();
    for key in recent(world, topic).iter().filter_map(|record| record.key.as_deref().map(quote)) {
        keys.retain(|other| *other != key);
        keys.push(key);
    }
    let new = listed("k1 k2 k3").into_iter().filter(|key| !keys.contains(key)).collect::<Vec<_>>();
    keys.extend(new);
    keys
}

/// The keys take turns. Once a lone key has been overwritten a second joins it, so that compaction has two to tell apart.
fn next_key(world: &World, topic: &Topic) -> String {
    let used: Vec<_> = recent(world, topic).iter().filter_map(|record| record.key.as_ref()).collect();
    let is_lone = used.len() > 1 && used.iter().all(|key| *key == used[0]);
    recent_keys(world, topic).swap_remove(is_lone.into())
}

/// What one click on Produce writes after the topic's name.
pub fn next_record(world: &World, topic: &Topic) -> String {
    let value = next_letters(&written_values(world, topic)).swap_remove(0);
    if topic.compacts() { format!("{value} key={}", next_key(world, topic)) } else { value }
}
