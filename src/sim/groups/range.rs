//! Kafka's `RangeAssignor`.

use super::Member;
use crate::sim::log::Topic;

/// Deals each topic in consecutive blocks; the first members take one more when it does not divide.
pub(super) fn assign(members: &mut [Member], topics: &[Topic]) {
    members.iter_mut().for_each(|member| member.assignment.clear());
    for topic in topics {
        let readers = members.iter().filter(|member| member.topics.contains(&topic.name)).count();
        let mut logs = topic.logs.iter();
        for (index, member) in members.iter_mut().filter(|member| member.topics.contains(&topic.name)).enumerate() {
            let share = topic.logs.len() / readers + usize::from(index < topic.logs.len() % readers);
            member.assignment.extend(logs.by_ref().take(share).map(|log| log.at.clone()));
        }
    }
}
