use super::*;
use crate::sim::groups::GroupQuery as Q;

pub(super) fn query(query: &Q) -> Words {
    match query {
        Q::Assigned { consumer } => line("assigned", &[consumer]),
        Q::State { group } => line("state", &[group]),
        Q::Generation { group } => line("generation", &[group]),
        Q::Members { group } => line("members", &[group]),
        Q::WaitingFor { group } => line("waiting-for", &[group]),
    }
}
