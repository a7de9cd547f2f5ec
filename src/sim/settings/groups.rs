//! The settings of group membership. Defaults are those of Kafka 4's ConsumerConfig.

use super::table::*;

settings! {
    MaxPollIntervalMs: Consumer, "max.poll.interval.ms", duration(1, INT), Number(300_000), "15s 1m 5m";
    SessionTimeoutMs: Consumer, "session.timeout.ms", duration(1, INT), Number(45_000), "10s 45s";
    HeartbeatIntervalMs: Consumer, "heartbeat.interval.ms", duration(1, INT), Number(3000), "1s 3s";
}
