//! Every modelled setting. Defaults are those of Kafka 4's LogConfig, ConsumerConfig and
//! ProducerConfig, and of an IBM MQ local queue.

use super::Domain::{self, Choice, Ratio, Text};
use super::Owner::{Consumer, Producer, Queue, Topic};
use super::Spec;
use super::Value::{Number, Unset, Word};
use crate::sim::Millis;

const DAY: i64 = Millis::DAY.0;
const INT: i64 = i32::MAX as i64;
const LONG: i64 = i64::MAX;
const FLAG: Domain = Choice(&["true", "false"]);
const SWITCH: Domain = Choice(&["enabled", "disabled"]);

const fn duration(min: i64, max: i64) -> Domain {
    Domain::Duration { min, max }
}

const fn whole(min: i64, max: i64) -> Domain {
    Domain::Whole { min, max }
}

macro_rules! settings {
    ($($key:ident: $owner:expr, $name:literal, $domain:expr, $default:expr, $examples:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Key { $($key),* }

        static SPECS: &[Spec] =
            &[$(Spec { name: $name, owner: $owner, domain: $domain, default: $default, examples: $examples }),*];

        impl Key {
            pub const ALL: &[Key] = &[$(Key::$key),*];

            pub fn spec(self) -> &'static Spec {
                &SPECS[self as usize]
            }
        }
    };
}

settings! {
    CleanupPolicy: Topic, "cleanup.policy", Choice(&["delete", "compact", "compact,delete"]), Word("delete"), "";
    RetentionMs: Topic, "retention.ms", duration(-1, LONG), Number(7 * DAY), "1h 1d 7d -1";
    RetentionBytes: Topic, "retention.bytes", whole(-1, LONG), Number(-1), "200 500 -1";
    SegmentMs: Topic, "segment.ms", duration(1, LONG), Number(7 * DAY), "1h 1d 7d";
    SegmentBytes: Topic, "segment.bytes", whole(1, INT), Number(1 << 30), "140 220 500";
    DirtyRatio: Topic, "min.cleanable.dirty.ratio", Ratio, Number(500_000), "0.01 0.5";
    DeleteRetentionMs: Topic, "delete.retention.ms", duration(0, LONG), Number(DAY), "0 1h 1d";
    MinCompactionLagMs: Topic, "min.compaction.lag.ms", duration(0, LONG), Number(0), "0 1h";
    MaxCompactionLagMs: Topic, "max.compaction.lag.ms", duration(1, LONG), Number(LONG), "1h 1d";
    MaxMessageBytes: Topic, "max.message.bytes", whole(0, INT), Number(1_048_588), "80 1000";

    TransactionalId: Producer, "transactional.id", Text, Unset, "tx-1 tx-2";
    TransactionTimeoutMs: Producer, "transaction.timeout.ms", duration(1, INT), Number(60_000), "10s 1m 15m";
    EnableIdempotence: Producer, "enable.idempotence", FLAG, Word("true"), "";
    BatchSize: Producer, "batch.size", whole(0, INT), Number(16_384), "100 16384";

    AutoOffsetReset: Consumer, "auto.offset.reset", Choice(&["latest", "earliest", "none"]), Word("latest"), "";
    EnableAutoCommit: Consumer, "enable.auto.commit", FLAG, Word("true"), "";
    IsolationLevel: Consumer, "isolation.level",
        Choice(&["read_uncommitted", "read_committed"]), Word("read_uncommitted"), "";
    MaxPollRecords: Consumer, "max.poll.records", whole(1, INT), Number(500), "1 2 3 500";
    AutoCommitIntervalMs: Consumer, "auto.commit.interval.ms", duration(0, INT), Number(5000), "1s 5s 1m";
    MaxPollIntervalMs: Consumer, "max.poll.interval.ms", duration(1, INT), Number(300_000), "15s 1m 5m";
    SessionTimeoutMs: Consumer, "session.timeout.ms", duration(1, INT), Number(45_000), "10s 45s";
    HeartbeatIntervalMs: Consumer, "heartbeat.interval.ms", duration(1, INT), Number(3000), "1s 3s";

    MaxDepth: Queue, "maxdepth", whole(0, 999_999_999), Number(5000), "3 10 5000";
    Put: Queue, "put", SWITCH, Word("enabled"), "";
    Get: Queue, "get", SWITCH, Word("enabled"), "";
}
