//! The parser, from a file's bytes to statements or a complaint.

use super::CATALOGUES;
use crate::direction::Directions;
use crate::properties::invariants;
use crate::script::complete::complete;
use crate::script::{decode, normalise, parse};
use crate::sim::World;
use crate::timeline::Timeline;

pub fn check(bytes: &[u8]) {
    let text = normalise(&decode(bytes).0);
    assert_eq!(parse(&normalise(&format!("\u{feff}{}", text.replace('\n', "\r\n")))), parse(&text));
    // A script stops at its first mistake, so each line is also read alone.
    for line in text.split('\n') {
        match parse(line) {
            Ok(lines) => lines.iter().for_each(|line| invariants::prints_as_it_reads(&line.statement)),
            Err(mistake) => invariants::mistake_is_explained(&mistake, line, &CATALOGUES),
        }
    }
    if let Some(Ok(timeline)) = text.contains("figure:").then(|| Timeline::new(&text)) {
        for mistake in Directions::of(&timeline).mistakes {
            invariants::mistake_is_explained(&mistake, &text, &CATALOGUES);
        }
    }
    let last = text.trim_end_matches('\n').rsplit('\n').next().unwrap();
    assert!(last.is_char_boundary(complete(last, &World::default()).from));
}
