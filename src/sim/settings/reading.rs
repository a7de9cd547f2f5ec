//! The settings of fetching and committing. Defaults are those of Kafka 4's ConsumerConfig.

use super::table::*;

settings! {
    AutoOffsetReset: Consumer, "auto.offset.reset", Choice(&["latest", "earliest", "none"]), Word("latest"), "";
    EnableAutoCommit: Consumer, "enable.auto.commit", FLAG, Word("true"), "";
    IsolationLevel: Consumer, "isolation.level",
        Choice(&["read_uncommitted", "read_committed"]), Word("read_uncommitted"), "";
    MaxPollRecords: Consumer | ShareConsumer, "max.poll.records", whole(1, INT), Number(500), "1 2 3 500";
    AutoCommitIntervalMs: Consumer, "auto.commit.interval.ms", duration(0, INT), Number(5000), "1s 5s 1m";
}
