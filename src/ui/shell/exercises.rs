//! An exercise opens on the course page, since the playground would play its solution.

use super::Shell;
use crate::link::Link;
use leptos::prelude::*;

impl Shell {
    /// `site` is the playground's address.
    pub fn exercise_link(self, script: String, site: &str) -> Result<String, String> {
        let link = Link { script, step: 0.into(), language: self.language.get_untracked() }.url("");
        let packed = link.map_err(|problem| self.lab.words().get(problem.key()))?.split_off(1);
        let site = site.strip_suffix("index.html").unwrap_or(site);
        let page = if site.ends_with(".html") || (site.is_empty() && self.is_standalone) { "" } else { "course.html" };
        Ok(format!("{site}{page}#exercise={packed}"))
    }

    /// With `replaces`, Back skips this page, whose address would only lead on again.
    pub fn open_exercise(self, script: String, replaces: bool) {
        match self.exercise_link(script, "") {
            Ok(link) if replaces => _ = location().replace(&link),
            Ok(link) => _ = location().assign(&link),
            Err(problem) => self.refuse(&problem),
        }
    }
}
