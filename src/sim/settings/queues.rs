//! The settings of queues. Defaults are those of IBM MQ.

use super::table::*;

settings! {
    MaxDepth: Queue, "maxdepth", whole(0, 999_999_999), Number(5000), "3 10 5000";
    Put: Queue, "put", SWITCH, Word("enabled"), "";
    Get: Queue, "get", SWITCH, Word("enabled"), "";
}
