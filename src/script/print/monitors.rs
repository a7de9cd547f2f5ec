use super::*;
use crate::sim::monitors::{MonitorCommand as C, MonitorQuery as Q};

pub(super) fn command(command: &C) -> Words {
    match *command {}
}

pub(super) fn query(query: &Q) -> Words {
    match *query {}
}
