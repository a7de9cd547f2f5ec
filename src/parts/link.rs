//! Links and script files. An error is thrown as a catalogue key, followed by its values.

use crate::link::{Link, Problem};
use crate::script::{self, FileKind};
use wasm_bindgen::prelude::*;

fn thrown(problem: Problem) -> Vec<String> {
    vec![problem.key().into()]
}

#[wasm_bindgen(js_name = makeLink)]
pub fn make_link(base: &str, script: String, step: usize, language: String) -> Result<String, Vec<String>> {
    Link { script, step, language }.url(base).map_err(thrown)
}

/// The script, the step and the language.
#[wasm_bindgen(js_name = readLink)]
pub fn read_link(url: &str) -> Result<Vec<String>, Vec<String>> {
    let Link { script, step, language } = Link::read(url).map_err(thrown)?;
    Ok(vec![script, step.to_string(), language])
}

/// In bytes.
#[wasm_bindgen(js_name = largestScript)]
pub fn largest_script() -> usize {
    crate::limits::SCRIPT_BYTES
}

/// Refuses the text of a file in which the browser met bytes that it could not decode.
#[wasm_bindgen(js_name = checkDecoded)]
pub fn check_decoded(name: String, text: &str, is_lesson: bool) -> Result<String, Vec<String>> {
    let text = script::normalise(text);
    match script::first_undecoded(&text, if is_lesson { FileKind::Lesson } else { FileKind::Script }) {
        Some((line, column)) => Err(vec!["file.not-text".into(), name, line.to_string(), column.to_string()]),
        None => Ok(text),
    }
}
