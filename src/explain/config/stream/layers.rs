//! The settings of one binding (the binder's `BindingUtils` and `KafkaMessageChannelBinder`).

use super::super::boot::{ACK_MODE, CONTAINER, Typed};
use super::super::tree::Tree;
use super::super::values::Type::{Choice, Decimal, Flag, Positive, Primitive, Text, Whole};
use super::super::verdict::BEAN;
use super::super::{Client, Flaw, NoVerdict, Origin, Remark, Setting, start};
use super::at;

/// Under `bindings.NAME.consumer`.
const CORE: &[Typed] = &[
    ("concurrency", "concurrency", Primitive(&Positive)),
    ("max-attempts", "max-attempts", Primitive(&Positive)),
    ("back-off-initial-interval", "back-off", Primitive(&Positive)),
    ("back-off-max-interval", "back-off.max", Primitive(&Positive)),
    ("back-off-multiplier", "back-off.multiplier", Primitive(&Decimal)),
    ("batch-mode", "batch-mode", Primitive(&Flag)),
    ("retry-template-name", BEAN, Text),
];

/// Under `kafka.bindings.NAME.consumer`.
const KAFKAS: &[Typed] = &[
    ("start-offset", "auto.offset.reset", Choice("earliest latest")),
    ("reset-offsets", "reset-offsets", Primitive(&Flag)),
    ("enable-dlq", "dead-letter", Primitive(&Flag)),
    ("dlq-name", "dlq-name", Text),
    ("common-error-handler-bean-name", BEAN, Text),
    ("transaction-manager", BEAN, Text),
];

/// Under `kafka.bindings.NAME.producer`. Any map of Kafka's own names beats the last two.
const PRODUCER: &[Typed] = &[
    ("sync", "sync", Primitive(&Flag)),
    ("transaction-manager", BEAN, Text),
    ("batch-timeout", "linger.ms", Primitive(&Whole)),
    ("buffer-size", "batch.size", Primitive(&Whole)),
];

const BROKERS: Typed = ("brokers", "bootstrap.servers", Text);
const BINDERS_RETRIES: [(&str, &str); 4] =
    [("max-attempts", "3"), ("back-off", "1000"), ("back-off.multiplier", "2"), ("back-off.max", "10000")];

