//! The script and the step survive a reload. `docs/playground.md` describes the stored format.

use super::storage::{from_json, read, read_in_tab, to_json, write, write_in_tab};
use crate::ui::Lab;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
const WORK: &str = "work";
const OTHER_TABS: &str = "other-tabs";
const PUT_ASIDE: &str = "replaced-script";
/// The failure screen sets this before it reloads the page.
const START_AGAIN: &str = "start-again";

#[derive(Default, Deserialize, PartialEq, Serialize)]
struct Work {
    version: u32,
    script: String,
    step: Option<usize>,
}

impl Work {
    fn of(script: &str, step: usize) -> Work {
        Work { version: VERSION, script: script.into(), step: Some(step) }
    }

    fn read(entry: &str) -> Option<Work> {
        from_json(entry).filter(|work: &Work| work.version == VERSION)
    }
}

#[derive(Default)]
struct Tab {
    /// What this tab last tried to save.
    latest: Work,
    /// The script that this tab opened or last saved. Any other in storage is another tab's.
    own: String,
    /// The catalogue key of what the user was last told.
    trouble: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub struct SavedWork(StoredValue<Tab>);

impl SavedWork {
    pub fn new() -> SavedWork {
        SavedWork(StoredValue::default())
    }

    /// Whether there was work to open. A tab that is reloaded goes on with its own, and a new one with the last changed.
    pub fn open(self, lab: Lab) -> bool {
        let Some(shared) = read(WORK).filter(|entry| !entry.is_empty()) else { return false };
        let Some(work) = Work::read(&read_in_tab(WORK).filter(|entry| !entry.is_empty()).unwrap_or(shared)) else {
            queue_microtask(move || lab.notify(lab.words().get("page.unreadable-work")));
            return false;
        };
        self.0.write_value().own = work.script.clone();
        if read_in_tab(START_AGAIN).is_some_and(|flag| !flag.is_empty()) {
            write_in_tab(START_AGAIN, "");
            return true;
        }
        lab.open(&work.script, work.step.unwrap_or(usize::MAX));
        self.0.write_value().latest = lab.session.with_untracked(|session| Work::of(session.text(), session.step()));
        true
    }

    pub fn save(self, script: &str, step: usize, lab: Lab) {
        let work = Work::of(script, step);
        if work == self.0.read_value().latest {
            return;
        }
        let trouble = self.store(&work);
        let mut tab = self.0.write_value();
        if let Some(key) = trouble.filter(|_| trouble != tab.trouble) {
            lab.notify(lab.words().get(key));
        }
        (tab.latest, tab.trouble) = (work, trouble);
    }

    /// Overwrites nothing but this tab's own work. Gives the catalogue key of what the user should be told.
    fn store(self, work: &Work) -> Option<&'static str> {
        let entry = to_json(work);
        // An old copy must not outlive a failure.
        if !write_in_tab(WORK, &entry) {
            write_in_tab(WORK, "");
        }
        let stored = read(WORK).unwrap_or_default();
        let (theirs, mut others) = (Work::read(&stored), self.of_other_tabs());
        others.retain(|other| *other != work.script);
        // What cannot be read may come from a newer release.
        let is_safe = theirs.is_some() || stored.is_empty() || write("unreadable-work", &stored);
        if !(is_safe && write(OTHER_TABS, &to_json(&others)) && write(WORK, &entry)) {
            return Some("page.cannot-save");
        }
        self.0.write_value().own = work.script.clone();
        theirs.is_some_and(|theirs| others.contains(&theirs.script)).then_some("tabs.kept")
    }

    /// The scripts of other tabs, open or closed, oldest first.
    pub fn of_other_tabs(self) -> Vec<String> {
        let mut scripts: Vec<String> = read(OTHER_TABS).and_then(|list| from_json(&list)).unwrap_or_default();
        let last = read(WORK).and_then(|entry| Work::read(&entry)).map(|work| work.script);
        scripts.extend(last.filter(|script| !scripts.contains(script)));
        scripts.retain(|script| !script.is_empty() && *script != self.0.read_value().own);
        scripts
    }

    pub fn put_aside(self, script: &str) {
        write(PUT_ASIDE, script);
    }

    pub fn set_aside(self) -> Option<String> {
        read(PUT_ASIDE).filter(|script| !script.is_empty())
    }
}
