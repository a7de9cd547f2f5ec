use super::*;
use crate::sim::groups::GroupQuery as Q;

pub(super) fn query(query: &Q) -> Words {
    match query {
        Q::Assigned { consumer } => line("assigned", &[consumer]),
    }
}
