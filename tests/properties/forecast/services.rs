//! Every service's place, against the drain.

use super::claims::{Claim, Verb, claims, is_unfinished, values_in};
use super::designs::{DESIGNS, Design, GROUP, TURNS};
use super::drain::{Drained, drain, times};
use super::{VALUES, ask, repeated_and_lost, shown, with_values};
use crate::properties::scripts::{line, lines};
use crate::properties::{config, play, played};
use crate::scene::Place;
use crate::sim::forecast::{forecast, readers_of};
use crate::sim::ledger::Item;
use crate::sim::{Kind, World};
use proptest::prelude::*;
use proptest::test_runner::TestCaseResult;

const HARMS: [Verb; 5] = [Verb::Repeats, Verb::Loses, Verb::NeverPublishes, Verb::HasPhantom, Verb::Stops];

fn script_of(design: &Design) -> impl Strategy<Value = Vec<String>> + use<> {
    let opening: Vec<_> = design.opening.iter().copied().map(line).collect();
    (opening, lines([TURNS, design.turns, design.turns].concat(), 0..18))
        .prop_map(|(opening, turns)| with_values(&[opening, turns].concat()))
}

/// A design's number, and a script of it.
fn script() -> impl Strategy<Value = (usize, Vec<String>)> {
    (0..DESIGNS.len()).prop_flat_map(|number| (Just(number), script_of(DESIGNS[number])))
}

/// The values that a place shows in red as lost, or as never to be published.
fn verdicts(place: &Place, verb: Verb) -> Vec<String> {
    let start = match verb {
        Verb::Loses => "Lost, unless",
        Verb::NeverPublishes => "Committed here, and will never",
        _ => return Vec::new(),
    };
    place.notes.iter().filter(|note| note.text.starts_with(start)).flat_map(|note| values_in(&note.text)).collect()
}

struct Case<'a> {
    design: &'a Design,
    now: &'a World,
    places: &'a [Place],
    /// Whether the open transaction of `p` commits.
    commits: bool,
    undisturbed: Drained,
}

impl Case<'_> {
    fn place(&self, service: &str) -> &Place {
        self.places.iter().find(|place| place.kind == Kind::Service && *place.name == *service).unwrap()
    }

    /// A pipeline has no query for what it has not published, but the next team lacks it.
    fn is_true(&self, world: &World, place: usize, verb: Verb, value: &str) -> bool {
        let service = self.design.teams[place][0];
        let next = self.design.teams.get(place + 1).filter(|_| verb == Verb::NeverPublishes);
        times(world, service, verb, value) > 0 || next.is_some_and(|next| times(world, next[0], Verb::Loses, value) > 0)
    }

    fn check_verdicts(&self, is_only_future: bool) -> TestCaseResult {
        let end = &self.undisturbed.world;
        let dead_letters = self.design.teams.iter().flat_map(|team| ask(end, &format!("given-up {}", team[0])));
        let queued = ["Q", "B", "DLQ", "ActiveMQ.DLQ", "ExpiryQueue"].map(|it| ask(end, &format!("messages {it}")));
        let kept: Vec<_> = dead_letters.chain(queued.concat()).chain(ask(end, "outbox db PENDING")).collect();
        // No query lists a message whose move to the backout queue is not committed.
        let is_moving = ask(end, "depth B").iter().any(|depth| *depth != ask(end, "messages B").len().to_string());
        for (place, team) in self.design.teams.iter().enumerate() {
            for (verb, value) in [Verb::Loses, Verb::NeverPublishes].into_iter().flat_map(|it| VALUES.map(|v| (it, v)))
            {
                let is_said = verdicts(self.place(team[0]), verb).iter().any(|said| said == value);
                prop_assert!(!is_said || self.is_true(end, place, verb, value), "false: {team:?} {verb:?} {value}");
                let is_due = [self.now, end].iter().all(|world| times(world, team[0], verb, value) > 0)
                    && kept.iter().all(|held| held != value)
                    && self.undisturbed.is_finished
                    && is_only_future
                    && !is_moving;
                prop_assert!(is_said || !is_due, "not shown: {team:?} {verb:?} {value}");
            }
        }
        Ok(())
    }

    fn check_forecast(&self, victim: &str, caption: &str) -> TestCaseResult {
        let crashed = drain(self.now, self.design, &[victim], self.commits);
        let claims = claims(caption, self.commits);
        let own = self.design.teams.iter().position(|team| team.contains(&victim)).unwrap();
        for (place, team) in self.design.teams.iter().enumerate() {
            for (verb, value) in HARMS.into_iter().flat_map(|verb| VALUES.map(|value| (verb, value))) {
                let [now, anyway, after] =
                    [self.now, &self.undisturbed.world, &crashed.world].map(|it| times(it, team[0], verb, value));
                let is_it = |claim: &&Claim| {
                    let is_named = claim.words.iter().any(|word| team.contains(&&**word)) || verb == Verb::HasPhantom;
                    is_named
                        && claim.value == value
                        && (claim.verb == verb || (claim.verb, verb) == (Verb::LeavesOut, Verb::Loses))
                };
                let (claim, about) =
                    (claims.iter().find(is_it), format!("{victim}: {caption} {team:?} {verb:?} {value}"));
                match (claim, verb) {
                    (None, _) => {
                        prop_assert!(after <= anyway, "not foretold: {about}");
                        let is_to_come = verb == Verb::Repeats && after > now && place >= own;
                        prop_assert!(!is_to_come, "not foretold, though it comes anyway: {about}");
                    }
                    (Some(_), Verb::HasPhantom) => {
                        prop_assert!(self.is_true(&crashed.world, 0, verb, value), "false: {about}")
                    }
                    (Some(claim), Verb::Repeats | Verb::Stops) => {
                        prop_assert!(after > now, "false: {about}");
                        let is_blamed = !claim.is_anyway && !caption.contains("transaction");
                        prop_assert!(
                            if is_blamed { after > anyway } else { !claim.is_anyway || after <= anyway },
                            "blame: {about}"
                        );
                    }
                    (Some(_), _) => prop_assert!(self.is_true(&crashed.world, place, verb, value), "false: {about}"),
                }
                let is_past = match verb {
                    Verb::Repeats => now > 0,
                    _ => verdicts(self.place(team[0]), verb).iter().any(|said| said == value),
                };
                prop_assert!(!is_past || place < own || !caption.contains("nothing is repeated"), "denial: {about}");
            }
        }
        Ok(())
    }

    /// Whether a recovery fails to come to rest, or leaves a team down.
    fn has_no_end(&self, victim: &str) -> bool {
        !self.undisturbed.is_finished || !drain(self.now, self.design, &[victim], self.commits).is_finished
    }
}

