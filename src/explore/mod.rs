//! Can this design lose, repeat or reorder? An exhaustive search over the world's own commands.
//!
//! `scene` turns a script into designs, with `derive` for those that start afresh, and `route` cuts each into independent
//! parts. `model`, `moves`, `arrivals` and `faults` say what can happen, `reduce` and `covered` what need not be tried,
//! and `search` tries the rest. `judge` reads the ledger, `replay` writes a failure as a script, and `mend` proposes
//! changes, which are searched in turn. `left_out` names what was not tried. `explorer` leads through it all.

mod arrivals;
mod bounds;
mod covered;
mod derive;
mod design;
mod explorer;
mod faults;
mod judge;
mod left_out;
mod mend;
mod model;
mod moves;
pub mod print;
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
pub use report::{Answer, Failure, Finding, Mend, Outline, Report};

use crate::script::Mistake;
use crate::text::Catalogue;
use model::Set;

#[derive(Debug)]
pub enum Problem {
    Script(Mistake),
    /// A word that sets no bound.
    Option(String),
    /// A service to spare that the scene lacks.
    NoSuchService(String),
    /// It has no service, and nothing from which to derive one.
    NothingToSearch,
    TooManyServices,
}

impl Problem {
    pub fn sentence(&self, words: &Catalogue, script: &str) -> String {
        match self {
            Problem::Script(mistake) => {
                let complaint = words.complain(mistake, &crate::script::normalise(script));
                words.say("explore.bad-script", &[&complaint.line, &complaint.cause])
            }
            Problem::Option(word) => words.say("explore.bad-option", &[word]),
            Problem::NoSuchService(name) => words.say("explore.no-such-service", &[name]),
            Problem::NothingToSearch => words.get("explore.nothing-to-search"),
            Problem::TooManyServices => words.say("explore.too-many-services", &[&Set::BITS]),
        }
    }
}

/// The verdicts with their mends. `options` are words such as `max-faults=1`.
#[cfg(not(target_arch = "wasm32"))]
pub fn explore(script: &str, options: &[String], words: &Catalogue) -> Result<Report, Problem> {
    let mut progress = |_| {};
    let mut explorer = Explorer::new(script, options, words, &mut progress)?;
    let mut report = explorer.verdicts(Vec::new());
    explorer.mend(&mut report);
    Ok(report)
}
