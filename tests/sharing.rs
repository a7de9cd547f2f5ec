//! The commands that take a scenario elsewhere, run as a user runs them.
#![cfg(not(target_arch = "wasm32"))]

use std::io::Write;
use std::process::{Command, Stdio};

const CRASH: &str = "tests/links/crash.lab";

/// The exit code, standard output and standard error.
fn offsetlab(arguments: &[&str], input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_offsetlab"));
    command.args(arguments).env_remove("OFFSETLAB_BASE");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn printed(arguments: &[&str]) -> String {
    let (code, output, errors) = offsetlab(arguments, "");
    assert_eq!((code, errors.as_str()), (0, ""));
    output.trim_end().into()
}

fn refusal(arguments: &[&str], input: &str) -> String {
    let (code, output, errors) = offsetlab(arguments, input);
    assert_eq!((code, output.as_str()), (2, ""));
    errors
}

#[test]
fn a_link_runs_as_its_file_does() {
    let (url, trace) = (printed(&["link", CRASH]), printed(&["run", CRASH]));
    assert!(url.starts_with("http://127.0.0.1:8080/#v1.en."), "{url}");
    assert_eq!(printed(&["run", &url]), trace);
    assert_eq!(offsetlab(&["run", "-"], &(url + "\r\n")).1.trim_end(), trace);
}

#[test]
fn a_link_moves_to_another_site_with_its_step() {
    let url = printed(&["link", CRASH, "--step", "3"]);
    let moved = printed(&["link", &url, "--base", "https://example.org/lab/", "--json"]);
    let expected = url.replace("http://127.0.0.1:8080/", "https://example.org/lab/");
    assert_eq!(moved, format!(r#"{{"url":"{expected}","step":3,"lang":"en"}}"#));
}

#[test]
fn bad_input_makes_no_link() {
    assert!(refusal(&["link", "-"], "topic t\nprodcue t A").contains("<stdin>:2:1"));
    assert!(refusal(&["link", "-", "--step", "2"], "topic t").contains("the last step of <stdin> is 1"));
    assert!(refusal(&["link", CRASH, "--base", "example.org"], "").contains("must begin with https://"));
    assert!(refusal(&["link", CRASH, "--lang", "xx"], "").contains("possible values: en"));
}

#[test]
fn a_bad_link_says_what_is_wrong_with_it() {
    let url = printed(&["link", CRASH]);
    assert!(refusal(&["run", &url[..url.len() - 20]], "").contains("cut off"));
    assert!(refusal(&["run", &url.replace(".en.", ".ne.")], "").contains("damaged"));
    assert!(refusal(&["run", &url.replace("#v1", "#v2")], "").contains("newer"));
    assert!(refusal(&["run", "https://example.org/crash.lab"], "").contains("holds no script"));
}

#[test]
fn commands_are_printed_with_their_lines() {
    let (code, output, _) = offsetlab(&["commands", "-"], "topic t retention.ms=1m\nshow end t/0\nseek c t/0 end\n");
    let topic = r#"{"verb":"topic","name":"t","partitions":1,"settings":{"retention.ms":"60000"}}"#;
    let seek = r#"{"verb":"seek","consumer":"c","at":{"topic":"t","partition":0},"to":{"edge":"latest"}}"#;
    let expected = format!(r#"{{"commands":[{{"line":1,"command":{topic}}},{{"line":3,"command":{seek}}}]}}"#);
    assert_eq!((code, output.trim_end()), (0, expected.as_str()));
    assert!(refusal(&["commands", "-"], "topic t\npol c\n").contains("<stdin>:2:1"));
}

#[test]
fn a_picture_shows_the_chosen_step() {
    let svg = printed(&["render", CRASH, "--step", "3", "--theme", "dark", "--width", "400"]);
    assert!(svg.starts_with(r#"<svg xmlns="http://www.w3.org/2000/svg" width="400""#));
    assert!(svg.contains(">produce orders A B C<") && !svg.contains("prefers-color-scheme"));
    assert_ne!(svg, printed(&["render", CRASH, "--step", "3", "--theme", "light", "--width", "400"]));
    assert!(refusal(&["render", CRASH, "--output", "step.jpg"], "").contains("must end in .svg, .png or .gif"));
    assert!(refusal(&["render", CRASH, "--output", "no/such/folder.svg"], "").contains("cannot write"));
}

#[test]
fn an_image_has_the_format_of_its_ending_and_comes_with_alt_text() {
    for (name, signature) in [("a.svg", &b"<svg"[..]), ("a.PNG", b"\x89PNG"), ("a.gif", b"GIF89a")] {
        let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
        let alt_text = printed(&["render", CRASH, "--step=3", "--width=320", "--output", &path]);
        assert!(alt_text.contains("The picture shows topic orders"), "{alt_text}");
        assert!(std::fs::read(path).unwrap().starts_with(signature), "{name}");
    }
    assert!(refusal(&["render", CRASH, "--animate", "--output", "a.png"], "").contains("cannot be animated"));
}

#[test]
fn a_figure_is_refused_at_a_direction_that_names_nothing() {
    for command in ["bake", "render"] {
        let errors = refusal(&[command, "-"], "topic orders\n# figure: hide order\n");
        assert!(errors.contains(":2:16") && errors.contains("Did you mean orders"), "{errors}");
    }
}

#[test]
fn baking_never_overwrites_the_script() {
    let script = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("own.lab");
    std::fs::write(&script, "topic orders\n").unwrap();
    let path = script.to_str().unwrap();
    assert!(refusal(&["bake", path, "--output", path], "").contains("the script itself"));
    assert_eq!(std::fs::read_to_string(&script).unwrap(), "topic orders\n");
}

#[test]
fn the_picture_in_the_readme_is_current() {
    let kept = std::fs::read_to_string("docs/images/commit.svg").unwrap();
    let is_current = kept.replace('\r', "").trim_end()
        == printed(&["render", "scenes/crash.lab", "--animate", "--step=11", "--width=720"]);
    assert!(is_current, "docs/images/commit.svg is out of date: run `make pictures`");
}
