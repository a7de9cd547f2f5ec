//! A translation has prose and empty fences. Each fence stands for the original's in the same place.

use super::Problem;
use super::markdown::{Block, Document};
use crate::direction::{is_direction, is_wordless};
use crate::script::words::split_comment;
use crate::text::Catalogue;

fn is_only_direction(line: &str) -> bool {
    line.trim_start().starts_with('#') && is_direction(line)
}

pub fn fill(translation: &mut Document, original: &Document, words: &Catalogue) -> Result<(), Problem> {
    let mut originals =
        original.blocks.iter().filter_map(|block| if let Block::Fence(fence) = block { Some(fence) } else { None });
    let mut last_line = 1;
    for block in &mut translation.blocks {
        let Block::Fence(fence) = block else { continue };
        last_line = fence.line;
        let Some(original) = originals.next() else {
            return Err(Problem::at(fence.line, words.say("lesson.extra-block", &[&fence.kind])));
        };
        if fence.kind != original.kind {
            let cause = words.say("lesson.other-block", &[&original.kind, &original.line]);
            return Err(Problem::at(fence.line, cause));
        }
        let is_empty = fence.text.trim().is_empty();
        if fence.is_script() {
            let mut own = fence.text.lines().filter(|line| !line.trim().is_empty());
            if !own.clone().all(is_only_direction) || !fence.options.is_empty() {
                return Err(Problem::at(fence.line, words.get("lesson.second-script")));
            }
            // A comment is prose in the original's language. Directions with words are replaced one by one.
            let mut translate = |line| match is_only_direction(line) {
                true if is_wordless(line) => line,
                true => own.next().unwrap_or_default(),
                false => split_comment(line).0.raw,
            };
            fence.text = original.text.lines().flat_map(|line| [translate(line), "\n"]).collect();
            fence.options.clone_from(&original.options);
        } else if is_empty {
            fence.text.clone_from(&original.text);
        }
    }
    match originals.next() {
        Some(missing) => {
            Err(Problem::at(last_line, words.say("lesson.missing-block", &[&missing.kind, &missing.line])))
        }
        None => Ok(()),
    }
}
