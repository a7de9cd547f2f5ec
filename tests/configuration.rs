//! The reader of configuration against what the real software has answered. See docs/configuration.md.

#![cfg(not(target_arch = "wasm32"))]

#[path = "conformance/driver/configuration/case.rs"]
mod case;

use std::path::Path;

#[test]
fn every_recorded_configuration_is_read_as_the_real_software_read_it() {
    let (offsetlab, folder) =
        (env!("CARGO_BIN_EXE_offsetlab"), Path::new(env!("CARGO_TARGET_TMPDIR")).join("configuration"));
    let cases = case::recorded().unwrap();
    let wrong: Vec<_> = cases.iter().filter_map(|case| case.disagreement(offsetlab.as_ref(), &folder)).collect();
    assert!(wrong.is_empty(), "{}\n{} of {} differ", wrong.join("\n"), wrong.len(), cases.len());
    assert!(cases.len() >= 200);
}
