//! A group's lag in words.

use crate::scene::shape::{LABEL_SIZE, text_width};
use crate::sim::World;
use crate::sim::groups::Group;
use crate::sim::log::Log;
use crate::text::Catalogue;

/// The figure, and what it is made of in lines of at most `width`.
pub(super) fn describe(
    world: &World,
    group: &Group,
    log: &Log,
    width: i32,
    words: &Catalogue,
) -> (String, Vec<String>) {
    let Some(lag) = group.committed(&log.at).map(|committed| log.lag(committed)) else {
        let has_expired = world.ledger().has_commit_expired(&group.name, &log.at);
        return (words.get("lag.unknown"), vec![words.get(if has_expired { "lag.expired" } else { "lag.no-commit" })]);
    };
    let parts = [
        ("lag.records", lag.records),
        ("lag.unseen", lag.unseen),
        ("lag.markers", lag.markers),
        ("lag.aborted", lag.aborted),
        ("lag.open", lag.open),
        ("lag.gaps", lag.gaps),
        ("lag.deleted", lag.deleted),
    ];
    let mut lines: Vec<String> = Vec::new();
    if lag.total < 0 {
        lines.push(words.get("lag.negative"));
    } else if lag.total == 1 && lag.markers == 1 {
        lines.push(words.get("lag.only-a-marker"));
    } else {
        for (key, count) in parts.into_iter().filter(|(_, count)| *count > 0) {
            let part = words.count(key, count.min(2) as usize, &[&count]);
            match lines.last_mut() {
                None => lines.push(part),
                Some(line) if text_width(line, LABEL_SIZE) + text_width(&part, LABEL_SIZE) + 16 <= width => {
                    *line += &format!(" + {part}");
                }
                Some(_) => lines.push(format!("+ {part}")),
            }
        }
    }
    (words.say("lag.total", &[&lag.total]), lines)
}
