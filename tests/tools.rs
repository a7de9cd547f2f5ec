//! `offsetlab tools`, as a shell or a program sees it.
#![cfg(not(target_arch = "wasm32"))]

use serde_json::Value;
use std::process::Command;

fn tools(arguments: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_offsetlab"));
    let output = command.args(["tools", "scenes/offsets-log.lab"]).args(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn prints_the_chosen_tool_at_the_chosen_step() {
    let (code, text) = tools(&["--step", "7", "--tool", "consumer-groups"]);
    assert_eq!((code, text.matches("$ ").count()), (0, 1), "{text}");
    assert!(
        text.starts_with("$ kafka-consumer-groups.sh --bootstrap-server localhost:9092 --describe --group notify\n")
    );
    assert!(text.contains("0          2               6               4 "), "{text}");
    assert_eq!(tools(&["--tool", "grep"]).0, 2);
}

#[test]
fn json_names_the_tool_of_each_run() {
    let runs: Vec<Value> = serde_json::from_str(&tools(&["--json", "--members", "--state"]).1).unwrap();
    let mut names: Vec<_> = runs.iter().map(|run| run["tool"].as_str().unwrap()).collect();
    names.truncate(5);
    assert_eq!(names, ["consumer-groups", "consumer-groups", "dump-log", "console-consumer", "kafbat-ui"]);
    assert!(runs[1]["line"].as_str().unwrap().ends_with("--group notify --state"));
}
