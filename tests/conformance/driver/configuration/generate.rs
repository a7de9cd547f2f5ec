//! Random configurations. None names a broker: the program that runs one supplies its own.

use super::case::Configuration;
use super::files::{Property, spread};
use super::keys::*;
use fastrand::Rng;

const STREAM: &str = "spring.cloud.stream";

struct Draft {
    rng: Rng,
    seed: u64,
    properties: Vec<Property>,
    /// The chance that a value is one that is meant not to work.
    mistakes: f64,
    given: Configuration,
}

pub fn configuration(seed: u64) -> Configuration {
    let mut rng = Rng::with_seed(seed);
    let kind = ["boot", "stream", "librdkafka", "stream", "boot", "java", "stream", "librdkafka"][seed as usize % 8];
    let mistakes = if rng.f64() < 0.3 { 0.2 } else { 0.0 };
    let given = Configuration { kind: kind.into(), topic: format!("orders-{seed}"), ..Configuration::default() };
    let mut draft = Draft { rng, seed, properties: Vec::new(), mistakes, given };
    match kind {
        "boot" => draft.boot(),
        "stream" if seed % 8 == 6 => draft.failing_binding(),
        "stream" => draft.stream(),
        _ => return draft.client(),
    }
    spread(&draft.properties, &mut draft.rng, &mut draft.given);
    draft.given
}

impl Draft {
    fn chance(&mut self, chance: f64) -> bool {
        self.rng.f64() < chance
    }

    /// Up to `most` of the keys, each with a value.
    fn pick(&mut self, keys: &[Key], most: usize) -> Vec<(&'static str, &'static str)> {
        let pick = |_| {
            let (name, good, bad) = keys[self.rng.usize(..keys.len())];
            let values: Vec<_> =
                if self.chance(self.mistakes) && !bad.is_empty() { bad } else { good }.split('|').collect();
            (name, values[self.rng.usize(..values.len())])
        };
        (0..most).map(pick).collect::<Vec<_>>().split_off(self.rng.usize(..=most))
    }

    /// In a file that counts under every profile.
    fn require(&mut self, name: String, value: &str) {
        self.properties.push(Property { name, raw: None, value: value.into(), is_required: true });
    }

    fn typed(&mut self, path: &str, keys: &[Key], most: usize) {
        for (name, value) in self.pick(keys, most) {
            self.properties.push(Property {
                name: format!("{path}.{name}"),
                raw: None,
                value: value.into(),
                is_required: false,
            });
        }
    }

    /// Into a map of Kafka's own names.
    fn raw(&mut self, path: &str, keys: &[Key], most: usize) {
        for (name, value) in self.pick(keys, most) {
            self.properties.push(Property {
                name: path.into(),
                raw: Some(name),
                value: value.into(),
                is_required: false,
            });
        }
    }

    fn group(&mut self, name: &str) -> String {
        let random = if self.chance(0.12) { "-${random.uuid}" } else { "" };
        format!("{name}-{}{random}", self.seed)
    }

    fn spring_kafka(&mut self, consumes: bool, produces: bool, most: usize) {
        if consumes {
            self.typed("spring.kafka.consumer", BOOT_CONSUMER, most);
            self.typed("spring.kafka.listener", BOOT_LISTENER, most);
            self.raw("spring.kafka.consumer.properties", JAVA_CONSUMER, most / 2);
            self.raw("spring.kafka.properties", &JAVA_CONSUMER[..5], most / 2);
        }
        if produces {
            self.typed("spring.kafka.producer", BOOT_PRODUCER, most);
            self.raw("spring.kafka.producer.properties", JAVA_PRODUCER, most / 2);
            self.raw("spring.kafka.properties", JAVA_PRODUCER, most / 2);
        }
        self.given.counts_deliveries = consumes && self.chance(0.5);
        if self.given.counts_deliveries {
            // Each delivery after a seek waits for the fetch that is under way.
            self.require("spring.kafka.consumer.fetch-max-wait".into(), "10ms");
        }
    }

    fn boot(&mut self) {
        let (consumes, produces) = [(true, false), (true, true), (false, true), (true, true)][self.rng.usize(..4)];
        if consumes {
            let group = self.group("billing");
            self.require("spring.kafka.consumer.group-id".into(), &group);
            self.given.code.push("consumer".into());
        }
        if produces {
            let name = if self.chance(0.3) { "transaction-id-prefix" } else { "client-id" };
            self.require(format!("spring.kafka.producer.{name}"), &format!("sender-{}-", self.seed));
            self.given.code.push("producer".into());
        }
        self.spring_kafka(consumes, produces, 4);
    }

