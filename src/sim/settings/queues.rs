//! The settings of queues, their manager, connections and messages. Defaults are those of IBM MQ and its
//! SYSTEM.BASE.TOPIC, of Classic's RedeliveryPolicy, of Artemis's generated broker.xml, and of TIBCO EMS.

use super::table::*;

const YES_NO: Domain = Choice(&["no", "yes"]);
const DELIVERY: Domain = Choice(&["all", "alldur", "allavail"]);
/// MQ's numeric attributes have nine digits.
const MQ_MAX: i64 = 999_999_999;

settings! {
    Product: QueueManager, "product",
        Choice(&["ibm-mq", "activemq-classic", "artemis", "tibco-ems"]), Word("ibm-mq"), "";
    DeadQ: QueueManager, "deadq", Text, Unset, "DEAD";
    PersistentDelivery: QueueManager, "pmsgdlv", DELIVERY, Word("alldur"), "";
    NonPersistentDelivery: QueueManager, "npmsgdlv", DELIVERY, Word("allavail"), "";
    UseDlq: QueueManager, "usedlq", YES_NO, Word("yes"), "";
    ExpiryInterval: QueueManager, "ExpiryInterval", whole(1, 1_000_000), Number(300), "10 60 300";

    MaxDepth: Queue, "maxdepth", whole(0, MQ_MAX), Number(5000), "3 10 5000";
    Put: Queue, "put", SWITCH, Word("enabled"), "";
    Get: Queue, "get", SWITCH, Word("enabled"), "";
    BackoutThreshold: Queue, "bothresh", whole(0, MQ_MAX), Number(0), "0 1 2 3";
    BackoutQueue: Queue, "boqname", Text, Unset, "BACKOUT";
    DefaultPriority: Queue, "defprty", whole(0, 9), Number(0), "0 4 9";
    DefaultPersistence: Queue, "defpsist", YES_NO, Word("no"), "";
    DeliverySequence: Queue, "msgdlvsq", Choice(&["priority", "fifo"]), Word("priority"), "";
    NonPersistentClass: Queue, "npmclass", Choice(&["normal", "high"]), Word("normal"), "";
    PrioritizedMessages: Queue, "prioritizedMessages", FLAG, Word("false"), "";
    MaxDeliveryAttempts: Queue, "max-delivery-attempts", whole(-1, INT), Number(10), "2 3 10 -1";
    ArtemisRedeliveryDelay: Queue, "redelivery-delay", duration(0, INT), Number(0), "0 1s 5s";
    DeadLetterAddress: Queue, "dead-letter-address", Text, Unset, "DLQ";
    ExpiryAddress: Queue, "expiry-address", Text, Unset, "ExpiryQueue";
    MaxRedelivery: Queue, "maxRedelivery", Checked(ems_limit), Number(0), "0 2 3 255";
    EmsRedeliveryDelay: Queue, "redeliveryDelay", duration(0, DAY / 3), Number(0), "0 15s 1m 8h";

    Api: Connection, "api", Choice(&["mqi", "jms"]), Unset, "";
    Session: Connection, "session", Choice(&["transacted", "auto", "client"]), Word("transacted"), "";
    Listener: Connection, "listener", FLAG, Word("false"), "";
    MaximumRedeliveries: Connection, "maximumRedeliveries", whole(-1, INT), Number(6), "0 1 2 6 -1";
    InitialRedeliveryDelay: Connection, "initialRedeliveryDelay", duration(0, INT), Number(1000), "0 1s 5s";
    LaterRedeliveryDelay: Connection, "redeliveryDelay", duration(0, INT), Number(1000), "0 1s 5s";

    Priority: Message, "priority", whole(0, 9), Unset, "0 4 9";
    Expiry: Message, "expiry", duration(1, 100 * MQ_MAX), Unset, "10s 1m 1h";
    Persistent: Message, "persistent", FLAG, Unset, "";
    PreserveUndelivered: Message, "JMS_TIBCO_PRESERVE_UNDELIVERED", FLAG, Word("false"), "";
}

fn ems_limit(text: &str) -> Option<Value> {
    text.parse().ok().filter(|count| matches!(count, 0 | 2..=255)).map(Number)
}
