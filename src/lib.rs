//! Offset Lab shows what "commit" really does in Kafka and in a classic queue.
//!
//! Everything is a script, so the whole API is [`run`]:
//!
//! ```
//! let report = offset_lab::run("topic orders\nproduce orders A B\nshow end orders/0");
//! assert_eq!(report.steps[2].answer.as_deref(), Some("2"));
//! assert!(report.passed());
//! ```

// Test code that needs private items, and so is compiled into the crate.
#[cfg(all(test, feature = "_bench", not(target_arch = "wasm32")))]
#[path = "../benches/native/mod.rs"]
mod bench;
#[cfg(any(fuzzing, all(test, not(target_arch = "wasm32"))))]
#[path = "../fuzz/targets/mod.rs"]
mod fuzz;
#[cfg(all(test, not(target_arch = "wasm32")))]
#[path = "../tests/properties/mod.rs"]
mod properties;
#[cfg(fuzzing)]
#[path = "../tests/properties"]
mod properties {
    pub mod invariants;
}

#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub mod cli;
mod export;
mod lesson;
mod limits;
mod link;
mod report;
mod sim;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub mod ui;
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub mod worker;

// The command line has no use for much that is in these, such as forms and undo. Their dead code is found by the
// wasm32 build, which has the page and the worker.
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod direction;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod explain;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod explore;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod scene;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod script;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod text;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod timeline;
#[cfg_attr(not(target_arch = "wasm32"), allow(dead_code, unused_imports))]
mod tools;

pub use report::{Refusal, Report, Step, run};

/// A search copies a world for each state. This allocates faster than the default, and is smaller.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
