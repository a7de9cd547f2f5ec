use super::*;
use crate::sim::share::{ShareCommand as C, ShareQuery as Q};

pub(super) fn command(command: &C) -> Words {
    match *command {}
}

pub(super) fn query(query: &Q) -> Words {
    match *query {}
}
