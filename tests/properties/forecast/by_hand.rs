//! The place of a client that is played by hand, against a loop that goes on for longer than every time-out.

use super::claims::{Verb, claims, is_unfinished};
use super::{VALUES, ask, repeated_and_lost, shown, with_values};
use crate::properties::scripts::{line, lines};
use crate::properties::{config, play};
use crate::sim::World;
use proptest::prelude::*;

/// `a` crashes. It reads for the group or from the queue `g`.
struct Readers {
    opening: &'static [&'static str],
    turns: &'static [&'static str],
    /// One turn of everybody's loop.
    round: &'static str,
}

const GROUP: Readers = Readers {
    opening: &[
        "topic t partitions=2",
        "producer p transactional.id=p <|transaction.timeout.ms=6m> <|linger.ms=20s>",
        "consumer a topic=t group.id=g auto.offset.reset=<earliest|latest> enable.auto.commit=<true|false> \
         max.poll.records=<1|2|500> <|isolation.level=read_committed> <||group.instance.id=a|session.timeout.ms=4m>",
        "<consumer b auto.offset.reset=latest|consumer b auto.offset.reset=earliest|service b auto.offset.reset=earliest> \
         topic=t group.id=<g|g|h> <|enable.auto.commit=false>",
    ],
    turns: &[
        "produce t $ partition=<0|1>",
        "produce t $;poll a;process a",
        "poll <a|b>",
        "poll a",
        "process <a|a|b> <|1>",
        "commit <a|a|b> <||processed|t/0=1>",
        "<wait 6s|close b|restart b|crash b|seek a t/0 0|step b 2|delay-commit b 20s|delay-commit a 20s|delay-commit a 2m|fail-commit a|crash a;restart a>",
        "<begin p;produce t $ by=p|begin p;send t $ by=p|begin p;send-offsets p a|commit p|abort p>",
    ],
    round: "process a;poll a;process b;poll b",
};

const SHARE_GROUP: Readers = Readers {
    opening: &[
        "topic t partitions=<1|2>",
        "share-group g share.auto.offset.reset=earliest <|share.record.lock.duration.ms=1m> <|share.session.timeout.ms=1m>",
        "share-consumer a topic=t group.id=g share.acknowledgement.mode=explicit max.poll.records=<1|500>",
        "share-consumer b topic=t group.id=g max.poll.records=<1|500>",
    ],
    turns: &[
        "produce t $ partition=<0|1>",
        "produce t $;poll a;process a",
        "<poll|process|commit> <a|b>",
        "<accept|release|reject> a <|next=1>",
        "<wait 30s|close b|restart b|crash b>",
    ],
    round: "process a;accept a;poll a;process b;poll b",
};

const QUEUE: Readers = Readers {
    opening: &[
        "<queue-manager product=artemis;queue g redelivery-delay=5m|queue-manager product=tibco-ems;queue g redeliveryDelay=3m\
         |queue-manager product=activemq-classic;queue g|queue g>",
        "connection a <|session=client|session=auto|session=auto listener=true>",
    ],
    turns: &[
        "put g $",
        "put g $;get a g",
        "get a g",
        "process a",
        "<commit a|rollback a|acknowledge a|recover a|wait 1m>",
    ],
    round: "get a g;process a;commit a;acknowledge a",
};

const READERS: [&Readers; 3] = [&GROUP, &SHARE_GROUP, &QUEUE];

fn script() -> impl Strategy<Value = (usize, Vec<String>)> {
    let of = |number: usize| {
        let opening: Vec<_> = READERS[number].opening.iter().copied().map(line).collect();
        (opening, lines(READERS[number].turns.into(), 0..24))
            .prop_map(move |(opening, turns)| (number, with_values(&[opening, turns].concat())))
    };
    // Whether `latest` skips what a service would have read depends on how fast the hand is.
    let is_race =
        |script: &[String]| script.iter().any(|it| it.starts_with("service")) && script[2].contains("=latest");
    prop::strategy::Union::new([0, 0, 1, 2].map(of)).prop_filter("a race", move |(_, script)| !is_race(script))
}

fn recovered(before: &World, readers: &Readers, commits: bool) -> World {
    let mut world = before.clone();
    let crash = if commits { "crash a;restart a;commit p" } else { "crash a;restart a" };
    let steps = std::iter::repeat_n("run 1s", 70).chain(std::iter::repeat_n("run 10s", 60));
    let rounds = steps.flat_map(|step| readers.round.split(';').chain([step]));
    crash.split(';').chain(rounds).for_each(|line| _ = play(&mut world, line));
    world
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn a_client_s_place_says_what_a_crash_and_a_full_recovery_do((number, script) in script()) {
        let (now, places) = shown(&script);
        let caption = &places.iter().find(|place| *place.name == *"a").unwrap().caption.as_ref().unwrap().text;
        prop_assert!(!is_unfinished(caption), "{}", caption);
        for commits in [false, true].into_iter().take(if number == 0 { 2 } else { 1 }) {
            let (after, claims) = (recovered(&now, READERS[number], commits), claims(caption, commits));
            for value in VALUES {
                let is_said = |verb| claims.iter().any(|claim| claim.verb == verb && claim.value == value);
                let said = [Verb::Repeats, Verb::Loses].map(is_said);
                prop_assert_eq!(said, repeated_and_lost(&now, &after, value), "{}: {}", value, caption);
            }
        }
        let (has_repeated, has_lost) = (!ask(&now, "duplicated g").is_empty(), !ask(&now, "lost g").is_empty());
        prop_assert!(!(has_repeated || has_lost) || !caption.contains("nothing is repeated"), "{}", caption);
        prop_assert!(!has_lost || !caption.contains("Nothing is lost"), "{}", caption);
    }
}
