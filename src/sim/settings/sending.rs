//! The settings of producers. Defaults are those of Kafka 4's ProducerConfig.

use super::table::*;

settings! {
    TransactionalId: Producer, "transactional.id", Text, Unset, "tx-1 tx-2";
    TransactionTimeoutMs: Producer, "transaction.timeout.ms", duration(1, INT), Number(60_000), "10s 1m 15m";
    EnableIdempotence: Producer, "enable.idempotence", FLAG, Word("true"), "";
    BatchSize: Producer, "batch.size", whole(0, INT), Number(16_384), "100 16384";
}