    fn stream(&mut self) {
        let functions = [&["audit"][..], &["bill"], &["bill"], &["audit", "bill"]][self.rng.usize(..4)];
        self.given.code = functions.iter().map(|name| name.to_string()).collect();
        let produces = functions.contains(&"bill");
        self.spring_kafka(true, produces, 2);
        let mut binder = format!("{STREAM}.kafka.binder");
        if self.chance(0.15) {
            self.require(format!("{STREAM}.binders.main.type"), "kafka");
            binder = format!("{STREAM}.binders.main.environment.{binder}");
        }
        self.raw(&format!("{binder}.configuration"), &[JAVA_CONSUMER, JAVA_PRODUCER].concat(), 2);
        self.raw(&format!("{binder}.consumer-properties"), JAVA_CONSUMER, 1);
        self.raw(&format!("{binder}.producer-properties"), JAVA_PRODUCER, 1);
        self.typed(&binder, BINDER, 1);
        if self.chance(0.2) {
            self.require(format!("{binder}.transaction.transaction-id-prefix"), &format!("tx-{}-", self.seed));
            self.raw(&format!("{binder}.transaction.producer.configuration"), JAVA_PRODUCER, 2);
        }
        if self.chance(0.15) {
            self.require("spring.kafka.consumer.group-id".into(), "boots");
        }
        if self.chance(0.3) {
            if functions.len() == 1 && self.chance(0.4) {
                self.require(format!("{STREAM}.default.group"), &format!("all-{}", self.seed));
            }
            self.input("default", 2);
            self.output("default", 1);
        }
        functions.iter().for_each(|function| self.function(function));
    }

    /// Only the keys that decide what becomes of a record that throws, in all their combinations.
    fn failing_binding(&mut self) {
        let (core, kafkas) = (format!("{STREAM}.bindings.audit-in-0"), format!("{STREAM}.kafka.bindings.audit-in-0"));
        (self.given.code, self.given.counts_deliveries) = (vec!["audit".into()], true);
        self.require("spring.kafka.consumer.fetch-max-wait".into(), "10ms");
        self.require(format!("{core}.destination"), &format!("to-audit-{}", self.seed));
        self.require(format!("{core}.group"), &format!("audit-{}", self.seed));
        self.require(format!("{core}.consumer.back-off-initial-interval"), "2");
        let choices = [
            (format!("{core}.consumer.max-attempts"), "1".into()),
            (format!("{core}.consumer.batch-mode"), "true".into()),
            (format!("{kafkas}.consumer.enable-dlq"), "true".into()),
            (format!("{kafkas}.consumer.ack-mode"), "manual".into()),
            (format!("{STREAM}.kafka.binder.transaction.transaction-id-prefix"), format!("tx-{}-", self.seed)),
        ];
        for (bit, (name, value)) in choices.into_iter().enumerate() {
            if (self.seed / 8) >> bit & 1 == 1 {
                self.require(name, &value);
            }
        }
    }

    fn function(&mut self, function: &str) {
        let mut name = format!("{function}-in-0");
        if self.chance(0.15) {
            self.require(format!("{STREAM}.function.bindings.{name}"), &format!("{function}s"));
            name = format!("{function}s");
        }
        self.require(format!("{STREAM}.bindings.{name}.destination"), &format!("to-{function}-{}", self.seed));
        if self.chance(0.8) {
            let group = self.group(function);
            self.require(format!("{STREAM}.bindings.{name}.group"), &group);
        }
        if self.given.counts_deliveries {
            self.require(format!("{STREAM}.bindings.{name}.consumer.back-off-initial-interval"), "2");
        }
        self.input(&format!("bindings.{name}"), 3);
        if function == "audit" && self.chance(0.3) {
            self.raw(&format!("{STREAM}.kafka.bindings.{name}.consumer.configuration"), &[("group.id", "own", "")], 1);
        }
        if function == "bill" {
            self.require(format!("{STREAM}.bindings.bill-out-0.destination"), &format!("invoices-{}", self.seed));
            self.output("bindings.bill-out-0", 2);
        }
    }

    fn input(&mut self, place: &str, most: usize) {
        self.typed(&format!("{STREAM}.{place}.consumer"), BINDING_CONSUMER, most);
        self.typed(&format!("{STREAM}.kafka.{place}.consumer"), BINDER_CONSUMER, most);
        self.raw(&format!("{STREAM}.kafka.{place}.consumer.configuration"), JAVA_CONSUMER, most - 1);
    }

    fn output(&mut self, place: &str, most: usize) {
        self.typed(&format!("{STREAM}.kafka.{place}.producer"), BINDER_PRODUCER, most);
        self.raw(&format!("{STREAM}.kafka.{place}.producer.configuration"), JAVA_PRODUCER, most);
    }

    /// A properties file, with or without a key that shows which client it is for.
    fn client(mut self) -> Configuration {
        let (consumes, is_java) = (self.rng.bool(), self.given.kind == "java");
        let (role, first, keys) = match (consumes, is_java) {
            (true, true) => ("consumer", ("group.id", "billing"), JAVA_CONSUMER),
            (true, false) => ("consumer", ("group.id", "billing"), LIBRDKAFKA_CONSUMER),
            (false, true) => ("producer", ("batch.size", "1000"), JAVA_PRODUCER),
            (false, false) => ("producer", ("batch.size", "1000"), LIBRDKAFKA_PRODUCER),
        };
        let mut pairs = [vec![first], self.pick(keys, 7)].concat();
        if !is_java && self.rng.bool() {
            pairs.push(("socket.nagle.disable", "true"));
            pairs.extend(self.pick(LIBRDKAFKA_ONLY, 1));
            pairs.extend(self.pick(NOT_LIBRDKAFKAS, usize::from(self.mistakes > 0.0)));
        }
        let separators: &[&str] = if is_java { &["=", " = ", ": ", ":", " "] } else { &["=", " = "] };
        let separator = separators[self.rng.usize(..separators.len())];
        let text = pairs.iter().map(|(name, value)| format!("{name}{separator}{value}\n")).collect();
        self.given.files.insert("client.properties".into(), text);
        self.given.code.push(role.into());
        self.given
    }
}
