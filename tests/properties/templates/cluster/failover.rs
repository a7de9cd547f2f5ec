//! What must hold however brokers fail.

use crate::properties::scripts::{line, lines};
use crate::properties::{config, play, played};
use crate::sim::kafka::log::{Body, Rank};
use crate::sim::ledger::Fate;
use crate::sim::{Name, Offset, World};
use proptest::prelude::*;

const TROUBLE: &[&str] = &[
    "<stop-broker|stop-broker|crash-broker> <1|2|3>",
    "start-broker <1|2|3>",
    "start-broker <1|2|3>",
    "<stall-broker|resume-broker> <1|2|3>",
    "wait <10s|45s>",
    "elect t/0 preferred",
];
const DISASTERS: &[&str] = &["lose-disk <1|2|3>", "elect t/0 unclean", "elect t/0 unclean"];
const WORK: &[&str] = &[
    "produce t V V by=p",
    "produce t V by=p",
    "poll a",
    "poll a;process a",
    "commit a <||processed>",
    "close a;restart a",
];
const RECOVERY: &str =
    "wait 10s;start-broker 1;start-broker 2;start-broker 3;resume-broker 1;resume-broker 2;resume-broker 3";

/// Plays the turns with a value of its own for each record.
fn after(topic: &str, producer: &str, reset: &str, turns: &[String]) -> World {
    let mut world = played(&[
        "brokers 3".into(),
        format!("topic t replication.factor=3 {topic}"),
        format!("producer p {producer}"),
        format!(
            "consumer a topic=t group.id=g auto.offset.reset={reset} enable.auto.commit=false max.poll.interval.ms=1d"
        ),
        "poll a".into(),
    ]);
    for (index, line) in turns.iter().flat_map(|turn| turn.split(';')).chain(RECOVERY.split(';')).enumerate() {
        play(&mut world, &line.replacen('V', &format!("a{index}"), 1).replacen('V', &format!("b{index}"), 1));
    }
    play(&mut world, "wait 5m");
    world
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn acks_all_with_two_in_sync_survives_the_loss_of_one_disk(
        turns in lines([TROUBLE, WORK, &DISASTERS[..1]].concat(), 0..60),
    ) {
        let mut disks = 0;
        let mut turns = turns;
        turns.retain(|turn| !turn.starts_with("lose-disk") || std::mem::replace(&mut disks, 1) == 0);
        let world = after("min.insync.replicas=2", "acks=all", "earliest", &turns);
        let log = &world.topics().first().unwrap().logs[0];
        // With two brokers in the ISR crashed as well, Kafka falls back on the last leader, whatever its disk holds.
        if disks == 0 || !turns.iter().any(|turn| turn.starts_with("crash-broker")) {
            prop_assert_eq!(world.ledger().vanished(&log.at), []);
        }
        prop_assert_eq!((log.replicas.count(Rank::InSync), log.end()), (3, log.log_end()));
    }

    #[test]
    fn the_ledger_foretells_what_is_read_after_offsets_were_reused(
        reset in line("<earliest|earliest|latest>"),
        turns in lines([TROUBLE, WORK, WORK, DISASTERS].concat(), 0..80),
    ) {
        let before = after("", "acks=1", &reset, &turns);
        let (mut world, group) = (before.clone(), Name::from("g"));
        ["process a", "poll a", "process a"].iter().for_each(|line| _ = play(&mut world, line));
        let log = &world.topics().first().unwrap().logs[0];
        let done = |world: &World, value| world.ledger().effects(&group).filter(|done| done.item.value == value).count();
        for batch in log.read_from(Offset(0)) {
            let Body::Data(record) = &batch.body else { continue };
            prop_assert_eq!(world.ledger().written(&log.at, batch.offset), Some(&**record));
            let (times, in_the_end) = (done(&before, record.value.clone()), done(&world, record.value.clone()));
            match before.ledger().judge(&group, &log.at).fate(batch.offset) {
                Fate::Processed(counted) => prop_assert_eq!(counted as usize, times),
                Fate::InHand | Fate::ToCome => prop_assert!(times == 0 && in_the_end > 0, "{}", batch.offset),
                Fate::Lost | Fate::Undecided | Fate::NotDue => prop_assert_eq!(in_the_end, 0, "{}", batch.offset),
            }
        }
        let lost = world.ledger().lost(&group);
        for item in world.ledger().vanished(&log.at).iter().filter(|_| reset == "earliest") {
            prop_assert_eq!(lost.contains(item), done(&world, item.value.clone()) == 0);
        }
    }
}
