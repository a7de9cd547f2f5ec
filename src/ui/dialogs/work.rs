//! My work: the list of the user's scripts.

use super::Popup;
use super::drawing::save_text;
use crate::scene::{Row, Thumbnail};
use crate::ui::shell::{Entry, use_shell};
use crate::ui::widgets::{Button, FileButton, Paragraph, Problem};
use leptos::prelude::*;

/// From one cell of a thumbnail to the next, in pixels.
const CELL: usize = 10;

#[component]
pub fn WorkDialog() -> impl IntoView {
    let shell = use_shell();
    let (words, library) = (shell.lab.words(), shell.library);
    let entries = Memo::new(move |_| library.entries());
    let undo = move || {
        let (words, title) = (shell.lab.words(), library.deleted.read().last()?.title());
        Some(view! {
            <span>{words.say("work.deleted", &[&title])}</span>
            <Button label=words.get("ui.undo") on_click=move || library.undo_delete() />
        })
    };
    let empty = move || {
        entries.read().is_empty().then(|| view! { <Paragraph class="blank" text=shell.lab.words().get("work.none") /> })
    };
    let unsaved = move || library.has_unsaved().then(|| shell.lab.words().get("work.unsaved"));
    let import = move |files: Vec<web_sys::File>| shell.import(files[0].clone());
    on_cleanup(move || shell.import_outcome.set(None));
    view! {
        <Popup name="work">
            <Paragraph class="about" text=words.get("work.about") />
            <div class="actions">
                <Button label=words.get("work.export") on_click=move || save_text("offset-lab-work.json", &library.export(), "application/json") />
                <FileButton label=words.get("work.import") multiple=false on_files=import />
            </div>
            <Problem text=Signal::derive(move || shell.import_outcome.get().and_then(Result::err).or_else(unsaved)) />
            <div class="actions news" role="status">{move || shell.import_outcome.get().and_then(Result::ok)} {undo}</div>
            <ul aria-label=words.get("work.title")>
                <For each=move || entries.get() key=|entry| (entry.id.clone(), entry.changed as u64) let:entry>
                    <EntryView entry />
                </For>
            </ul>
            {empty}
        </Popup>
    }
}

#[component]
fn EntryView(entry: Entry) -> impl IntoView {
    let shell = use_shell();
    let (words, title, picture) = (shell.lab.words(), entry.title(), entry.picture.clone());
    let date = js_sys::Date::new(&entry.changed.into())
        .to_locale_string(&shell.language.get_untracked(), &wasm_bindgen::JsValue::UNDEFINED);
    let lines: Vec<_> = entry.script.trim_end().lines().collect();
    // Scripts that began as one differ at the end.
    let ending = crate::text::shorten(&lines[lines.len().saturating_sub(2)..].join(" · "), 90);
    let facts = format!("{} · {}", String::from(date), words.count("work.lines", lines.len(), &[&lines.len()]));
    // A name that is being typed comes as the dialog closes, when this component's own values are gone.
    let (library, renamed) = (shell.library, entry.id.clone());
    let is_open = shell.lab.session.read_untracked().storable_text() == entry.script;
    let facts = if is_open { format!("{facts} · {}", words.get("work.current")) } else { facts };
    let entry = StoredValue::new(entry);
    let id = move || entry.read_value().id.clone();
    view! {
        <li aria-current=is_open.then_some("true")>
            <ThumbnailView picture />
            <div>
                <input
                    aria-label=words.get("work.name")
                    prop:value=title.clone()
                    on:change=move |event| library.rename(&renamed, &event_target_value(&event))
                />
                <code>{ending}</code>
                <Paragraph class="about" text=facts />
            </div>
            <div class="actions">
                <Button label=words.get("work.open") name=words.say("work.open-named", &[&title]) on_click=move || shell.open_entry(&entry.read_value()) />
                <Button
                    class="quiet"
                    label=words.get("work.delete")
                    name=words.say("work.delete-named", &[&title])
                    on_click=move || library.delete(&id())
                    attr:data-once=id()
                />
            </div>
        </li>
    }
}

/// Cells in rows, and a dot for each process under them.
#[component]
fn ThumbnailView(picture: Thumbnail) -> impl IntoView {
    let square = |column: usize, row: usize| format!("M{} {}h8v8h-8z", 5 + column * CELL, 5 + row * CELL);
    let (mut committed, mut records, mut messages, mut rules) =
        (String::new(), String::new(), String::new(), String::new());
    for (row, Row { cells, committed: below, is_queue }) in picture.rows.into_iter().take(3).enumerate() {
        rules += &format!("M5 {}h78v1h-78z", 13 + row * CELL);
        for column in 0..cells.min(8) {
            let path = if is_queue {
                &mut messages
            } else if column < below {
                &mut committed
            } else {
                &mut records
            };
            *path += &square(column, row);
        }
    }
    let processes =
        (0..picture.processes.min(8)).map(|column| format!("M{} 42a4 4 0 1 0 0 -.1z", 5 + column * CELL)).collect();
    let paths = [
        ("rules", rules),
        ("committed", committed),
        ("records", records),
        ("messages", messages),
        ("processes", processes),
    ];
    view! { <svg viewBox="0 0 88 52" aria-hidden="true">{paths.map(|(class, outline)| view! { <path class=class d=outline /> })}</svg> }
}
