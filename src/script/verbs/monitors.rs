//! The verbs and queries of `sim::monitors`.

use super::*;

pub const VERBS: &[Verb] = &[];

pub const QUERIES: &[Verb] = &[];
