//! Errors that the real system gives. They are outcomes: the script goes on.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The exception or reason code, as the `error` query answers.
    pub name: &'static str,
    /// The catalogue key of the explanation.
    pub why: &'static str,
}

macro_rules! failures {
    ($($constant:ident = $name:literal, $why:literal;)*) => {
        impl Failure {
            $(pub const $constant: Failure = Failure { name: $name, why: $why };)*
        }
    };
}

failures! {
    NOT_A_MEMBER = "CommitFailedException", "failure.not-a-member";
    REBALANCING = "RebalanceInProgressException", "failure.rebalancing";
    NO_OFFSET = "NoOffsetForPartitionException", "failure.no-offset";
    OUT_OF_RANGE = "OffsetOutOfRangeException", "failure.out-of-range";
    NOT_ASSIGNED = "IllegalStateException", "failure.not-assigned";
    SESSION_TIMEOUT = "InvalidSessionTimeoutException", "failure.session-timeout";
    HEARTBEAT_TOO_SLOW = "KafkaException", "failure.heartbeat-too-slow";
    GROUP_NOT_EMPTY = "GroupNotEmpty", "failure.group-not-empty";

    KEY_NEEDED = "InvalidRecordException", "failure.key-needed";
    RECORD_TOO_LARGE = "RecordTooLargeException", "failure.record-too-large";
    LARGER_THAN_SEGMENT = "RecordBatchTooLargeException", "failure.larger-than-segment";
    DELETE_PAST_END = "OffsetOutOfRangeException", "failure.delete-past-end";
    DELETE_COMPACTED = "PolicyViolationException", "failure.delete-compacted";
    COMPACTION_LAGS = "InvalidConfigurationException", "failure.compaction-lags";

    NOT_TRANSACTIONAL = "IllegalStateException", "failure.not-transactional";
    NO_TRANSACTION = "IllegalStateException", "failure.no-transaction";
    ALREADY_BEGUN = "IllegalStateException", "failure.already-begun";
    MUST_ABORT = "KafkaException", "failure.must-abort";
    FENCED = "ProducerFencedException", "failure.fenced";
    OLD_EPOCH = "InvalidProducerEpochException", "failure.old-epoch";
    NEEDS_IDEMPOTENCE = "ConfigException", "failure.needs-idempotence";
    TRANSACTION_TIMEOUT = "KafkaException", "failure.transaction-timeout";

    GET_INHIBITED = "2016", "failure.get-inhibited";
    NO_MESSAGE = "2033", "failure.no-message";
    PUT_INHIBITED = "2051", "failure.put-inhibited";
    QUEUE_FULL = "2053", "failure.queue-full";
}
