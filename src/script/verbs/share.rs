//! The verbs and queries of `sim::share`.

use super::*;
use crate::sim::share::{ShareCommand as C, ShareQuery as Q};

fn act(command: C) -> Statement {
    Do(Command::Share(command))
}

fn ask(query: Q) -> Statement {
    Show(Query::Share(query))
}

#[rustfmt::skip]
pub const VERBS: &[Verb] = &[
];

pub const QUERIES: &[Verb] = &[];
