//! What is probably wrong with a lesson's prose.

use super::Problem;
use super::markdown::{Block, Document};
use crate::text::Catalogue;

pub fn warnings(document: &Document, words: &Catalogue) -> Vec<Problem> {
    let scripts = document.blocks.iter().filter_map(|block| match block {
        Block::Fence(fence) if fence.is_script() => Some(&fence.text),
        _ => None,
    });
    let guarded: Vec<_> = scripts.flat_map(|text| text.split(|letter: char| !letter.is_ascii_digit())).collect();
    let mut warnings = Vec::new();
    for block in &document.blocks {
        let Block::Prose { line, element } = block else { continue };
        let text = element.text(&["code"]);
        for number in numbers_in(&text).filter(|number| !guarded.contains(&number.as_str())) {
            warnings.push(Problem::at(*line, words.say("lesson.unguarded", &[&number])));
        }
        if text.contains("](figure:") {
            warnings.push(Problem::at(*line, words.get("lesson.bare-target")));
        }
        if text.contains("**") {
            warnings.push(Problem::at(*line, words.get("lesson.stars")));
        }
    }
    warnings
}

/// Whole numbers that are no part of a name or a version.
fn numbers_in(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && !".,".contains(letter));
    let words = words.map(|word| word.trim_matches(['.', ',']));
    let numeric = words.filter(|word| word.starts_with(|letter: char| letter.is_ascii_digit()) && !word.contains('.'));
    numeric.map(|word| word.replace(',', "").chars().take_while(char::is_ascii_digit).collect())
}
