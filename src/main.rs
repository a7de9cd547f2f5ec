// Under `make fuzz`, libFuzzer brings the `main`.
#![cfg_attr(fuzzing, no_main, allow(dead_code))]

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    offset_lab::cli::main()
}

/// Cargo builds every binary for the tests that run in a browser.
#[cfg(target_arch = "wasm32")]
fn main() {}
