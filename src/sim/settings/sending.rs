//! The settings of producers. Defaults are those of Kafka 4's ProducerConfig.

use super::table::*;

settings! {
    TransactionalId<Option<Name>>: Producer, "transactional.id", Text, Unset, "tx-1 tx-2";
    TransactionTimeoutMs<Millis>: Producer, "transaction.timeout.ms", duration(1, INT), Number(60_000), "10s 1m 15m";
    EnableIdempotence<bool>: Producer, "enable.idempotence", FLAG, Word("true"), "";
    BatchSize<i64>: Producer, "batch.size", whole(0, INT), Number(16_384), "100 16384";
    LingerMs<Millis>: Producer, "linger.ms", duration(0, INT), Number(5), "0 5 1s";
    Acks<Acks>: Producer, "acks", Choice(&["all", "1", "0", "-1"]), Word("all"), "";
    Retries<i64>: Producer, "retries", whole(0, INT), Number(INT), "0 1 3";
    RequestTimeoutMs<Millis>: Producer, "request.timeout.ms", duration(1, INT), Number(30_000), "5s 30s";
    DeliveryTimeoutMs<Millis>: Producer, "delivery.timeout.ms", duration(0, INT), Number(120_000), "45s 2m";
    MaxInFlight<i64>: Producer, "max.in.flight.requests.per.connection", whole(1, INT), Number(5), "1 5";
}
