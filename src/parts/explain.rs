//! The readers of "Explain my lag". An error is thrown with a sentence from `catalogue`.

use crate::explain::{self, Explanation, Input, Search};
use crate::text::Catalogue;
use wasm_bindgen::prelude::*;

/// Takes inputs, and then answers for them.
#[wasm_bindgen]
pub struct Explainer {
    words: Catalogue,
    inputs: Vec<Input>,
    explanation: Option<Explanation>,
}

#[wasm_bindgen]
impl Explainer {
    #[wasm_bindgen(constructor)]
    pub fn new(catalogue: &str) -> Explainer {
        Explainer { words: Catalogue::parse(catalogue), inputs: Vec::new(), explanation: None }
    }

    /// Says why inputs of so many bytes are refused, before any of them is read.
    #[wasm_bindgen(js_name = refuseSize)]
    pub fn refuse_size(&self, bytes: f64) -> Option<String> {
        explain::refuse_size(bytes as u64, &self.words)
    }

    pub fn add(&mut self, name: String, text: String) {
        self.inputs.push(Input { name, text });
    }

    /// Reads what has been added since the last time, and lets go of its text.
    pub fn read(&mut self, profiles: Option<String>) -> Result<(), JsError> {
        self.explanation = None;
        let explanation = Explanation::of(&std::mem::take(&mut self.inputs), profiles.as_deref(), &self.words);
        let explanation = self.explanation.insert(explanation.map_err(|problem| JsError::new(&problem))?);
        explanation.judge_fixes(&|_| Search::Pending, &self.words);
        Ok(())
    }

    /// Advice to change a setting is held back until the reports on these have come.
    #[wasm_bindgen(js_name = scriptsOfFixes)]
    pub fn scripts_of_fixes(&self) -> Vec<String> {
        self.explanation.as_ref().map(Explanation::scripts_of_fixes).unwrap_or_default()
    }

    /// Takes the search's reports, as a JSON array.
    #[wasm_bindgen(js_name = judgeFixes)]
    pub fn judge_fixes(&mut self, reports: &str) {
        let reports: serde_json::Value = serde_json::from_str(reports).unwrap_or_default();
        if let Some(explanation) = &mut self.explanation {
            explanation.take_reports(reports.as_array().map_or(&[], Vec::as_slice), &self.words);
        }
    }

    /// `explain::View` as JSON.
    pub fn view(&self, filter: &str, most: usize) -> Option<String> {
        serde_json::to_string(&self.explanation.as_ref()?.view(filter, most, &self.words)).ok()
    }

    pub fn script(&self, filter: &str) -> String {
        self.explanation.as_ref().map(|explanation| explanation.script(filter, &self.words)).unwrap_or_default()
    }

    #[wasm_bindgen(js_name = isCut)]
    pub fn is_cut(&self, filter: &str) -> bool {
        self.explanation.as_ref().is_some_and(|explanation| explanation.is_cut(filter))
    }
}

#[wasm_bindgen(js_name = replaceNames)]
pub fn replace_names(script: &str) -> String {
    explain::replace_names(script)
}
