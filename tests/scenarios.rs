//! Every scenario passes as it is written, natively and in a browser.

use include_dir::{Dir, include_dir};

#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;
#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

static SCENARIOS: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/scenarios");

fn scripts() -> impl Iterator<Item = (String, &'static str)> {
    SCENARIOS.files().map(|file| (file.path().display().to_string(), file.contents_utf8().unwrap()))
}

#[test]
fn every_scenario_passes() {
    assert!(scripts().count() >= 26);
    for (name, script) in scripts() {
        let report = offset_lab::run(script);
        assert_eq!(report.refusal, None, "{name}");
        assert!(report.steps.iter().any(|step| step.passed.is_some()), "{name} expects nothing");
        for step in report.steps {
            assert_ne!(step.passed, Some(false), "{name}:{}: {}", step.line, step.sentence);
        }
    }
}

#[test]
fn every_scenario_fails_with_a_wrong_answer() {
    for (name, script) in scripts() {
        let report = offset_lab::run(&script.replacen(" = ", " = wrong ", 1));
        assert_eq!(report.steps.iter().filter(|step| step.passed == Some(false)).count(), 1, "{name}");
    }
}
