//! The keys that are tried, with their values. The lists follow the products' manuals, not the reader.

/// A name, values that are meant to work, and values that are meant not to. `|` parts the values.
pub type Key = (&'static str, &'static str, &'static str);

const ACK_MODES: &str = "record|BATCH|time|COUNT|count-time|MANUAL|manual_immediate|MANUAL-IMMEDIATE|manualImmediate";
const FLAGS: &str = "true|false|false|TRUE|off|yes";

pub const JAVA_CONSUMER: &[Key] = &[
    ("enable.auto.commit", "true|false|false|FALSE", "0|disabled|"),
    ("auto.offset.reset", "earliest|latest|none|by_duration:PT1H", "EARLIEST|first|"),
    ("isolation.level", "read_committed|read_committed|read_uncommitted", "READ_COMMITTED|read-committed"),
    ("max.poll.records", "1|20|750", "0|ten|2.5"),
    ("max.poll.interval.ms", "30000|600000", "5m|0|3000000000"),
    ("session.timeout.ms", "10000|30000|60000", "30s"),
    ("heartbeat.interval.ms", "1000|5000|15000", "1s"),
    ("auto.commit.interval.ms", "0|250|1000", "-1"),
    ("group.protocol", "classic|CLASSIC|consumer", "new"),
    ("partition.assignment.strategy", "org.apache.kafka.clients.consumer.CooperativeStickyAssignor", ""),
    ("fetch.max.bytes", "1048576", "1MB"),
    ("max-poll-records", "3", ""),
    ("auto.commit.enable", "false", ""),
];

pub const JAVA_PRODUCER: &[Key] = &[
    ("acks", "all|-1|1|0", "ALL|2|"),
    ("enable.idempotence", "true|false|False", "1"),
    ("retries", "0|3|2147483647", "-1|many"),
    ("linger.ms", "0|20|100", "20ms|0.5"),
    ("batch.size", "0|32768", "32KB"),
    ("delivery.timeout.ms", "20000|30000|60000", "1m"),
    ("request.timeout.ms", "5000|15000", "-5"),
    ("max.in.flight.requests.per.connection", "1|5|6", "0"),
    ("transactional.id", "raw-", ""),
    ("compression.type", "gzip|none", "GZIP|zip"),
];

pub const BOOT_CONSUMER: &[Key] = &[
    ("enable-auto-commit", FLAGS, "maybe"),
    ("auto-offset-reset", "earliest|latest|none", "EARLIEST|smallest|"),
    ("isolation-level", "read_committed|READ_COMMITTED|read-committed|read_uncommitted", "committed"),
    ("max-poll-records", "1|50|1000|", "0|fifty"),
    ("max-poll-interval", "10m|90000|PT2M", "1.5m"),
    ("heartbeat-interval", "2s|4000|PT0.5S|50s", "2 s"),
    ("auto-commit-interval", "1S|500ms|100", "1sec"),
    ("fetch-min-size", "1|1B", "1kb"),
    ("session-timeout", "9000", ""),
    ("ack-mode", "manual", ""),
];

pub const BOOT_PRODUCER: &[Key] = &[
    ("acks", "all|-1|1|0", "ALL|2|"),
    ("retries", "0|5|", "-1|3x"),
    ("batch-size", "16KB|1MB|8192", "16kb|1.5MB"),
    ("compression-type", "gzip", "GZIP"),
    ("enable-idempotence", "false", ""),
    ("linger-ms", "50", ""),
];

pub const BOOT_LISTENER: &[Key] = &[
    ("ack-mode", ACK_MODES, "auto|per-record"),
    ("ack-mode", ACK_MODES, ""),
    ("type", "batch|BATCH|single", "record"),
    ("concurrency", "1|2|3", "0|two"),
    ("ack-count", "1|10", "0"),
    ("ack-time", "2s|700", "0|2sec"),
    ("async-acks", FLAGS, "2"),
    ("poll-timeout", "50|1s|3000", "1.5s"),
];

pub const BINDING_CONSUMER: &[Key] = &[
    ("max-attempts", "1|1|2|4", "0|three|"),
    ("max-attempts", "1|5", ""),
    ("concurrency", "1|2|3", "0"),
    ("batch-mode", FLAGS, "batch"),
    ("back-off-multiplier", "1|1.5|2.0|5", "x2|0.5"),
    ("back-off-max-interval", "5000|20000", "10s"),
    ("enable-dlq", "true", ""),
    ("auto-commit-offset", "false", ""),
    ("start-offset", "latest", ""),
];

pub const BINDER_CONSUMER: &[Key] = &[
    ("ack-mode", ACK_MODES, "auto"),
    ("enable-dlq", "true|true|false", "dlq"),
    ("enable-dlq", "true", ""),
    ("start-offset", "earliest|latest|LATEST", "none"),
    ("reset-offsets", "true|true|false", ""),
    ("auto-commit-offset", "false", ""),
    ("poll-timeout", "700", ""),
    ("max-attempts", "7", ""),
];

pub const BINDER_PRODUCER: &[Key] =
    &[("sync", FLAGS, "always"), ("sync", "true", ""), ("batch-timeout", "30", "30ms"), ("buffer-size", "4096", "4KB")];

pub const BINDER: &[Key] = &[("required-acks", "all|1|0|-1", "ALL")];

pub const LIBRDKAFKA_CONSUMER: &[Key] = &[
    ("enable.auto.commit", "true|false|0|F|TRUE", "no|"),
    ("auto.commit.enable", "false", ""),
    ("topic.auto.commit.enable", "false", ""),
    ("enable.auto.offset.store", "false|true", "off"),
    ("auto.offset.reset", "earliest|smallest|beginning|largest|end|latest|error|EARLIEST", "first"),
    ("topic.auto.offset.reset", "smallest|latest", ""),
    ("isolation.level", "read_uncommitted|READ_COMMITTED", "committed"),
    ("session.timeout.ms", "10000|60000|30s|010000", "0|long"),
    ("heartbeat.interval.ms", "1000|50000", "0"),
    ("max.poll.interval.ms", "30000|600000|5m", "86400001"),
    ("auto.commit.interval.ms", "0|1000", "-1"),
    ("group.protocol", "classic|consumer", "new"),
    ("partition.assignment.strategy", "range|cooperative-sticky|roundrobin,range", "sticky|range,cooperative-sticky"),
    ("fetch.wait.max.ms", "100", "300001"),
    ("linger.ms", "10", ""),
];

pub const LIBRDKAFKA_PRODUCER: &[Key] = &[
    ("acks", "all|ALL|-1|1|0|2", "-2|leader"),
    ("request.required.acks", "1|-1", ""),
    ("enable.idempotence", "true|false|1", "yes"),
    ("retries", "0|3", "-1"),
    ("message.send.max.retries", "0|10", ""),
    ("linger.ms", "0|20|0.5", "900001"),
    ("queue.buffering.max.ms", "50|5000", ""),
    ("delivery.timeout.ms", "0|3000|120000", "-1"),
    ("message.timeout.ms", "10000|90000", ""),
    ("max.in.flight", "1|5|10", "0"),
    ("batch.size", "16384", "0"),
    ("transactional.id", "tx", ""),
    ("transaction.timeout.ms", "30000", "500"),
    ("enable.gapless.guarantee", "true|false", ""),
    ("compression.codec", "lz4|GZIP", "zip"),
];

/// For either role. Only librdkafka has them.
pub const LIBRDKAFKA_ONLY: &[Key] = &[
    ("socket.keepalive.enable", "true", ""),
    ("statistics.interval.ms", "0", ""),
    ("log.connection.close", "false", ""),
];

/// librdkafka has none of them.
pub const NOT_LIBRDKAFKAS: &[Key] =
    &[("fetch.max.wait.ms", "100", ""), ("max.block.ms", "1000", ""), ("session.timeout", "9000", "")];
