/// Played in order before the common opening, whose lines are refused where these have taken a name.
pub const OPENING: &[&str] = &[];

/// Mixed in with the common lines.
pub const LINES: &[&str] = &[
    "reset <g|h|new> <t|k|t partition=0|> <to=current|to=2|shift-by=-2|shift-by=9223372036854775807> <||dry-run=true>",
    "reset <g|h|new> <t|k|> <by-duration=1m|by-duration=PT2H|to-datetime=2026-01-01T09:05+09:00>",
    "reset <g|h> <t/0=1|t/0=99 k/0=0|t/9=0>",
    "<roll-offsets|clean-offsets> <g|h>",
    "close <a|b>",
    "wait <10m|1d|7d>",
    "show <offsets-log g|offsets-partition h|new-offset g t/0>",
];
