//! The menu of starter scenes. Each is a script in `scenes/`, with its title and summary in the catalogue.

use super::{Shell, use_shell};
use crate::script::opening_step;
use include_dir::{Dir, include_dir};
use leptos::html::Div;
use leptos::prelude::*;

static SCENES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");

/// The menu's headings, each with its scenes.
const SECTIONS: [(&str, &[&str]); 5] = [
    ("basics", &["tour", "commit", "crash", "markers", "retention", "compaction", "blank"]),
    (
        "consumers",
        &["rebalance", "cooperative", "static-member", "async-commit", "librdkafka", "offsets-log", "offset-expiry"],
    ),
    ("producers", &["buffer", "lost-ack", "replicas", "unclean"]),
    ("queues", &["queue", "poison", "acknowledge", "share", "share-poison"]),
    ("applications", &["settlement", "search-index", "burrow"]),
];

/// The blank scene has no file.
fn script_of(name: &str) -> &'static str {
    SCENES.get_file(format!("{name}.lab")).and_then(|file| file.contents_utf8()).unwrap_or_default()
}

pub fn tour() -> &'static str {
    script_of("tour")
}

fn is_starter(script: &str) -> bool {
    script.is_empty() || SCENES.files().any(|file| file.contents() == script.as_bytes())
}

/// Scripts that began as one differ at the end.
fn end_of(script: &str) -> String {
    let lines: Vec<_> = script.trim_end().lines().collect();
    let end = lines[lines.len().saturating_sub(2)..].join(" · ");
    end.chars().skip(end.chars().count().saturating_sub(80)).collect()
}

impl Shell {
    /// The user's own script is put aside first, since Undo ends at a reload.
    fn replace_script(self, script: &str, step: usize) {
        let replaced = self.lab.session.read_untracked().text().to_string();
        self.lab.open(script, step);
        if !is_starter(&replaced) {
            if !self.visits.is_visiting() {
                self.saved.put_aside(&replaced);
            }
            self.lab.offer_undo(self.lab.words().get("page.replaced"));
        }
    }
}

#[component]
pub fn ScenesMenu() -> impl IntoView {
    let (shell, menu, opened) = (use_shell(), NodeRef::<Div>::new(), Trigger::new());
    let entry = move |name: &str, summary: Option<String>, script: String, step: usize| {
        let words = shell.lab.words();
        let summary = summary.unwrap_or_else(|| words.get(&format!("starter.{name}.summary")));
        let open = move |_| {
            shell.replace_script(&script, step);
            menu.get().map(|menu| menu.hide_popover());
        };
        view! { <button type="button" on:click=open>{words.get(&format!("starter.{name}"))}<small>{summary}</small></button> }
    };
    let section = move |(index, (heading, names)): (usize, (&str, &[&str]))| {
        let starter = |name: &&str| entry(name, None, script_of(name).into(), opening_step(script_of(name)));
        let mut entries: Vec<_> = names.iter().map(starter).collect();
        if index == 0 {
            entries.extend(shell.saved.set_aside().map(|script| entry("own", None, script, usize::MAX)));
            let others = shell.saved.of_other_tabs().into_iter().filter(|script| !is_starter(script));
            entries.extend(others.map(|script| entry("other-tab", Some(end_of(&script)), script, usize::MAX)));
        }
        view! { <section><h2>{shell.lab.words().get(&format!("starter.section.{heading}"))}</h2>{entries}</section> }
    };
    let sections = move || {
        // Another tab may have saved since it was last open.
        opened.track();
        shell.language.track();
        SECTIONS.into_iter().enumerate().map(section).collect_view()
    };
    let name = move || shell.language.with(|_| shell.lab.words().get("page.scenes"));
    view! { <div node_ref=menu id="scenes" popover="auto" role="group" aria-label=name on:beforetoggle=move |_: web_sys::Event| opened.notify()>{sections}</div> }
}
