//! What a producer promises, whichever acknowledgements are lost.

use crate::properties::scripts::{line, lines};
use crate::properties::{config, play, played};
use crate::sim::clients::Role;
use crate::sim::{Name, World};
use proptest::prelude::*;

const TOPIC: &str = "topic t partitions=<1|2>";
const TURNS: &[&str] = &[
    "<send|send|produce> t <A|B C|D E F> <|partition=0> by=p",
    "flush p",
    "lose-ack p <|2|9>",
    "wait <5|1s|31s|2m>",
    "<crash|close|restart|restart> p",
];
const TUNING: &str =
    "<|linger.ms=0|linger.ms=1s> <|batch.size=90> <|retries=1> <|max.in.flight.requests.per.connection=1>";

fn held(world: &World) -> usize {
    let Some(Role::Producer(producer)) = world.client(&Name::from("p")).map(|client| &client.role) else { return 0 };
    producer.accumulator.pending().map(|batch| batch.sends.len()).sum()
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn an_idempotent_producer_writes_a_send_at_most_once(topic in line(TOPIC), tuning in line(TUNING), turns in lines(TURNS.into(), 0..40)) {
        let world = played(&[&[topic, format!("producer p {tuning}")], &turns[..]].concat());
        prop_assert_eq!(world.ledger().sends(&|send| send.copy_count() > 1 || (send.acked && !send.stored)), []);
    }

    #[test]
    fn the_ledger_counts_what_the_client_holds_and_every_send_ends(
        topic in line(TOPIC),
        kind in line("producer p <|enable.idempotence=false|acks=0|transactional.id=x|transactional.id=x>"),
        tuning in line(TUNING),
        turns in lines([TURNS, &["<begin|begin|commit|abort|resend> p"]].concat(), 0..40),
    ) {
        let mut world = played(&[topic, format!("{kind} {tuning}")]);
        for turn in &turns {
            play(&mut world, turn);
            let ledger = world.ledger();
            let counted: u32 = ledger.sends(&|_| true).iter().filter_map(|record| ledger.send(record)).map(|send| send.pending).sum();
            prop_assert_eq!(counted as usize, held(&world), "{}", turn);
        }
        play(&mut world, "wait 1h");
        prop_assert_eq!(held(&world), 0);
    }
}
