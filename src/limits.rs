//! The most that a scenario may ask for. `docs/limits.md` has the same figures.

pub mod work;

/// Of a script or its file, in bytes.
pub const SCRIPT_BYTES: usize = 20_000_000;
/// Of the script in a link. A few kilobytes of link could otherwise fill the memory.
pub const LINK_BYTES: usize = 1_000_000;
/// The commands and questions of a script.
pub const STEPS: usize = 1_000_000;
/// Of all topics together.
pub const PARTITIONS: usize = 2000;
/// The topics, offsets or headers in one line, which are each compared with all the others.
pub const LIST_ITEMS: usize = 2000;
/// The records and markers ever written, with the messages and requests that wait.
/// So many take over a gigabyte in the page, whose wasm can have four at most.
pub const RECORDS: usize = 3_000_000;
/// What services do in one `run`. The fuzzer has no time for long ones, and should meet the refusal too.
pub const RUN_STEPS: usize = if cfg!(fuzzing) { 3000 } else { 200_000 };
/// The [work] of one `run`, `wait` or `step`: about a second natively.
pub const WORK: u64 = if cfg!(fuzzing) { 20_000_000 } else { 1_000_000_000 };
/// What a search may do for each state, beyond [`WORK`]. An ordinary state takes far less, so `max-states` still decides.
pub const STATE_WORK: u64 = 100_000;
/// Of each future that a forecast plays out.
pub const FORECAST_WORK: u64 = 10_000_000;
/// A drawing begins no more forecasts once they have taken this much.
pub const DRAWING_WORK: u64 = 15_000_000;
/// Of going through a script to plan its picture.
pub const SURVEY_WORK: u64 = 20_000_000;
/// Between two of the page's looks at its clock.
pub const PIECE_WORK: u64 = 200_000;
/// On the clock.
pub const YEARS: i64 = 1000;

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