proptest! {
    #![proptest_config(config(80))]

    #[test]
    fn a_service_s_place_says_what_a_crash_and_long_runs_do((number, script) in script()) {
        let (design, (now, places)) = (DESIGNS[number], shown(&script));
        let mut committed = now.clone();
        let is_open = play(&mut committed, "commit p") && ask(&committed, "error").is_empty();
        let case = |commits| {
            Case { design, now: &now, places: &places, commits, undisturbed: drain(&now, design, &[], commits) }
        };
        let cases: Vec<_> = [Some(false), is_open.then_some(true)].into_iter().flatten().map(case).collect();
        cases.iter().try_for_each(|case| case.check_verdicts(!is_open))?;
        for victim in design.teams.concat() {
            let Some(caption) = cases[0].place(victim).caption.as_ref().filter(|note| note.foretells) else { continue };
            if is_unfinished(&caption.text) {
                prop_assert!(cases.iter().any(|case| case.has_no_end(victim)), "gives up: {victim}: {}", caption.text);
            } else {
                cases.iter().try_for_each(|case| case.check_forecast(victim, &caption.text))?;
            }
        }
    }

    /// The lanes and the Ledger count records, and crash all of a group's members at once.
    #[test]
    fn a_group_of_services_repeats_and_loses_the_records_forecast(mut script in script_of(&GROUP)) {
        script.retain(|line| !line.contains("broker") && !line.starts_with("consumer h"));
        let (now, group) = (played(&script), "g".into());
        let victims = readers_of(&now, &group);
        let forecast = forecast(&now, &group, &victims);
        for (commits, branch) in [(false, &forecast.unless_committed), (true, &forecast.if_committed)] {
            let after = drain(&now, &GROUP, &Vec::from_iter(victims.iter().map(|name| &**name)), commits);
            if forecast.unfinished.is_some() {
                continue;
            }
            let repeated = [&forecast.certain.repeated[..], &forecast.repeated_anyway, &branch.repeated].concat();
            let lost = [&forecast.certain.lost[..], &branch.lost].concat();
            for value in VALUES {
                let is_in = |items: &[Item]| items.iter().any(|item| item.value.as_deref() == Some(value));
                prop_assert_eq!([is_in(&repeated), is_in(&lost)], repeated_and_lost(&now, &after.world, value), "{}", value);
            }
        }
    }
}
