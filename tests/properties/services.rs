//! What a design guarantees, wherever its processes crash.

use super::scripts::{line, lines};
use super::{config, play, played, statement};
use crate::script::{Statement, spell_answer};
use crate::sim::World;
use proptest::prelude::*;

fn ask(world: &World, query: &str) -> String {
    let Statement::Show(query) = statement(&format!("show {query}")) else { unreachable!() };
    spell_answer(&world.ask(&query).unwrap())
}

const MISHAPS: &[&str] = &[
    "traffic w every=1ms count=<1|3> keys=2;run <0|3ms>",
    "step <w|r1|r2|s1|s2> <1|2|3|5>",
    "step <w|r1|r2|s1|s2> <1|2|3|5>",
    "run <5ms|25ms|1s|50s>",
    "crash w;restart w",
    "crash r1;restart r1",
    "crash s1;restart s1",
    "close s2;restart s2",
    "<pause|resume> <r1|r2|s1|s2>",
    "wait <61s|6m>",
    "republish db",
];

/// The world after the mishaps, once everything has settled.
fn settled(design: &[String], mishaps: &[String]) -> World {
    let mut world = played(design);
    mishaps.iter().flat_map(|turn| turn.split(';')).for_each(|line| _ = play(&mut world, line));
    for name in ["w", "r1", "r2", "s1", "s2"] {
        play(&mut world, &format!("resume {name}"));
    }
    assert!(play(&mut world, "run 7m"));
    world
}

fn design(reader: &str) -> Vec<String> {
    let reader = |name| {
        format!(
            "service {name} topic=t group.id=g auto.offset.reset=earliest database=db effect=total supervisor=1s {reader}"
        )
    };
    let rest = [
        "topic t partitions=2",
        "database db",
        "source w to=t database=db publish=outbox",
        "relay r1 database=db batch=2",
        "relay r2 database=db",
    ];
    rest.map(String::from).into_iter().chain(["s1", "s2"].map(reader)).collect()
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn an_outbox_and_a_marker_with_the_work_apply_each_event_once(
        commits in line("<commit=after-batch|commit=after-record|commit=async|framework=spring|framework=spring ack-mode=record>"),
        mishaps in lines(MISHAPS.into(), 0..40),
    ) {
        let world = settled(&design(&format!("processed-events=same {commits}")), &mishaps);
        for query in ["unpublished w", "phantoms w", "missing s1", "applied-twice s1", "outbox db PENDING", "lost g"] {
            prop_assert_eq!(ask(&world, query), "none", "{}", query);
        }
        prop_assert_eq!(ask(&world, "total s1"), ask(&world, "total w"));
    }

    /// The database's own sum and the ledger's share no code.
    #[test]
    fn without_a_guard_the_total_is_off_by_what_the_ledger_saw_repeated(mishaps in lines(MISHAPS.into(), 0..40)) {
        let world = settled(&design(""), &mishaps);
        prop_assert_eq!(ask(&world, "missing s1"), "none");
        prop_assert_eq!(ask(&world, "total s1"), world.ledger().work_of(&"g".into()).sum.exact().unwrap().to_string());
        prop_assert_eq!(ask(&world, "applied-twice s1") == "none", ask(&world, "total s1") == ask(&world, "expected-total s1"));
    }
}
