//! The native rows of `make bench`. They are built as a unit test, since what they measure is private to the crate.

mod memory;
mod shapes;

use crate::explain::{Explanation, Input};
use crate::explore::tests::peer::{Peer, own_check};
use crate::explore::tests::{design, model};
use crate::scene::books::books;
use crate::scene::{Scene, View};
use crate::sim::{Command, Millis, World};
use crate::text::Catalogue;
use crate::timeline::{Session, Timeline};
use std::hint::black_box;
use std::time::Instant;

const READER: &str = "topic=t auto.offset.reset=earliest enable.auto.commit=false";

fn row(measure: &str, target: &str, found: String) {
    println!("| {measure} | {target} | {found} |");
}

/// What `work` gives, and its milliseconds.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let outcome = black_box(work());
    (outcome, start.elapsed().as_secs_f64() * 1000.0)
}

/// The least of three, since whatever else the machine does only adds.
fn best(mut measure: impl FnMut() -> f64) -> f64 {
    (0..3).map(|_| measure()).fold(f64::MAX, f64::min)
}

/// Twelve partitions and three groups that read everything: ten steps and 100 records a round.
fn busy(rounds: usize) -> String {
    let readers = ["a", "b", "c"];
    let mut script = String::from("topic t partitions=12\n");
    script.extend(readers.map(|name| format!("consumer {name} group.id=g{name} {READER}\n")));
    for round in 0..rounds {
        script += &format!("produce t {}partition={}\n", "A B C D E F G H I J ".repeat(10), round % 12);
        script.extend(readers.map(|name| format!("poll {name}\nprocess {name}\ncommit {name}\n")));
    }
    script
}

fn flood(records: usize) -> String {
    let round = format!("produce t {}\npoll c\nprocess c\ncommit c\n", "A ".repeat(500));
    format!(
        "topic t\nconsumer c group.id=g {READER}\n{}expect committed g t/0 = {records}",
        round.repeat(records / 500)
    )
}

/// The milliseconds and megabytes that it takes to read a script and make its timeline.
fn cost(script: &str) -> (f64, f64) {
    let mut megabytes = 0.0;
    let time = best(|| {
        let ((timeline, time), held) = memory::peak(|| timed(|| Timeline::new(script).unwrap()));
        let last = timeline.moments(timeline.len()).remove(0).played;
        assert!(
            !matches!(last, crate::timeline::Played::Asked(question) if matches!(question.expected, Some((_, false))))
        );
        megabytes = held;
        time
    });
    (time, megabytes)
}

fn growth(what: &str, small: (f64, f64), large: (f64, f64)) {
    let found = format!("{:.1} times the time, {:.1} times the memory", large.0 / small.0, large.1 / small.1);
    row(&format!("Ten times the {what}, natively"), "12 times at most", found);
}

/// The milliseconds and megabytes of `work`.
fn cost_of<T>(work: impl Fn() -> T) -> (f64, f64) {
    (best(|| timed(&work).1), memory::peak(&work).1)
}

fn shapes() {
    for (what, size, script) in shapes::SHAPES {
        let scripts = [script(*size), script(size * 10)];
        growth(&format!("{what} ({size}), as a timeline"), cost(&scripts[0]), cost(&scripts[1]));
        let [small, large] = scripts.map(|script| cost_of(|| assert_eq!(crate::run(&script).refusal, None)));
        growth(&format!("{what} ({size}), with every sentence"), small, large);
    }
    let words = Catalogue::english();
    let [small, large] = [10_000, 100_000].map(shapes::pasted_topics).map(|text| {
        let inputs = [Input { name: "table".into(), text }];
        cost_of(|| Explanation::of(&inputs, None, &words).unwrap())
    });
    growth("pasted topics (10000)", small, large);
}

fn jumps() {
    let (mut session, mut scene) = (Session::default(), Scene::default());
    let (words, view) = (Catalogue::english(), View::of_width(1000));
    session.open(&busy(1000), usize::MAX);
    assert!(session.timeline().len() > 10_000);
    let mut jump = |step: usize| {
        session.go(step);
        let moment = session.moment();
        (scene.frame(session.timeline(), step, moment, &view, &words), words.narrate(moment), books(moment, &words))
    };
    let mut times: Vec<_> = (0..200).map(|index| best(|| timed(|| jump(1 + (index * 7919 + 31) % 10_003)).1)).collect();
    times.sort_by(f64::total_cmp);
    let found = format!("median {:.1} ms, slowest {:.1} ms", times[100], times[199]);
    row("Jump to any step of 10,000 with 100,000 records, natively: world, scene, sentence and ledger", "16 ms", found);
}

fn idle_year() {
    let script =
        format!("topic t partitions=12\nproduce t A B C\nconsumer c group.id=g {READER}\npoll c\nprocess c\ncommit c");
    let world = Timeline::new(&script).unwrap().world_after(usize::MAX);
    let wait =
        |mut world: World| timed(|| world.apply(&Command::Wait { duration: Millis(365 * Millis::DAY.0) }).unwrap()).1;
    row("`wait 365d` in an idle world, natively", "5 ms", format!("{:.2} ms", best(|| wait(world.clone()))));
}

fn against_stateright() {
    let (script, mut states) = (design("outbox-with-marker"), Vec::new());
    let mut note = |(found, time)| {
        states.push(found);
        time
    };
    let own = best(|| note(timed(|| own_check(&model(&script, "")))));
    let peer = best(|| note(timed(|| Peer(model(&script, "")).check())));
    assert!(states.iter().all(|found| *found == states[0]), "{states:?}");
    let found = format!("{own:.0} ms against {peer:.0} ms, for the same {} states", states[0].0);
    row("Search `outbox-with-marker` natively, against stateright with one thread", "twice as fast", found);
}

#[test]
fn rows() {
    jumps();
    idle_year();
    let (small, large) = (cost(&flood(100_000)), cost(&flood(1_000_000)));
    let found = format!("{:.2} s, {:.0} MB", large.0 / 1000.0, large.1);
    row(
        "Produce, poll, process and commit 1,000,000 records natively, with the timeline's snapshots",
        "0.9 s, 200 MB",
        found,
    );
    growth("records", small, large);
    growth("steps", cost(&busy(100)), cost(&busy(1000)));
    shapes();
    against_stateright();
}