impl Client {
    /// The binding's own place beats `default`. `side` is empty or `kafka`.
    fn places<'a>(name: &'a str, side: &[&'a str], rest: &[&'a str]) -> [Vec<&'a str>; 2] {
        [&["default"][..], &["bindings", name]].map(|place| at(&[side, place, rest].concat()))
    }

    /// Each key from the later of `places` that has it. Spring does not look at the other, even if that is invalid.
    fn take_from(&mut self, tree: &Tree, places: &[Vec<&str>; 2], typed: &[Typed], remarks: &mut Vec<Remark>) {
        for row in typed {
            let is_own = tree.take(&[&places[1][..], &[row.0]].concat(), "").is_some();
            self.take_typed(tree, &places[usize::from(is_own)], &[*row], remarks);
        }
    }

    fn take_configuration(&mut self, tree: &Tree, name: &str, remarks: &mut Vec<Remark>) {
        for place in Client::places(name, &["kafka"], &[self.role.section(), "configuration"]) {
            if tree.raw(&place).iter().any(|setting| setting.name == "bootstrap.servers") {
                self.obstacle = Some(NoVerdict::DoesNotStart(start::BINDINGS_OWN_BROKERS));
            }
            self.take_raw(tree, &place, false, remarks);
        }
    }

    /// Later wins: the binder's defaults, `spring.kafka`, the binder's two maps, the binding's map, and `start-offset`.
    pub(super) fn take_inputs(&mut self, tree: &Tree, name: &str, remarks: &mut Vec<Remark>) {
        let group = Client::places(name, &[], &["group"]).iter().rev().find_map(|path| tree.take(path, "group.id"));
        let group = group.filter(|group| group.value.as_deref() != Some(""));
        self.is_anonymous = group.is_none();
        self.set_by_framework("auto.offset.reset", if self.is_anonymous { "latest" } else { "earliest" });
        self.take_boots(tree, remarks);
        self.take_typed(tree, &at(&["kafka", "binder"]), &[BROKERS], remarks);
        self.take_raw(tree, &at(&["kafka", "binder", "configuration"]), true, remarks);
        self.take_raw(tree, &at(&["kafka", "binder", "consumer-properties"]), false, remarks);
        self.drop_what_the_binder_manages(name, remarks);
        group.into_iter().for_each(|group| self.set(group, remarks));
        self.take_configuration(tree, name, remarks);

        BINDERS_RETRIES.iter().for_each(|(name, value)| self.set_by_framework(name, value));
        self.take_from(tree, &Client::places(name, &[], &[]), &[("error-handler-definition", BEAN, Text)], remarks);
        self.take_from(tree, &Client::places(name, &[], &["consumer"]), CORE, remarks);
        self.take_from(tree, &Client::places(name, &["kafka"], &["consumer"]), KAFKAS, remarks);
        if let Some(mode) = self.remove("batch-mode") {
            let value = mode.value.as_ref().map(|is| if is == "true" { "batch" } else { "single" }.into());
            self.settings.push(Setting { name: "type".into(), value, ..mode });
        }
        self.take_containers(tree, name, remarks);
        self.settle_ack_mode(remarks);
        self.settle_retries();
    }

    /// It takes both only from the binding's own settings.
    fn drop_what_the_binder_manages(&mut self, name: &str, remarks: &mut Vec<Remark>) {
        for (setting, home) in [
            ("enable.auto.commit", format!("kafka.bindings.{name}.consumer.configuration.enable.auto.commit")),
            ("group.id", format!("bindings.{name}.group")),
        ] {
            match self.remove(setting) {
                // It drops only `true`, and hands any other word to the client.
                Some(dropped) if setting != "group.id" && matches!(dropped.flaw, Some(Flaw::Invalid { .. })) => {
                    self.settings.push(dropped);
                }
                Some(dropped) if dropped.value.as_deref() != Some("false") => {
                    remarks.push(dropped.remark(Flaw::NotForBindings(format!("spring.cloud.stream.{home}"))));
                }
                _ => {}
            }
        }
        if self.get("enable.auto.commit").is_none() {
            self.set_by_framework("enable.auto.commit", "false");
        }
    }

    fn take_containers(&mut self, tree: &Tree, name: &str, remarks: &mut Vec<Remark>) {
        self.take_typed(tree, &["spring", "kafka", "listener"], CONTAINER, remarks);
        for (boots, own) in [("concurrency", "concurrency"), ("type", "batch-mode")] {
            let right = format!("spring.cloud.stream.bindings.{name}.consumer.{own}");
            let setting = tree.take(&["spring", "kafka", "listener", boots], boots);
            remarks.extend(setting.map(|setting| setting.remark(Flaw::NotForBindings(right))));
        }
        let boots = self.get("ack-mode").cloned();
        self.take_from(tree, &Client::places(name, &["kafka"], &["consumer"]), &[ACK_MODE], remarks);
        // In batch mode the binder passes over the binding's RECORD, though not over Boot's.
        if self.takes_batches() && self.value("ack-mode") == Some("record") && self.get("ack-mode") != boots.as_ref() {
            remarks.extend(self.remove("ack-mode").map(|mode| mode.remark(Flaw::Foreign("explain.record-listener"))));
            self.settings.extend(boots);
        }
    }

    /// The binder retries only single records, and only with more than one attempt or in a transaction. Otherwise
    /// a failure goes at once to the dead-letter queue, or without one to the container's own error handler.
    fn settle_retries(&mut self) {
        let is_left = self.takes_batches() || (self.value("max-attempts") == Some("1") && !self.is_transactional());
        if is_left {
            BINDERS_RETRIES.iter().for_each(|(name, _)| _ = self.remove(name));
            let has_queue = self.value("dead-letter") == Some("true");
            self.set_by_framework("max-attempts", if has_queue { "1" } else { "10" });
        }
    }

    /// Whether a record that throws is left to the container's error handler, whatever `max-attempts` says.
    pub fn leaves_retries_to_container(&self) -> bool {
        let is_ten =
            |attempts: &Setting| attempts.origin == Origin::Framework && attempts.value.as_deref() == Some("10");
        self.binding.is_some() && self.get("max-attempts").is_some_and(is_ten)
    }

    /// Later wins: the binding's and the binder's own keys, `spring.kafka`, the binder's two maps, the binding's map.
    pub(super) fn take_outputs(&mut self, tree: &Tree, name: &str, remarks: &mut Vec<Remark>) {
        let (places, shared) =
            (Client::places(name, &["kafka"], &["producer"]), at(&["kafka", "binder", "transaction", "producer"]));
        let is_shared = self.transaction_prefix.is_some();
        self.take_from(tree, &places, &PRODUCER[..2], remarks);
        self.take_from(
            tree,
            &if is_shared { [shared.clone(), shared.clone()] } else { places.clone() },
            &PRODUCER[2..],
            remarks,
        );
        self.take_typed(tree, &at(&["kafka", "binder"]), &[BROKERS, ("required-acks", "acks", Text)], remarks);
        self.take_boots(tree, remarks);
        self.take_raw(tree, &at(&["kafka", "binder", "configuration"]), true, remarks);
        self.take_raw(tree, &at(&["kafka", "binder", "producer-properties"]), false, remarks);
        if !is_shared {
            return self.take_configuration(tree, name, remarks);
        }
        // A transactional binder has one producer for all its bindings.
        let shared = [shared, vec!["configuration"]].concat();
        self.take_raw(tree, &shared, false, remarks);
        for setting in places.iter().flat_map(|place| tree.raw(&[place, &["configuration"][..]].concat())) {
            remarks.push(setting.remark(Flaw::Misplaced(format!("{}.{}", shared.join("."), setting.name))));
        }
    }
}
