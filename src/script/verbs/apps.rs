//! The verbs and queries of `sim::apps`.

use super::*;

pub const VERBS: &[Verb] = &[];

pub const QUERIES: &[Verb] = &[];
