//! What holds for every script. The seed is fixed; `PROPTEST_RNG_SEED` and `PROPTEST_CASES` try others.

mod forecast;
pub mod invariants;
mod scripts;
mod services;
mod templates;

use crate::script::words::{quote, quote_in_list};
use crate::script::{Statement, parse_line};
use crate::sim::kafka::log::Standing;
use crate::sim::ledger::Fate;
use crate::sim::{Command, Name, Offset, Verdict, World};
use crate::text::Catalogue;
use crate::timeline::Timeline;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use scripts::{READS, WRITES, lines};

pub use scripts::script;

pub fn config(cases: u32) -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

fn statement(line: &str) -> Statement {
    parse_line(line).unwrap_or_else(|mistake| panic!("{line}: {mistake:?}")).unwrap()
}

/// Whether the world accepted `line`.
fn play(world: &mut World, line: &str) -> bool {
    match statement(line) {
        Statement::Do(command) => world.apply(&command).is_ok(),
        Statement::Show(query) | Statement::Expect(query, _) => world.ask(&query).is_ok(),
    }
}

fn played(script: &[String]) -> World {
    let mut world = World::default();
    script.iter().for_each(|line| _ = play(&mut world, line));
    world
}

/// The timeline of the lines that are not refused.
pub fn timeline(script: &[String]) -> Timeline {
    let mut world = World::default();
    let accepted: Vec<_> = script.iter().filter(|line| play(&mut world, line)).cloned().collect();
    Timeline::new(&accepted.join("\n")).unwrap()
}

/// A consumer loop that commits only what it has processed, and is crashed anywhere in between.
const CAREFUL_TURNS: &[&str] = &[
    "poll a;process a;commit a",
    "poll b;process b;commit b",
    "poll a;process a",
    "poll a;process a 1;commit a processed;process a",
    "poll a;crash a;restart a",
    "poll b;process b 1;crash b;restart b",
    "poll b;process b;wait <5s|6m>;commit b",
    "close <a;restart a|b;restart b>",
    "crash p;restart p",
    "wait <6s|46s|6m>",
];

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn start_is_at_most_last_stable_which_is_at_most_end(script in script()) {
        let mut world = World::default();
        for line in &script {
            play(&mut world, line);
            invariants::logs_are_in_order(&world);
        }
    }

    #[test]
    fn reading_and_committing_never_change_a_log(script in script(), reads in lines(READS.into(), 1..20)) {
        let mut world = played(&script);
        let before = world.topics().clone();
        reads.iter().for_each(|line| _ = play(&mut world, line));
        prop_assert_eq!(world.topics(), &before);
    }

    #[test]
    fn process_then_commit_from_earliest_never_loses(
        settings in scripts::line("max.poll.records=<1|2|500> isolation.level=<read_committed|read_uncommitted>"),
        turns in lines([&WRITES[..1], &WRITES[2..], &WRITES[..1], CAREFUL_TURNS].concat(), 0..50),
    ) {
        let consumer = |name| format!("consumer {name} topic=t group.id=g auto.offset.reset=earliest enable.auto.commit=false {settings}");
        let opening = ["topic t partitions=2", "producer p transactional.id=x", "producer q", &consumer("a"), &consumer("b")];
        let (mut world, group) = (played(&opening.map(String::from)), Name::from("g"));
        for line in turns.iter().flat_map(|turn| turn.split(';')) {
            play(&mut world, line);
            prop_assert_eq!(world.ledger().lost(&group), []);
        }
        // The ledger's "not lost" has to come true: once the faults stop, every record that counts is processed.
        ["close b", "crash p", "restart p", "wait 6m"].iter().for_each(|line| _ = play(&mut world, line));
        (0..160).for_each(|_| _ = (play(&mut world, "poll a"), play(&mut world, "process a")));
        for log in &world.topics().first().unwrap().logs {
            let judge = world.ledger().judge(&group, &log.at);
            let counting = log.read_from(Offset(0)).filter(|batch| !batch.is_control());
            for batch in counting.filter(|batch| log.standing(batch) != Standing::Ended(Verdict::Abort)) {
                prop_assert!(matches!(judge.fate(batch.offset), Fate::Processed(_)), "{}", batch.offset);
            }
        }
    }

    #[test]
    fn seeking_to_a_step_gives_the_same_world_as_replaying(script in script(), place in any::<prop::sample::Index>()) {
        let timeline = timeline(&script);
        let step = place.index(timeline.len() + 1);
        let replayed = played(&timeline.source().lines().take(step).map(String::from).collect::<Vec<_>>());
        prop_assert_eq!(&timeline.world_after(step), &replayed);
        prop_assert_eq!(&*timeline.moments(step).pop().unwrap().world, &replayed);
        let fork = timeline.source_up_to(step) + "queue late";
        prop_assert_eq!(timeline.edited(&fork), Timeline::new(&fork));
    }

    #[test]
    fn a_refusal_changes_nothing(script in script()) {
        let mut world = World::default();
        for line in &script {
            let before = world.clone();
            prop_assert!(play(&mut world, line) || world == before, "{line}");
        }
    }

    #[test]
    fn print_then_parse_is_the_identity(script in script()) {
        script.iter().for_each(|line| invariants::prints_as_it_reads(&statement(line)));
    }

    #[test]
    fn any_name_survives_printing(name in r#"none|null|[a-c /,=#"“”\\\x{a0}주\[\]]{1,6}|\PC{1,8}"#) {
        let (word, item) = (quote(&name), quote_in_list(&name));
        for line in [
            format!("service {word} topic={item},z9 group.id={word} client.id={word}"),
            format!("produce {word} {word} key={word} by={word} header.{word}={word}"),
            format!("reset {word} {word}/0=1"),
            format!("expect committed {word} {word}/1 = {word}"),
        ] {
            prop_assert!(invariants::printed(&statement(&line)).is_some(), "{line}");
            invariants::prints_as_it_reads(&statement(&line));
        }
        let Statement::Do(Command::Crash { client: read }) = statement(&format!("crash {word}")) else { unreachable!() };
        prop_assert_eq!(&*read, name.replace('\u{a0}', " "));
    }

    #[test]
    fn mangled_scripts_never_panic(
        script in script(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), r#"[ ="“#/,\\\n\r\t.0-9-]{0,2}|.|9{19}"#), 1..4),
    ) {
        let mut letters: Vec<String> = timeline(&script).source().chars().map(String::from).collect();
        for (place, replacement) in edits {
            *place.get_mut(&mut letters) = replacement;
        }
        let text = letters.concat();
        if let Some(refusal) = crate::run(&text).refusal {
            let line = crate::script::normalise(&text).split('\n').nth(refusal.line - 1).unwrap().to_string();
            prop_assert!(refusal.column + refusal.length <= line.chars().count() + 1 && !refusal.advice.is_empty());
            crate::script::complete::complete(&line, &World::default());
        }
    }
}

proptest! {
    #![proptest_config(config(60))]

    /// A debug build panics on a missing sentence or placeholder.
    #[test]
    fn every_step_has_a_sentence_and_a_reason_in_every_language(script in script()) {
        let timeline = timeline(&script);
        let moments: Vec<_> = (0..=timeline.len()).flat_map(|step| timeline.moments(step)).collect();
        for (language, _) in crate::text::LANGUAGES {
            let words = Catalogue::of(language).unwrap();
            for moment in &moments {
                let told = words.narrate(moment);
                prop_assert!(!told.why.is_empty(), "{}", told.sentence);
            }
        }
    }
}
