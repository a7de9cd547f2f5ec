//! What the model's tools print reads back to the world that they printed.

use super::*;
use crate::sim::kafka::log::{Body, Standing};
use crate::sim::{Verdict, World};
use crate::timeline::Timeline;
use crate::tools::Request;

pub fn world(script: &str) -> World {
    let timeline = Timeline::new(script).unwrap_or_else(|mistake| panic!("{mistake:?} in {script}"));
    timeline.world_after(timeline.len())
}

/// The scenarios whose names Kafka would accept, and whose logs are all there and replicated.
fn worlds() -> impl Iterator<Item = (String, World)> {
    let folders =
        ["scenes", "tests/scenarios", "tests/conformance/recorded/cases", "tests/conformance/recorded/groups"];
    let paths =
        folders.into_iter().flat_map(|folder| std::fs::read_dir(folder).unwrap()).map(|entry| entry.unwrap().path());
    let all = paths.map(|path| (path.display().to_string(), std::fs::read_to_string(path).unwrap()));
    let all = all
        .filter(|(_, script)| !script.contains("\nfill ") && !script.contains("\nrun "))
        .map(|(name, script)| (name, world(&script)));
    all.filter(|(_, world)| {
        !world.kafka().cluster().is_mentioned()
            && world.topics().iter().all(|topic| !topic.name.contains([' ', '/', '"']))
    })
}

fn printed(world: &World, requests: &[Request]) -> String {
    let outputs = requests.iter().flat_map(|request| request.run(world).0);
    outputs.map(|output| format!("$ {}\n{}", output.command_line(), output.text)).collect()
}

fn commits(world: &World) -> Vec<String> {
    let of_group = |group: &crate::sim::kafka::groups::Group| {
        let commit =
            |at| format!("{} {at} {:?} {:?}", group.name, group.committed(at), world.log(at).map(|log| log.end()));
        group.committed_partitions().map(commit).collect::<Vec<_>>()
    };
    let mut commits: Vec<_> = world.groups().iter().flat_map(of_group).collect();
    commits.sort();
    commits
}

#[test]
fn tables_read_back_to_the_same_commits_ends_and_states() {
    let (plain, mut compared) = (Request::default(), 0);
    let tables = [Request { members: true, verbose: true, ..plain }, Request { state: true, ..plain }];
    for (name, before) in worlds().filter(|(_, world)| !commits(world).is_empty()) {
        for requests in
            [&[plain, tables[0], tables[1]][..], &[Request { verbose: true, ..plain }], &[Request { tool: 3, ..plain }]]
        {
            let text = printed(&before, requests);
            let explanation = of(&text);
            assert_eq!(explanation.notes.problems, [], "{name}: {text}");
            assert_eq!(commits(&world(&explanation.script("", &WORDS))), commits(&before), "{name}: {text}");
            for group in before.groups().iter().filter(|group| requests.len() > 1 && group.is_on_broker()) {
                let read = &explanation.facts.groups[&*group.name].now;
                let state = match group.state() {
                    state @ ("Stable" | "Empty") => state,
                    _ => "Rebalancing",
                };
                assert_eq!(
                    (read.members.len(), format!("{:?}", read.state.unwrap())),
                    (group.members.len(), state.into()),
                    "{name}: {text}"
                );
            }
            compared += 1;
        }
    }
    assert!(compared > 150, "{compared}");
}

#[test]
fn dumps_read_back_to_the_same_logs() {
    let mut compared = 0;
    for (name, before) in worlds() {
        let explanation = of(&printed(&before, &[Request { tool: 1, ..Request::default() }]));
        assert_eq!(explanation.notes.problems, [], "{name}");
        let after = world(&explanation.script("", &WORDS));
        for part in explanation.parts() {
            let topic = before.topic(&part["topic"].as_str().unwrap().into()).unwrap();
            let log = &topic.logs[part["partition"].as_u64().unwrap() as usize];
            let stored = || log.segments().iter().flat_map(|segment| segment.batches.iter());
            let offsets = |wanted: &dyn Fn(&Body, Standing) -> bool| {
                json!(
                    stored()
                        .filter(|batch| wanted(&batch.body, log.standing(batch)))
                        .map(|batch| batch.offset)
                        .collect::<Vec<_>>()
                )
            };
            assert_eq!(part["data_offsets"], offsets(&|body, _| matches!(body, Body::Data(_))), "{name}");
            assert_eq!(part["commit_markers"], offsets(&|body, _| *body == Body::Marker(Verdict::Commit)), "{name}");
            assert_eq!(part["abort_markers"], offsets(&|body, _| *body == Body::Marker(Verdict::Abort)), "{name}");
            assert_eq!(
                part["aborted_offsets"],
                offsets(&|body, standing| matches!(body, Body::Data(_)) && standing == Standing::Ended(Verdict::Abort)),
                "{name}"
            );
            let again = after.log(&log.at).unwrap();
            assert_eq!(again.end(), log.end(), "{name}");
            // A dump does not show the log's start, which may have passed an open transaction.
            if log.start().0 == 0 {
                assert_eq!(
                    (again.last_stable(), &part["last_stable_offset"]),
                    (log.last_stable(), &json!(log.last_stable())),
                    "{name}"
                );
            }
            if log.start().0 == 0 && log.end().0 < 40 && !topic.compacts() && log.lag(log.start()).gaps == 0 {
                assert_eq!(again.lag(log.start()), log.lag(log.start()), "{name}");
            }
            compared += 1;
        }
    }
    assert!(compared > 200, "{compared}");
}
