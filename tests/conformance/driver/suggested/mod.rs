//! The commands that Explain my lag suggests are run as they stand. With their output, it must give the answer.

mod shell;

use crate::Result;
use crate::compare::offsetlab;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use shell::Shell;

const RECORDING: &str = "tests/conformance/recorded/suggested-commands.json";

/// Someone pastes the output of `first`, gets the finding `asks`, and runs what it suggests.
struct Case {
    first: String,
    /// What happens between the two.
    meanwhile: Option<&'static str>,
    asks: &'static str,
    /// For each command of that finding, the finding that its output must give, and words that stand in it.
    answers: &'static [(&'static str, &'static str)],
}

#[derive(Deserialize, Serialize)]
struct Run {
    command: String,
    output: String,
}

/// The names are those of `Incidents.java`.
fn cases() -> Vec<Case> {
    let table = |group, rest| {
        format!("kafka-consumer-groups.sh --bootstrap-server \"$BROKER\" --describe --group {group}{rest}")
    };
    let dump =
        |topic, rest| format!("kafka-dump-log.sh --files \"$DATA_DIR\"/{topic}-0/00000000000000000000.log{rest}");
    let case = |first, asks, answers| Case { first, meanwhile: None, asks, answers };
    const MARKER: &[(&str, &str)] = &[("lag-is-marker", "Offset 1 of"), ("lag-not-handed", "offset 1 of")];
    const FIRST_BATCH: &str = " --deep-iteration | grep -E '^Dumping|(lastOffset|\\| offset): 0 '";
    const SIX_COLUMNS: &str = " 2>/dev/null | awk '{ print $1, $2, $3, $4, $5, $6 }'";
    let produce = "echo secret | kafka-console-producer.sh --bootstrap-server \"$BROKER\" --topic busy";
    vec![
        case(table("marker", ""), "lag-one", MARKER),
        Case { meanwhile: Some(produce), ..case(table("busy", ""), "lag-one", MARKER) },
        case(table("record", ""), "lag-one", &[("lag-is-record", "Offset 2 of"), ("lag-is-record", "Offset 2 of")]),
        case(table("record", " 2>/dev/null"), "no-owners", &[("no-members", "record")]),
        case(table("record", SIX_COLUMNS), "owners-unknown", &[("no-members", "record")]),
        case(table("halves", " 2>/dev/null | grep -v ' 1  '"), "caught-up-in-part", &[("behind", "is 3 offsets")]),
        case(table("halves", " 2>/dev/null | grep -v ' 1  '"), "no-owners-shown", &[("no-members", "halves")]),
        case(table("rebalancing", ""), "rebalancing", &[("rebalancing", "rebalancing")]),
        case(table("leaderless", ""), "no-end", &[("no-leader", "leaderless/0")]),
        case(dump("aborted", ""), "no-records", &[("aborted", "offset 0")]),
        case(dump("plain", FIRST_BATCH), "partial-dump", &[("plain-log", "end at 3")]),
        case(dump("open", " --deep-iteration"), "open-transaction", &[("open-transaction", "The leader says")]),
        case(
            dump("open", FIRST_BATCH),
            "transaction-unknown",
            &[("open-transaction", "at 0."), ("open-transaction", "The leader says")],
        ),
        case(
            dump("committed", FIRST_BATCH),
            "transaction-unknown",
            &[("ends-in-marker", "committed/0"), ("transaction-ended", "offset 0")],
        ),
    ]
}

fn finding(paste: &str, code: &str) -> Result<Option<Value>> {
    let explained = offsetlab(&["explain", "-", "--json"], paste).map_err(|_| format!("not explained:\n{paste}"))?;
    Ok(explained["findings"].as_array().into_iter().flatten().find(|finding| finding["code"] == code).cloned())
}

/// Gives the number of suggested commands.
fn follow(case: &Case, run: &mut dyn FnMut(&str) -> Result<String>) -> Result<usize> {
    let paste = format!("$ {}\n{}", case.first, run(&case.first)?);
    let asking = finding(&paste, case.asks)?.ok_or(format!("no {} for:\n{paste}", case.asks))?;
    let commands: Vec<String> = serde_json::from_value(asking["commands"].clone())?;
    if commands.len() != case.answers.len() {
        return Err(format!("{} suggests other commands than are checked: {commands:?}", case.asks).into());
    }
    case.meanwhile.map(&mut *run).transpose()?;
    for (command, (code, words)) in commands.iter().zip(case.answers) {
        let output = run(command)?;
        let paste = format!("{paste}$ {command}\n{output}");
        let answer = finding(&paste, code)?.map(|answer| format!("{} {}", answer["title"], answer["certain"]));
        let asks_again = *code != case.asks && finding(&paste, case.asks)?.is_some();
        if asks_again || !answer.is_some_and(|answer| answer.contains(words)) {
            return Err(format!("{} is not answered with {code} by:\n{paste}", case.asks).into());
        }
        if output.contains("secret") {
            return Err(format!("`{command}` prints a payload").into());
        }
    }
    Ok(commands.len())
}

pub fn run(records: bool) -> Result<()> {
    let (shell, mut runs, mut count) = (Shell::start()?, Vec::new(), 0);
    for case in cases() {
        count += follow(&case, &mut |command| {
            let output = shell.run(command)?;
            runs.push(Run { command: command.into(), output: output.clone() });
            Ok(output)
        })?;
    }
    println!("Suggested commands: {count} were run, and each gave its answer.");
    if records {
        std::fs::write(RECORDING, serde_json::to_string_pretty(&runs)? + "\n")?;
    }
    Ok(())
}

#[test]
fn the_recorded_output_of_each_suggested_command_gives_its_answer() {
    let runs: Vec<Run> = serde_json::from_str(&std::fs::read_to_string(RECORDING).unwrap()).unwrap();
    let mut runs = runs.into_iter();
    let mut replay = |command: &str| match runs.next() {
        Some(run) if run.command == command => Ok(run.output),
        _ => Err(format!("`{command}` has not been run. Use `make conformance-commands RECORD=1`").into()),
    };
    for case in cases() {
        follow(&case, &mut replay).unwrap_or_else(|error| panic!("{error}"));
    }
}
