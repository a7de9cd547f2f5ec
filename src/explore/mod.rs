//! Can this design lose, repeat or reorder? An exhaustive search over the world's own commands.
//!
//! `scene` turns a script into designs, and `route` cuts each into independent parts. `model`, `moves`, `arrivals` and
//! `faults` say what can happen, `reach`, `reduce` and `covered` what need not be tried, and `search` tries the rest.
//! `judge` reads the ledger, `replay` writes a failure as a script, and `mend` proposes changes, which are searched in
//! turn. `left_out` names what was not tried. `explorer` leads through it all.

mod arrivals;
mod bounds;
mod covered;
mod design;
mod explorer;
mod faults;
mod judge;
mod left_out;
mod mend;
mod model;
mod moves;
pub mod print;
mod problem;
mod reach;
mod reduce;
mod replay;
mod report;
mod route;
mod scene;
mod search;
#[cfg(all(test, not(target_arch = "wasm32")))]
pub mod tests;

pub use bounds::Bounds;
pub use explorer::Explorer;
pub use faults::Fault;
pub use judge::Property;
pub use problem::Problem;
pub use report::{Answer, Failure, Finding, Mend, Outline, Report};

/// The verdicts with their mends. `options` are words such as `max-faults=1`.
#[cfg(not(target_arch = "wasm32"))]
pub fn explore(script: &str, options: &[String], words: &crate::text::Catalogue) -> Result<Report, Problem> {
    let mut progress = |_| {};
    let mut explorer = Explorer::new(script, options, words, &mut progress)?;
    let mut report = explorer.verdicts(Vec::new());
    explorer.mend(&mut report);
    Ok(report)
}
