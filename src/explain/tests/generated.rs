//! Seeded worlds, printed by the model's tools and cut as people cut them. What a finding calls certain must be true of
//! the world, and what it says must be true of the scenario.

use super::read_back::world;
use super::*;
use crate::explain::Finding;
use crate::sim::kafka::lag::Lag;
use crate::sim::kafka::log::Log;
use crate::sim::{Offset, World};
use crate::tools::Request;
use fastrand::Rng;
use std::collections::BTreeSet;

const CONFIGURATIONS: [&str; 7] = [
    "",
    "",
    "group.id=g\nauto.offset.reset=earliest\nisolation.level=read_committed\n",
    "group.id=g\ngroup.protocol=consumer\nisolation.level=read_committed\nmax.poll.records=7\n",
    "group.id=g\npartition.assignment.strategy=org.apache.kafka.clients.consumer.CooperativeStickyAssignor\n",
    "group.id=g\nenable.auto.offset.store=true\ngroup.instance.id=dock7\n",
    "spring.kafka.consumer.group-id=g\nspring.kafka.consumer.isolation-level=read_committed\n",
];

fn logs(random: &mut Rng, partitions: usize) -> String {
    let mut script =
        format!("topic t partitions={partitions}\nproducer p transactional.id=p\nproducer q transactional.id=q\n");
    let mut open = [false; 2];
    for _ in 0..random.usize(2..14) {
        let (who, partition) = (random.usize(..2), random.usize(..partitions));
        let name = ["p", "q"][who];
        script += &match (random.usize(..4), open[who]) {
            (0, _) => format!("produce t A partition={partition}\n"),
            (1, true) => format!("produce t A partition={partition} by={name}\n"),
            (_, true) => format!("{} {name}\n", if random.usize(..3) == 0 { "abort" } else { "commit" }),
            (_, false) => (partition..partitions)
                .fold(format!("begin {name}\n"), |lines, at| format!("{lines}produce t A partition={at} by={name}\n")),
        };
        open[who] = script.rfind(&format!("begin {name}"))
            > script.rfind(&format!("commit {name}")).max(script.rfind(&format!("abort {name}")));
    }
    script
}

fn generate(random: &mut Rng) -> World {
    let partitions = random.usize(1..4);
    let mut script = logs(random, partitions);
    let usual_lag = random.i64(0..3);
    for (partition, log) in world(&script).topics().first().unwrap().logs.iter().enumerate() {
        let lag = if random.usize(..4) == 0 { random.i64(0..6) } else { usual_lag };
        if partition == 0 || random.usize(..8) > 0 {
            script += &format!("reset g t/{partition}={}\n", (log.end().0 - lag).max(0));
        }
    }
    let members = random.usize(..4);
    script
        .extend((0..members).map(|member| format!("consumer c{member} topic=t group.id=g enable.auto.commit=false\n")));
    script.extend((0..members).cycle().take(2 * members).map(|member| format!("poll c{member}\n")));
    world(&script)
}

fn lines<'a>(kept: impl Iterator<Item = &'a str>) -> String {
    kept.map(|line| format!("{line}\n")).collect()
}

fn cut_table(random: &mut Rng, text: &str) -> String {
    match random.usize(..6) {
        0 => text.lines().map(|line| line.split_whitespace().take(6).collect::<Vec<_>>().join(" ") + "\n").collect(),
        1 => {
            "$ kafka-consumer-groups.sh --describe | head\n".to_string() + &lines(text.lines().take(random.usize(3..6)))
        }
        2 => lines(text.lines().filter(|line| line.starts_with("g ") && random.bool())),
        _ => text.into(),
    }
}

fn cut_dump(random: &mut Rng, text: &str, end: i64) -> String {
    let offset = format!("ffset: {} ", end - 1 - random.i64(0..3));
    match random.usize(..7) {
        0 | 1 => String::new(),
        2 => lines(text.lines().filter(|line| line.starts_with("Dumping") || line.contains(&offset))),
        3 if !offset.contains(&format!(" {} ", end - 1)) => lines(text.lines().filter(|line| !line.contains(&offset))),
        4 => "$ kafka-dump-log.sh --files x | head\n".to_string() + &lines(text.lines().take(2 * random.usize(1..5))),
        _ => text.into(),
    }
}

fn paste(random: &mut Rng, world: &World) -> String {
    let print = |request: Request| request.run(world).0.into_iter().map(|output| output.text).collect::<Vec<_>>();
    let mut paste = cut_table(random, &print(Request::default()).concat());
    paste.extend(random.bool().then(|| print(Request { state: true, ..Request::default() }).concat()));
    for (text, log) in
        print(Request { tool: 1, ..Request::default() }).iter().zip(&world.topics().first().unwrap().logs)
    {
        paste += "$ kafka-dump-log.sh --files x\n";
        paste += &cut_dump(random, text, log.end().0);
    }
    paste
}

/// The logs of the partitions that `text` names.
fn named<'a>(world: &'a World, text: &str) -> Vec<&'a Log> {
    world
        .topics()
        .first()
        .unwrap()
        .logs
        .iter()
        .map(AsRef::as_ref)
        .filter(|log: &&Log| text.contains(&log.at.to_string()))
        .collect()
}

fn lag(world: &World, log: &Log) -> Option<Lag> {
    Some(log.lag(world.groups().first()?.committed(&log.at)?))
}

