//! Lesson files: Markdown with script blocks, read into what the page shows. `docs/lessons.md` has the format.

mod compile;
pub mod course;
pub mod exercise;
#[cfg(any(target_arch = "wasm32", test))]
mod judge;
mod lint;
mod markdown;
mod prose;
mod track;
mod translation;

#[cfg(any(target_arch = "wasm32", test))]
pub use judge::judge;
pub use prose::Prose;

use crate::script::{self, FileKind};
use crate::text::Catalogue;
use markdown::Document;
use serde::Serialize;

/// The newest format of lesson files that this program reads.
const VERSION: u32 = 1;
/// A lesson of three minutes has some 5 kB.
const LARGEST_FILE: usize = 200_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export))]
pub struct Lesson {
    /// The question that the lesson asks.
    pub title: String,
    /// The first paragraph, as plain text.
    pub description: String,
    pub language: Option<String>,
    pub introduction: Prose,
    pub beats: Vec<Beat>,
    pub goal: Option<Goal>,
    /// From the first heading after the solution.
    pub closing: Prose,
    /// Every way through the script blocks, with their `expect` lines. The solution's is among them.
    pub scripts: Vec<Script>,
    pub warnings: Vec<Problem>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Script {
    pub text: String,
    /// Changes with the text. The check on real brokers notes it for each script that it has played.
    pub fingerprint: String,
}

impl Script {
    fn new(text: &str) -> Script {
        // FNV-1a, since the standard library's hashes may change between releases.
        let hash = text
            .bytes()
            .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        Script { text: text.into(), fingerprint: format!("{hash:016x}") }
    }
}

/// What a figure shows, and how it got there. It has no `expect` lines.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Figure {
    pub script: String,
    /// The steps of `script` that came before this block.
    pub from: usize,
    /// The steps after those.
    pub lines: Vec<String>,
}

/// A `lab` block and the prose after it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Beat {
    pub figure: Figure,
    pub prose: Prose,
    /// About the next beat.
    pub prediction: Option<Prediction>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Prediction {
    pub question: Prose,
    pub options: Vec<Prose>,
    /// The option that the simulator bears out, counting from 0.
    pub right: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Goal {
    /// Where the reader starts.
    pub figure: Figure,
    pub prose: Prose,
    /// The goal block, for [`judge`].
    pub test: String,
    /// The commands in it, which are played after the reader's.
    pub trial: Vec<String>,
    /// One for each `expect` in it.
    pub checks: Vec<Prose>,
    pub hint: Prose,
    /// An exercise may have one without lines.
    pub solution: Beat,
}

/// Something wrong with a lesson file.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Problem {
    /// Counting from 1.
    pub line: usize,
    /// In characters, counting from 1.
    pub column: usize,
    pub cause: String,
    /// Whether the place is in the file that this one translates.
    pub in_original: bool,
}

impl Problem {
    fn at(line: usize, cause: String) -> Problem {
        Problem { line, column: 1, cause, in_original: false }
    }
}

/// The file that `source` translates, as its front matter names it.
pub fn original_of(source: &str, words: &Catalogue) -> Option<String> {
    parse(source, words).ok()?.translates
}

/// An exercise is a script, and a lesson is Markdown.
pub fn kind_of(file: &str) -> FileKind {
    if file.to_lowercase().ends_with(".lab") { FileKind::Script } else { FileKind::Lesson }
}

/// Reads a lesson or an exercise, as the file's name says.
pub fn read_file(name: &str, source: &str, original: Option<&str>, words: &Catalogue) -> Result<Lesson, Problem> {
    match kind_of(name) {
        FileKind::Script => exercise::read(source, words),
        FileKind::Lesson => read(source, original, words),
    }
}

/// Reads a lesson and plays all of it. Problems are told in `words`.
pub fn read(source: &str, original: Option<&str>, words: &Catalogue) -> Result<Lesson, Problem> {
    let mut document = parse(source, words)?;
    if let Some(name) = &document.translates {
        let original = original.ok_or_else(|| Problem::at(1, words.say("lesson.no-original", &[name])))?;
        let in_original = |problem| Problem { in_original: true, ..problem };
        let original = parse(original, words).map_err(in_original)?;
        compile::compile(original.clone(), words).map_err(in_original)?;
        translation::fill(&mut document, &original, words)?;
    }
    let warnings = lint::warnings(&document, words);
    let mut lesson = compile::compile(document, words)?;
    lesson.warnings.extend(warnings);
    Ok(lesson)
}

fn parse(source: &str, words: &Catalogue) -> Result<Document, Problem> {
    if source.len() > LARGEST_FILE {
        return Err(Problem::at(1, words.say("lesson.too-large", &[&(LARGEST_FILE / 1000)])));
    }
    markdown::read(&script::normalise(source), words)
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
