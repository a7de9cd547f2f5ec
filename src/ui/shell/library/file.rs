//! All of the user's work as one file: the scripts, and the progress in the lessons.

use super::{Entry, Library};
use crate::text::Catalogue;
use crate::ui::shell::storage::{from_json, to_json};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

const FORMAT: &str = "offset-lab-work";
const VERSION: u32 = 1;

#[wasm_bindgen(raw_module = "#web/page/glue.js")]
extern "C" {
    /// As the text of a progress file.
    #[wasm_bindgen(js_name = exportProgress)]
    fn export_progress() -> String;

    /// Whether it could be read and saved.
    #[wasm_bindgen(js_name = importProgress)]
    fn import_progress(text: &str) -> bool;
}

#[derive(Deserialize, Serialize)]
struct File {
    format: String,
    version: u32,
    scripts: Vec<Entry>,
    progress: String,
}

/// `opening` is the beginning of a file's text.
pub fn is_export(opening: &str) -> bool {
    opening.trim_start().starts_with('{') && opening.contains(&format!("\"{FORMAT}\""))
}

impl Library {
    pub fn export(self) -> String {
        to_json(&File {
            format: FORMAT.into(),
            version: VERSION,
            scripts: untrack(|| self.entries()),
            progress: export_progress(),
        })
    }

    /// Adds what the file has and the library lacks, and says what came of that.
    pub fn import(self, name: &str, text: &str, words: &Catalogue) -> Result<String, String> {
        let file = from_json(text).filter(|file: &File| file.format == FORMAT && file.version == VERSION);
        let File { scripts, progress, .. } = file.ok_or_else(|| words.say("work.not-an-export", &[&name]))?;
        let (all, added) = (scripts.len(), scripts.into_iter().filter_map(|entry| self.add(entry)).count());
        let sentence = words.say("work.imported", &[&added, &(all - added)]);
        if import_progress(&progress) {
            Ok(sentence)
        } else {
            Err(format!("{sentence} {}", words.get("work.no-progress")))
        }
    }
}
