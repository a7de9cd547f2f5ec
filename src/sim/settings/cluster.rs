//! The settings of topics and brokers. Defaults are those of Kafka 4's LogConfig.

use super::table::*;

/// To Kafka the policy is a list, in any order.
fn policy(text: &str) -> Option<Value> {
    let text = if text.eq_ignore_ascii_case("delete,compact") { "compact,delete" } else { text };
    CleanupPolicy::WORDS.iter().copied().find(|policy| policy.eq_ignore_ascii_case(text)).map(Word)
}

settings! {
    CleanupPolicy<CleanupPolicy>: Topic, "cleanup.policy",
        Checked(policy), Word("delete"), "delete compact compact,delete";
    RetentionMs<Millis>: Topic, "retention.ms", duration(-1, LONG), Number(7 * DAY), "1h 1d 7d -1";
    RetentionBytes<i64>: Topic, "retention.bytes", whole(-1, LONG), Number(-1), "200 500 -1";
    SegmentMs<Millis>: Topic, "segment.ms", duration(1, LONG), Number(7 * DAY), "1h 1d 7d";
    SegmentBytes<i64>: Topic, "segment.bytes", whole(1, INT), Number(1 << 30), "140 220 500";
    DirtyRatio<i64>: Topic, "min.cleanable.dirty.ratio", Ratio, Number(500_000), "0.01 0.5";
    DeleteRetentionMs<Millis>: Topic, "delete.retention.ms", duration(0, LONG), Number(DAY), "0 1h 1d";
    MinCompactionLagMs<Millis>: Topic, "min.compaction.lag.ms", duration(0, LONG), Number(0), "0 1h";
    MaxCompactionLagMs<Millis>: Topic, "max.compaction.lag.ms", duration(1, LONG), Number(LONG), "1h 1d";
    MaxMessageBytes<i64>: Topic, "max.message.bytes", whole(0, INT), Number(1_048_588), "80 1000";
    ReplicationFactor<i64>: Topic, "replication.factor", whole(1, i16::MAX as i64), Number(1), "1 2 3";
    MinInsyncReplicas<i64>: Topic, "min.insync.replicas", whole(1, INT), Number(1), "1 2";
    UncleanLeaderElection<bool>: Topic, "unclean.leader.election.enable", FLAG, Word("false"), "true false";
}
