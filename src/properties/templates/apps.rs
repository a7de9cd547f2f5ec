pub const OPENING: &[&str] = &[];

pub const LINES: &[&str] = &[];