/// Whether the first sentence of `finding` is true of `world`.
fn is_true(finding: &Finding, world: &World) -> bool {
    let (group, logs) = (world.groups().first(), named(world, &finding.title));
    let lags =
        || world.topics().first().unwrap().logs.iter().filter_map(|log| Some(log.end() - group?.committed(&log.at)?));
    let each = |wanted: &dyn Fn(Lag) -> bool| logs.iter().all(|log| lag(world, log).is_some_and(wanted));
    let members = group.map_or(0, |group| group.members.len());
    match finding.code {
        "caught-up" => lags().all(|lag| lag == 0),
        "lag-one" => lags().all(|lag| lag == 1),
        "behind" if !finding.title.contains("at least") => {
            finding.title.contains(&format!(" {} ", lags().sum::<i64>()))
        }
        "no-members" | "no-owners" => members == 0,
        "idle-members" => finding
            .title
            .ends_with(&format!(" {}.", members.saturating_sub(world.topics().first().unwrap().logs.len()))),
        "no-commit" => logs.iter().all(|log| lag(world, log).is_none()),
        "lag-is-marker" => each(&|lag| lag == Lag { total: 1, markers: 1, ..Lag::default() }),
        "lag-is-no-record" => each(&|lag| lag.records + lag.unseen + lag.open == 0),
        "lag-is-record" => each(&|lag| lag.records == 1),
        "aborted" => logs[0].lag(Offset(0)).aborted > 0,
        // A dump is taken to have no transaction open from before its first line, or among lines that it lacks.
        "open-transaction" | "later-open-transaction" => logs[0].last_stable() < logs[0].end(),
        "plain-log" => logs[0].lag(Offset(0)).aborted + logs[0].lag(Offset(0)).open == 0,
        "behind"
        | "caught-up-in-part"
        | "lag-one-in-part"
        | "no-owners-shown"
        | "owners-unknown"
        | "lag-contents"
        | "dump-misses-lag"
        | "transaction-unknown"
        | "partial-dump"
        | "ends-in-marker" => true,
        other => panic!("{other} is not checked"),
    }
}

#[test]
fn findings_are_true_of_the_world_and_the_scenario_shows_them() {
    let mut met = BTreeSet::new();
    for seed in 0..300 {
        let mut random = Rng::with_seed(seed);
        let real = generate(&mut random);
        let (tools, configuration) = (paste(&mut random, &real), CONFIGURATIONS[random.usize(..CONFIGURATIONS.len())]);
        let (paste, without_configuration) = (format!("{tools}\n$ cat client\n{configuration}"), of(&tools).findings);
        let explanation = of(&paste);
        let script = explanation.script("", &WORDS);
        if explanation.facts.groups.values().all(|history| history.now.rows.is_empty()) {
            continue;
        }
        let (scenario, report) = (world(&script), crate::run(&format!("{script}expect lost g = none")));
        let context = format!("seed {seed}\n{paste}\n{script}");
        assert_eq!(report.steps.iter().find_map(|step| step.error.clone()), None, "{context}");
        let has_commits = explanation.facts.groups["g"].now.rows.values().all(|row| row.committed.is_some());
        assert!(report.passed() || !has_commits, "{context}");
        for finding in &without_configuration {
            assert!(is_true(finding, &real), "{} is not so: {context}", finding.title);
            assert!(is_true(finding, &scenario), "{} is not shown: {context}", finding.title);
            met.insert(finding.code);
        }
        for finding in without_configuration.iter().filter(|finding| finding.code == "lag-is-marker") {
            for log in named(&scenario, &finding.likely) {
                assert_eq!(lag(&scenario, log), Some(Lag { total: 1, markers: 1, ..Lag::default() }), "{context}");
                met.insert("alike");
            }
        }
        assert_commits_and_members(&explanation, &scenario, &context);
    }
    assert!(met.len() >= 22, "{met:?}");
}

fn assert_commits_and_members(explanation: &Explanation, scenario: &World, context: &str) {
    let (pasted, group) = (&explanation.facts.groups["g"].now, scenario.groups().first());
    for ((_, partition), row) in &pasted.rows {
        let log = &scenario.topics().first().unwrap().logs[*partition as usize];
        let committed = group.and_then(|group| group.committed(&log.at)).map(|offset| offset.0);
        assert_eq!((committed, Some(log.end().0)), (row.committed, row.end), "{context}");
    }
    if pasted.rows.values().any(|row| row.member().is_some()) {
        assert_eq!(group.map(|group| group.state()), Some("Stable"), "{context}");
    }
}

#[test]
fn stand_ins_have_the_settings_of_the_configuration() {
    let rows = table("g t 0 2 9 7 a /h a; g t 1 - 9 - b /h b");
    let explanation = of(&format!("{rows}\ngroup.id=g\nauto.offset.reset=earliest\nmax.poll.records=4\n"));
    let answers = ask(&explanation, &["polled g-1", "polled g-2", "committed g t/0", "committed g t/1"]);
    assert_eq!(answers, ["0@2 0@3 0@4 0@5", "1@0 1@1 1@2 1@3", "2", "none"]);
    // Both commit by themselves, as the configuration leaves that on.
    let later = explanation.script("", &WORDS) + "wait 5s\npoll g-1\npoll g-2\n";
    let report = crate::run(&(later + "expect committed g t/0 = 6\nexpect committed g t/1 = 4"));
    assert!(report.passed(), "{report:?}");
}
