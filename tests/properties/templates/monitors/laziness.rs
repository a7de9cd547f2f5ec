use crate::properties::scripts::lines;
use crate::properties::{config, play, played};
use crate::sim::monitors::Status;
use crate::sim::{Name, World};
use proptest::prelude::*;

const TURNS: &[&str] = &[
    "produce t <A|A B C> partition=<0|1>",
    "commit a <t/0=0|t/0=1|t/0=3|t/0=6|t/1=1|t/1=4>",
    "wait <250ms|1s|2s|7s>",
    "wait <1s|3s|25s>",
];

fn worst_partition(world: &World, group: &Name) -> Status {
    let worst = world.monitors().burrow.as_ref().unwrap().worst(group);
    worst.map_or(Status::NotFound, |report| report.rule.status().min(Status::Err))
}

proptest! {
    #![proptest_config(config(150))]

    /// The partitions are judged afresh whenever they are asked for, and the group only when its alarm rings.
    #[test]
    fn one_long_wait_sees_what_many_short_ones_see(
        burrow in crate::properties::scripts::line("burrow intervals=<1|2|4> offset-refresh=<1s|3s> <|allowed-lag=1> <|expire-group=20s>"),
        turns in lines(TURNS.into(), 0..30),
    ) {
        let opening = ["topic t partitions=2", "consumer a topic=t group.id=g", "poll a", &burrow, "alert x group=g status=WARN for=4s"];
        let mut leaping = played(&opening.map(String::from));
        let (mut creeping, group) = (leaping.clone(), Name::from("g"));
        for line in &turns {
            prop_assert!(play(&mut leaping, line));
            if !line.starts_with("wait") {
                play(&mut creeping, line);
            }
            while creeping.now() < leaping.now() {
                play(&mut creeping, "wait 250ms");
                prop_assert_eq!(creeping.monitors().status(&group), worst_partition(&creeping, &group));
            }
            prop_assert_eq!(leaping.monitors(), creeping.monitors());
        }
    }
}
