//! Lines for the scripts that dwell on one part of the world. Each `<a|b>` stands for a choice.

mod apps;
mod cluster;
mod groups;
mod monitors;
mod offsets;
mod queues;
mod reading;
mod sending;
mod share;

/// Each an opening, and the lines that may follow.
pub const THEMES: &[(&[&str], &[&str])] = &[
    (cluster::OPENING, cluster::LINES),
    (sending::OPENING, sending::LINES),
    (reading::OPENING, reading::LINES),
    (groups::OPENING, groups::LINES),
    (offsets::OPENING, offsets::LINES),
    (share::OPENING, share::LINES),
    (queues::OPENING, queues::LINES),
    (apps::OPENING, apps::LINES),
    (monitors::OPENING, monitors::LINES),
];
