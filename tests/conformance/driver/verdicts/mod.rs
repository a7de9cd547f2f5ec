//! Holds the verdicts on a pasted configuration to real applications that meet the fault. See docs/fidelity.md.

mod plays;

use crate::Result;
use crate::brokers::WORK;
use crate::compare::{offsetlab, offsetlab_output};
use crate::configuration::{Program, java};
use plays::{Moment, Play};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fs;
use std::path::Path;

const RECORDING: &str = "tests/conformance/recorded/verdicts.json";

/// Each field has one letter for a record, in order of time.
#[derive(Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    /// What is in the consumer's topic, or what the producer took for sent.
    accepted: String,
    handed: String,
    /// The work that was done, or what reached the topic that the application sends to.
    effects: String,
    dead_letters: String,
    /// What was behind the commit at the crash, or else at the end.
    committed: String,
}

impl Outcome {
    fn breaks(&self, property: &str) -> bool {
        let times = |record| self.effects.matches(record).count();
        match property {
            "nothing-lost" => self.accepted.chars().any(|it| times(it) == 0 && !self.dead_letters.contains(it)),
            _ => self.effects.chars().any(|it| times(it) > 1),
        }
    }
}

#[derive(Deserialize, Serialize)]
struct Case {
    play: Play,
    outcome: Outcome,
}

fn answer<'a>(search: &'a Value, property: &str) -> &'a str {
    let finding = search["properties"].as_array().into_iter().flatten().find(|it| it["property"] == property);
    finding.and_then(|it| it["answer"].as_str()).unwrap_or("missing")
}

/// A quick search. Its exit status tells the answer, so it is no sign of an error.
fn explore(design: &Value, options: &[&str]) -> Result<Value> {
    let arguments = [&["explore", "-", "--json", "--no-mends", "--records=2", "--max-faults=1"], options].concat();
    let script = design["script"].as_str().ok_or("the design has no script")?;
    Ok(serde_json::from_slice(&offsetlab_output(&arguments, script)?.stdout)?)
}

impl Case {
    /// With `is_quick`, a smaller search stands in for that of `offsetlab explain`.
    fn disagreements(&self, is_quick: bool) -> Result<Vec<String>> {
        let Case { play: Play { name, properties, fault, moment, .. }, outcome } = self;
        let arguments = [&["explain", "-", "--json"][..], if is_quick { &["--no-search"] } else { &[] }].concat();
        let explained = offsetlab(&arguments, properties)?;
        let Some([design]) = explained["designs"].as_array().map(Vec::as_slice) else {
            return Err(format!("{name} does not have exactly one design").into());
        };
        let verdict = if is_quick { explore(design, &[])? } else { design["search"].clone() };
        let of_fault = explore(design, &["--faults", fault])?;
        let mut found = Vec::new();
        for property in ["nothing-lost", "no-repeat"] {
            let real = if outcome.breaks(property) { "fails" } else { "holds" };
            // Another fault can break what this one leaves whole.
            if real == "fails" && answer(&verdict, property) != real {
                found.push(format!("{name}: the verdict misses that {property} fails: {outcome:?}"));
            }
            // A crash before the work does not show what one after it repeats.
            let is_untried =
                property == "no-repeat" && real == "holds" && !matches!(moment, None | Some(Moment::AfterWork));
            let searched = answer(&of_fault, property);
            if searched != real && !is_untried {
                found.push(format!("{name}: with {fault}, {property} {searched}, but it really {real}: {outcome:?}"));
            }
        }
        Ok(found)
    }
}

fn recorded() -> Result<Vec<Case>> {
    Ok(serde_json::from_str(&fs::read_to_string(RECORDING)?)?)
}

/// With `records`, also replaces the recording.
pub fn run(records: bool) -> Result<()> {
    let scratch = Path::new(WORK).join(format!("data-verdicts-{}", std::process::id()));
    fs::create_dir_all(&scratch)?;
    let outcome = compare(records, &scratch);
    fs::remove_dir_all(scratch)?;
    outcome
}

fn compare(records: bool, scratch: &Path) -> Result<()> {
    let mut harness = Program::start(java(scratch, "Plays")?, "verdicts")?;
    let earlier = if records { Vec::new() } else { recorded()? };
    let (mut cases, mut failures) = (Vec::new(), Vec::new());
    for play in plays::all() {
        let case = Case { outcome: harness.ask(&play)?, play };
        println!("{}: {:?}", case.play.name, case.outcome);
        failures.extend(case.disagreements(false)?);
        if earlier.iter().any(|old| old.play == case.play && old.outcome != case.outcome) {
            failures.push(format!("{}: {RECORDING} has another outcome", case.play.name));
        }
        cases.push(case);
    }
    if records {
        fs::write(RECORDING, serde_json::to_string_pretty(&cases)? + "\n")?;
    }
    println!("Verdicts: {} were played, with {} disagreements.", cases.len(), failures.len());
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n").into()) }
}

#[test]
fn verdicts_agree_with_what_real_applications_did() {
    let cases = recorded().unwrap();
    assert!(cases.iter().map(|case| &case.play).eq(&plays::all()), "Use `make conformance-verdicts RECORD=1`");
    let failures: Vec<_> = cases.iter().flat_map(|case| case.disagreements(true).unwrap()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn another_outcome_is_a_disagreement() {
    for (name, effects) in [("acks-0-refused", "AB"), ("acks-all-refused", ""), ("acks-all-refused", "AA")] {
        let mut case = recorded().unwrap().into_iter().find(|case| case.play.name == name).unwrap();
        case.outcome.effects = effects.into();
        assert!(!case.disagreements(true).unwrap().is_empty(), "{name} with {effects}");
    }
}
