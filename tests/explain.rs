//! `offsetlab explain`, as a shell or a program sees it.
#![cfg(not(target_arch = "wasm32"))]

use serde_json::Value;
use std::process::{Command, Output};

fn explain(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_offsetlab")).arg("explain").args(arguments).output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap()
}

fn scratch(name: &str) -> String {
    format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"))
}

#[test]
fn every_paste_gives_its_expected_values() {
    let mut compared = 0;
    for path in std::fs::read_dir("tests/pastes").unwrap().map(|entry| entry.unwrap().path()) {
        let Ok(expected) = std::fs::read(path.with_extension("expect.json")) else { continue };
        let output = explain(&[path.to_str().unwrap(), "--json", "--no-search"]);
        assert!(output.status.success(), "{}", text(&output.stderr));
        let (expected, found): (Value, Value) =
            (serde_json::from_slice(&expected).unwrap(), serde_json::from_slice(&output.stdout).unwrap());
        for (field, value) in
            expected.as_object().unwrap().iter().filter(|(field, _)| !["oddities", "assumes"].contains(&field.as_str()))
        {
            assert_eq!(&found[field], value, "{field} of {}", path.display());
        }
        assert!(offset_lab::run(found["script"].as_str().unwrap()).passed());
        compared += 1;
    }
    assert_eq!(compared, 6);
}

#[test]
fn it_speaks_both_languages_and_prints_a_script() {
    const PASTE: &str = "tests/pastes/01-describe-lag-one.txt";
    assert!(
        text(&explain(&[PASTE]).stdout)
            .contains("parcel-purger has lag 1 on every partition of parcel.purge.\n  Certain: ")
    );
    assert!(text(&explain(&[PASTE, "--lang=ko"]).stdout).contains("parcel-purger에 멤버가 없습니다."));
    assert!(text(&explain(&[PASTE, "--script"]).stdout).contains("reset parcel-purger parcel.purge/0=1093 "));
    assert!(text(&explain(&[PASTE, "--script", "--replace-names"]).stdout).contains("reset group1 topic1/0=1093 "));
}

#[test]
fn what_cannot_be_read_is_named_and_exits_with_2() {
    let (bad, huge) = (scratch("bad-row.txt"), scratch("huge.txt"));
    std::fs::write(
        &bad,
        std::fs::read_to_string("tests/pastes/01-describe-lag-one.txt").unwrap().replace("1094", "1095"),
    )
    .unwrap();
    std::fs::File::create(&huge).unwrap().set_len(32_000_001).unwrap();
    for (file, message) in [
        (&*bad, "bad-row.txt, line 8: LAG is not the end less the committed offset: 1095 − 1093 ≠ 1."),
        (&*huge, "more than 32 MB"),
        ("LICENSE-MIT", "Nothing here looks like"),
        ("no-such-file", "cannot read no-such-file"),
    ] {
        let output = explain(&[file]);
        assert!(output.status.code() == Some(2) && text(&output.stderr).contains(message), "{}", text(&output.stderr));
    }
}
