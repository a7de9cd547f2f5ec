//! The configurations, and the fault that each is to meet.

use Moment::*;
use serde::{Deserialize, Serialize};

/// See `Play.java`.
#[derive(Debug, Deserialize, PartialEq, Serialize)]
pub struct Play {
    pub name: String,
    program: String,
    pub properties: String,
    pub fault: String,
    pub moment: Option<Moment>,
}

/// When a crash comes. All but the last are before the work.
#[derive(Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Moment {
    FirstRecord,
    CommitOfA,
    CommitOfB,
    AfterWork,
}

const IN: &str = "spring.cloud.stream.bindings.audit-in-0";
const CONSUMER: &str = "spring.cloud.stream.kafka.bindings.audit-in-0.consumer";
const SERIALIZER: &str = "org.apache.kafka.common.serialization.StringSerializer";

/// `NAME` in a line stands for the play's name, so that no two share a topic or a group.
fn play(name: &str, program: &str, fault: &str, lines: &[&str]) -> Play {
    let properties = (lines.join("\n") + "\n").replace("NAME", name);
    Play { name: name.into(), program: program.into(), properties, fault: fault.into(), moment: None }
}

fn crash(name: &str, program: &str, moment: Moment, lines: &[&str]) -> Play {
    Play { moment: Some(moment), ..play(name, program, "crash", lines) }
}

pub fn all() -> Vec<Play> {
    let boot = "spring.kafka.consumer.group-id=NAME";
    let (topic, group) = (&format!("{IN}.destination=NAME"), &format!("{IN}.group=NAME"));
    let dlq = &format!("{CONSUMER}.enable-dlq=true");
    let reset = &format!("{CONSUMER}.reset-offsets=true\n{CONSUMER}.start-offset=latest");
    let function = &format!("{topic}\n{group}\n{dlq}\n").replace("audit", "bill");
    let function = &format!("{function}spring.cloud.stream.bindings.bill-out-0.destination=NAME-out");
    let sync = "spring.cloud.stream.kafka.bindings.bill-out-0.producer.sync=true";
    let producer = &format!("key.serializer={SERIALIZER}\nvalue.serializer={SERIALIZER}");
    // The second line is a default. It tells the file from one for the Java client.
    let librdkafka = "group.id=NAME\nenable.partition.eof=false";
    let stores = "enable.auto.offset.store=false";
    vec![
        play("boot-poison", "listener", "poison", &[boot]),
        play("binding-poison", "binding", "poison", &[topic, group]),
        play("dlq-poison", "binding", "poison", &[topic, group, dlq]),
        play("function-refused", "function", "refused-send", &[function]),
        play("sync-function-refused", "function", "refused-send", &[function, sync]),
        play("acks-0-refused", "producer", "refused-send", &[producer, "acks=0"]),
        play("acks-all-refused", "producer", "refused-send", &[producer, "acks=all"]),
        play("acks-1-lost-leader", "producer", "lost-leader", &[producer, "acks=1"]),
        play("acks-all-lost-leader", "producer", "lost-leader", &[producer, "acks=all"]),
        crash("librdkafka-crash", "librdkafka", CommitOfB, &[librdkafka]),
        crash("librdkafka-store-crash", "librdkafka", CommitOfA, &[librdkafka, stores, "auto.offset.reset=earliest"]),
        crash("librdkafka-store-early-crash", "librdkafka", FirstRecord, &[librdkafka, stores]),
        crash("anonymous-crash", "binding", AfterWork, &[topic]),
        crash("random-group-crash", "listener", AfterWork, &[&format!("{boot}-${{random.uuid}}")]),
        crash("reset-to-latest-crash", "binding", AfterWork, &[topic, group, reset]),
        crash("binding-crash", "binding", AfterWork, &[topic, group]),
        crash("boot-crash", "listener", AfterWork, &[boot]),
        crash("boot-early-crash", "listener", FirstRecord, &[boot]),
    ]
}
