//! The settings of Burrow, with its defaults.

use super::table::*;

settings! {
    BurrowIntervals<i64>: Monitor, "intervals", whole(1, 1000), Number(10), "3 5 10 15";
    BurrowOffsetRefresh<Millis>: Monitor, "offset-refresh", duration(1000, INT), Number(10_000), "1s 10s 30s";
    BurrowAllowedLag<i64>: Monitor, "allowed-lag", whole(0, LONG), Number(0), "0 1 10";
    BurrowMinDistance<Millis>: Monitor, "min-distance", duration(0, INT), Number(0), "0 1s 5s";
    BurrowMinimumComplete<i64>: Monitor, "minimum-complete", Ratio, Number(0), "0 0.5 1";
    BurrowExpireGroup<Millis>: Monitor, "expire-group", duration(1000, LONG), Number(7 * DAY), "1h 1d 7d";
}
