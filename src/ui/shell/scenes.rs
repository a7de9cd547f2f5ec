//! The menu of starter scenes. Each is a script in `scenes/`, with its title and summary in the catalogue.

use super::use_shell;
use crate::script::{in_language, opening_step};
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

#[component]
pub fn ScenesMenu() -> impl IntoView {
    let (shell, menu) = (use_shell(), NodeRef::<Div>::new());
    let entry = move |name: &&'static str| {
        let (words, file) = (shell.lab.words(), script_of(name));
        let open = move |_| {
            let script = &in_language(file, &shell.language.get_untracked());
            let was_changed = shell.lab.session.read_untracked().document().is_changed;
            shell.lab.open(script, opening_step(script).into());
            if was_changed {
                shell.lab.offer_undo(shell.lab.words().get("page.replaced"));
            }
            menu.get().map(|menu| menu.hide_popover());
        };
        view! {
            <button type="button" on:click=open>
                {words.get(&format!("starter.{name}"))}
                <small>{words.get(&format!("starter.{name}.summary"))}</small>
            </button>
        }
    };
    let section = move |(heading, names): (&str, &[&'static str])| {
        let heading = shell.lab.words().get(&format!("starter.section.{heading}"));
        view! { <section><h2>{heading}</h2>{names.iter().map(entry).collect_view()}</section> }
    };
    let sections = move || shell.language.with(|_| SECTIONS.into_iter().map(section).collect_view());
    let name = move || shell.language.with(|_| shell.lab.words().get("page.scenes"));
    view! { <div node_ref=menu id="scenes" popover="auto" role="group" aria-label=name>{sections}</div> }
}
