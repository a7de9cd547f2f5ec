//! The settings of services, sources and relays. Spring's have the names and defaults of spring-kafka.

use super::table::*;

settings! {
    Effect: Service, "effect", Choice(&["mail", "row", "total", "latest", "nothing"]), Word("mail"), "";
    CommitWhen: Service, "commit",
        Choice(&["after-batch", "after-record", "before-work", "auto", "async", "finally"]), Word("after-batch"), "";
    Framework: Service, "framework", Choice(&["plain", "spring"]), Word("plain"), "";
    Work: Service | Relay, "work", duration(0, INT), Number(10), "0 10ms 1s 10s";
    Threads: Service, "threads", whole(0, 8), Number(0), "0 2 4";
    Concurrency: Service, "concurrency", whole(1, 16), Number(1), "1 2 3";
    PollTimeout: Service, "poll-timeout", duration(100, INT), Number(5000), "1s 5s";
    Supervisor: Service | Source | Relay, "supervisor", duration(-1, INT), Number(-1), "5s 30s -1";
    Anonymous: Service, "anonymous", FLAG, Word("false"), "";
    ResetOffsets: Service, "reset-offsets", FLAG, Word("false"), "";

    ProcessedEvents: Service, "processed-events", Choice(&["off", "same", "before", "after"]), Word("off"), "";
    NaturalKey: Service, "natural-key", FLAG, Word("false"), "";
    OrderGuard: Service, "order-guard", Choice(&["off", "occurred_at", "event_version"]), Word("off"), "";

    OutputTransactional: Service, "output.transactional", FLAG, Word("true"), "";
    OutputWait: Service | Source, "output.wait", FLAG, Word("true"), "";

    OnError: Service, "on-error", Choice(&["exit", "ignore", "retry"]), Word("exit"), "";
    MaxAttempts: Service | Relay, "max-attempts", whole(1, INT), Number(10), "1 3 10";
    BackOff: Service, "back-off", duration(0, INT), Number(0), "0 1s 2s";
    BackOffMultiplier: Service, "back-off.multiplier", whole(1, 100), Number(1), "1 2";
    BackOffMax: Service, "back-off.max", duration(0, INT), Number(30_000), "10s 30s";
    DeadLetter: Service, "dead-letter", FLAG, Word("false"), "";
    DltSuffix: Service, "dlt.suffix", Choice(&["-dlt", ".DLT"]), Word("-dlt"), "";

    SpringVersion: Service, "spring.version", Choice(&["4.2", "4.0", "3.2"]), Word("4.2"), "";
    AckMode: Service, "ack-mode",
        Choice(&["batch", "record", "time", "count", "count_time", "manual", "manual_immediate"]), Word("batch"), "";
    AckTime: Service, "ack-time", duration(1, INT), Number(5000), "5s 1m";
    AckCount: Service, "ack-count", whole(1, INT), Number(1), "1 5";
    AsyncAcks: Service, "asyncAcks", FLAG, Word("false"), "";
    FixTxOffsets: Service, "fixTxOffsets", FLAG, Word("false"), "";
    CommitRecovered: Service, "commitRecovered", FLAG, Word("false"), "";

    Publish: Source, "publish", Choice(&["direct", "commit-then-send", "send-then-commit", "outbox"]), Word("direct"), "";
    EventIds: Source, "event-id", Choice(&["fresh", "request"]), Word("fresh"), "";
    UniqueEventId: Source, "unique-event-id", FLAG, Word("true"), "";
    Resend: Source, "resend", FLAG, Word("false"), "";
    EventType: Source, "event-type", Text, Unset, "Created Confirmed Adjusted";

    ClaimRule: Relay, "claim", Choice(&["oldest", "oldest-per-key", "after-last-id"]), Word("oldest"), "";
    ClaimSize: Relay, "batch", whole(1, INT), Number(100), "1 2 100";
    Lease: Relay, "lease", duration(1, INT), Number(60_000), "10s 1m";
    ClaimInterval: Relay, "interval", duration(1, INT), Number(1000), "1s 5s";
}
