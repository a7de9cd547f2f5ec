/// Played in order before the common opening, whose lines are refused where these have taken a name.
pub const OPENING: &[&str] = &["burrow <|intervals=1|intervals=3> <|offset-refresh=1s> <|expire-group=5m>"];

/// Mixed in with the common lines.
pub const LINES: &[&str] = &[
    "<chart|chart g|chart h g|burrow|burrow allowed-lag=1|burrow min-distance=5s|burrow minimum-complete=0.5>",
    "alert <one|two|three> group=<g|h> <status=ERR|status=WARN|total-lag=2|partition-lag=0> <||for=30s>",
    "<remove-alert|show fired|show alert-state> <one|two>",
    "commit <a|b> <||t/0=0|t/0=1|t/0=3>",
    "wait <500ms|3s|10s|40s>",
    "show <total-lag|peak-lag|status|burrow-totallag|burrow-maxlag> <g|h>",
    "show <partition-status|burrow-rule|burrow-window|burrow-ends> <g|h> <t/0|t/1|k/0>",
];

mod laziness;
