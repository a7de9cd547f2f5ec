//! Where librdkafka's settings differ from the Java client's (its CONFIGURATION.md).

use super::Value::{Number, Word};
use super::{Key, Settings, Value};

static DEFAULTS: &[(&str, Value)] = &[
    ("isolation.level", Word("read_committed")),
    ("partition.assignment.strategy", Word("range,roundrobin")),
    ("enable.idempotence", Word("false")),
    ("batch.size", Number(1_000_000)),
    ("delivery.timeout.ms", Number(300_000)),
];

/// Real settings of the Java client for which librdkafka says "No such configuration property".
const JAVA_ONLY: &str = "buffer.memory default.api.timeout.ms exclude.internal.topics fetch.max.wait.ms \
    interceptor.classes key.deserializer key.serializer max.block.ms max.request.size metadata.max.idle.ms \
    metric.reporters metrics.num.samples metrics.recording.level metrics.sample.window.ms \
    partitioner.adaptive.partitioning.enable partitioner.availability.timeout.ms partitioner.class \
    partitioner.ignore.keys receive.buffer.bytes send.buffer.bytes socket.connection.setup.timeout.max.ms \
    value.deserializer value.serializer";

pub(super) fn default(settings: &Settings, key: Key) -> Option<&'static Value> {
    // A transactional id turns idempotence on.
    if !settings.is_librdkafka() || (key == Key::EnableIdempotence && settings.is_given(Key::TransactionalId)) {
        return None;
    }
    DEFAULTS.iter().find(|(name, _)| *name == key.spec().name).map(|(_, value)| value)
}

impl Settings {
    pub fn is_librdkafka(&self) -> bool {
        self.given.iter().any(|(key, value)| *key == Key::Client && *value == Word("librdkafka"))
    }

    pub(in crate::sim) fn has_java_only(&self) -> bool {
        let given = self.given.iter().map(|(key, _)| key.spec().name);
        given
            .chain(self.ignored.iter().map(|(name, _)| *name))
            .any(|name| JAVA_ONLY.split_ascii_whitespace().any(|java_only| java_only == name))
    }
}
