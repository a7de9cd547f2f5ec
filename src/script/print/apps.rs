use super::*;
use crate::sim::apps::{AppCommand as C, AppQuery as Q};

pub(super) fn command(command: &C) -> Words {
    match *command {}
}

pub(super) fn query(query: &Q) -> Words {
    match *query {}
}
