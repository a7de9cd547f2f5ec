//! Saved work of version 1: one script, and two keys beside it for those that it had replaced.

use super::autosave::Shown;
use super::{Entry, Library};
use crate::ui::Lab;
use crate::ui::shell::storage::{self, from_json};
use leptos::prelude::*;
use serde::Deserialize;

const KEYS: [&str; 3] = ["work", "other-tabs", "replaced-script"];

#[derive(Deserialize)]
struct Work {
    version: u32,
    script: String,
    step: Option<usize>,
}

/// The script and the step.
fn read(text: &str) -> Option<(String, String)> {
    let Work { script, step, .. } = from_json(text).filter(|work: &Work| work.version == 1)?;
    Some((script, step.map(|step| step.to_string()).unwrap_or_default()))
}

impl Library {
    /// The old keys go only once all that they held is stored as entries.
    pub(super) fn migrate(self, lab: Lab) {
        let [work, others, replaced] = KEYS.map(|key| storage::read(key).filter(|text| !text.is_empty()));
        let own = storage::read_in_tab(KEYS[0]).and_then(|text| read(&text));
        let others: Vec<String> = others.and_then(|list| from_json(&list)).unwrap_or_default();
        let last = work.as_deref().and_then(read);
        let unreadable = work.filter(|_| last.is_none());
        let earlier = others.into_iter().chain(replaced).map(|script| (script, String::new()));
        let now = js_sys::Date::now();
        // They have no dates, so these only keep them in their order.
        for (age, (script, step)) in last.into_iter().chain(own.clone()).chain(earlier).enumerate() {
            if !script.is_empty() {
                self.add(Entry { changed: now - 1.0 - age as f64, ..Entry::new(script, step) });
            }
        }
        if let Some((script, step)) = own {
            storage::write_in_tab(KEYS[0], "");
            Shown { is_own: !script.is_empty(), script, step }.store();
        }
        let is_aside = unreadable.is_none_or(|text| {
            queue_microtask(move || lab.notify(lab.words().get("page.unreadable-work")));
            storage::write("unreadable-work", &text)
        });
        if is_aside && !untrack(|| self.has_unsaved()) {
            KEYS.into_iter().for_each(storage::remove);
        }
    }
}
