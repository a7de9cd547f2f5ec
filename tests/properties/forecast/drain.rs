//! The services' future, by the commands that a person would give, and long runs.

use super::ask;
use super::claims::Verb;
use super::designs::Design;
use crate::properties::play;
use crate::sim::World;

/// Longer than all of a design's delays in a row.
const LONG_RUN: &str = "run 25m";
const MOST_RUNS: usize = 6;

pub struct Drained {
    pub world: World,
    /// It came to rest, with a running service in every team that has work.
    pub is_finished: bool,
}

fn is_running(world: &World, service: &str) -> bool {
    !play(&mut world.clone(), &format!("restart {service}"))
}

/// How often `verb` has come true of `value` in the books of `service`.
pub fn times(world: &World, service: &str, verb: Verb, value: &str) -> usize {
    let count = |query: &str| {
        let answer = ask(world, &format!("{query} {service}"));
        answer.iter().filter(|word| word.split(':').next() == Some(value)).count()
    };
    match verb {
        Verb::Repeats => count("applied").saturating_sub(1),
        Verb::Loses | Verb::LeavesOut => count("missing"),
        Verb::NeverPublishes => count("unpublished"),
        Verb::HasPhantom => count("phantoms"),
        Verb::Stops => count("stopped") * count("applied").min(1),
        Verb::Resends => 0,
    }
}

/// Says whether a whole run went by in which nothing changed or failed.
fn run_to_rest(world: &mut World, services: &[&str]) -> bool {
    let books = |world: &World| {
        let of = |service| ["applied", "stopped", "missing"].map(|query| ask(world, &format!("{query} {service}")));
        services.iter().map(of).collect::<Vec<_>>()
    };
    for _ in 0..MOST_RUNS {
        let earlier = books(world);
        // A run is refused if a loop spins without end.
        if !play(world, LONG_RUN) {
            break;
        }
        if books(world) == earlier && ask(world, "error").is_empty() {
            return true;
        }
    }
    false
}

pub fn drain(before: &World, design: &Design, victims: &[&str], commits: bool) -> Drained {
    let (mut world, services) = (before.clone(), design.teams.concat());
    let each = |verb: &str, names: &[&str]| Vec::from_iter(names.iter().map(|name| format!("{verb} {name}")));
    let brokers = ["start-broker 1", "start-queue-manager", "alter-queue Q get=enabled"].map(String::from).into();
    let commit = Vec::from_iter(commits.then(|| "commit p".into()));
    for line in [each("resume", &services), each("crash", victims), brokers, each("restart", victims), commit].concat()
    {
        play(&mut world, &line);
    }
    let mut is_at_rest = run_to_rest(&mut world, &services);
    let is_down = |world: &World, service: &&str| {
        let team = design.teams.iter().find(|team| team.contains(service)).unwrap();
        let is_idle_relay = *team == ["b", "c"] && ask(world, "outbox db PENDING").is_empty();
        !is_idle_relay && !team.iter().any(|mate| is_running(world, mate))
    };
    let mut untried = services.clone();
    while let Some(place) = untried.iter().position(|service| is_down(&world, service)) {
        play(&mut world, &format!("restart {}", untried.remove(place)));
        is_at_rest &= run_to_rest(&mut world, &services);
    }
    Drained { is_finished: is_at_rest && !services.iter().any(|service| is_down(&world, service)), world }
}
