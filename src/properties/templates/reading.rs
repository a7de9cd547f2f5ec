/// Played in order before the common opening, whose lines are refused where these have taken a name.
pub const OPENING: &[&str] = &[];

/// Mixed in with the common lines.
pub const LINES: &[&str] = &[];
