//! The entry points of libFuzzer. One program holds every target, and `FUZZ_TARGET` chooses.

use super::{TARGETS, Target, mutate};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use std::sync::LazyLock;

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    let Some(target) = TARGETS.iter().find(|target| target.name == name) else {
        let names: Vec<_> = TARGETS.iter().map(|target| target.name).collect();
        eprintln!("There is no target called \"{name}\". Choose from: {}", names.join(", "));
        std::process::exit(2);
    };
    if std::env::var_os("FUZZ_LIST_SEEDS").is_some() {
        println!("{}", target.seeds);
        std::process::exit(0);
    }
    target
});

fuzz_target!(init: LazyLock::force(&TARGET), |bytes: &[u8]| (TARGET.check)(bytes));

fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    // Changed bytes seldom parse, so the world mostly gets whole commands.
    let by_lines = TARGET.name == "world" && seed % 8 > 0;
    let changed = by_lines.then(|| mutate::script(&String::from_utf8_lossy(&bytes[..size]), seed.into()));
    match changed.filter(|script| script.len() <= most) {
        Some(script) => {
            bytes[..script.len()].copy_from_slice(script.as_bytes());
            script.len()
        }
        None => fuzzer_mutate(bytes, size, most),
    }
});
