//! `offsetlab run`, as a shell or a program sees it.
#![cfg(not(target_arch = "wasm32"))]

use serde_json::{Value, json};
use std::io::Write;
use std::process::{Command, Stdio};

fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_offsetlab"));
    let command =
        command.arg("run").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn prints_a_trace_and_goes_on_after_a_real_error() {
    let (code, trace, errors) = run(&["-"], "queue Q\nconnection app\nget app Q\nexpect error = 2033\nshow depth Q");
    assert_eq!((code, errors.as_str()), (0, ""));
    assert!(
        trace.contains("   3  get app Q\n        The call fails with 2033 (app).\n        MQRC_NO_MSG_AVAILABLE"),
        "{trace}"
    );
    assert!(trace.ends_with("   4  expect error = 2033  ok\n   5  show depth Q\n        depth Q = 0\n"), "{trace}");
}

#[test]
fn a_failed_expectation_exits_with_1_and_the_rest_still_runs() {
    let (code, answers, errors) = run(&["--quiet", "-"], "topic t\nexpect end t/0 = 1\nshow end t/0");
    assert_eq!((code, answers.as_str()), (1, "0\n"));
    assert!(errors.contains("Expected end t/0 = 1, but it is 0") && errors.contains("<stdin>:2:1"), "{errors}");
}

#[test]
fn a_bad_script_exits_with_2_and_points_at_the_word() {
    let (code, _, errors) = run(&["-"], "topic 주문\r\nproduce 주뭄 A\r\n");
    assert_eq!(code, 2);
    assert!(errors.contains("<stdin>:2:9") && errors.contains("Did you mean 주문?"), "{errors}");
}

#[test]
fn an_ignored_setting_gets_a_warning() {
    let (code, _, errors) = run(&["-"], "topic t compression.type=lz4");
    assert!(code == 0 && errors.starts_with("warning: compression.type is a real setting"), "{errors}");
}

#[test]
fn the_worst_of_several_files_counts() {
    let (code, trace, errors) = run(&["missing.lab", "scenes/commit.lab"], "");
    assert!(code == 2 && errors.contains("cannot read missing.lab") && trace.starts_with("== scenes/commit.lab\n"));
}

#[test]
fn reads_utf_16_and_says_where_other_encodings_break() {
    let utf16: Vec<u8> = "\u{feff}topic 주문\r\nshow end 주문/0".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(run(&["-q", "-"], utf16), (0, "0\n".into(), String::new()));
    let (code, _, errors) = run(&["-"], b"topic t\nproduce t caf\xe9");
    assert!(code == 2 && errors.contains("<stdin>:2:14: this is not UTF-8"), "{errors}");
    assert_eq!(run(&["-q", "-"], b"topic t # caf\xe9\nshow end t/0"), (0, "0\n".into(), String::new()));
}

#[test]
fn json_has_every_step_and_the_refusal() {
    let (code, output, _) = run(&["--json", "-"], "topic t # note\nexpect end t/0 = 0\nclean T");
    let report: Value = serde_json::from_str(&output).unwrap();
    assert_eq!((code, &report["file"], &report["passed"]), (2, &json!("-"), &json!(false)));
    assert_eq!(report["steps"][0]["command"], "topic t");
    let check = &report["steps"][1];
    assert_eq!(
        [&check["line"], &check["answer"], &check["expected"], &check["passed"]],
        [&json!(2), &json!("0"), &json!("0"), &json!(true)]
    );
    let refusal = &report["refusal"];
    assert_eq!(
        [&refusal["line"], &refusal["column"], &refusal["length"], &refusal["suggestion"]],
        [&json!(3), &json!(7), &json!(1), &json!("t")]
    );
}
