//! What the page as a whole listens for: keys, dropped files and pasted links. A figure leaves all that to its host.

use super::Shell;
use super::files::OPENING_BYTES;
use crate::link::is_url;
use crate::script::is_paste;
use crate::timeline::Session;
use crate::ui::Lab;
use crate::ui::browser::{around_target, bring_into_view, files_in, find, listen, mark_page, pasted_text};
use leptos::html::Main;
use leptos::prelude::*;
use web_sys::{ClipboardEvent, DragEvent, KeyboardEvent};

/// Below this width of the window, the script stands under the picture.
const ONE_COLUMN: f64 = 900.0;

pub fn listen_to_page(shell: Shell) {
    listen(&document(), "keydown", false, move |event: &KeyboardEvent| {
        if let Some(change) = change_for(event) {
            event.prevent_default();
            shell.lab.change(&change);
        }
    });
    listen(&window(), "dragover", false, |event: &DragEvent| {
        if event.data_transfer().is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0)) {
            event.prevent_default();
            mark_page("dropping", true);
        }
    });
    listen(&window(), "dragleave", false, |_: &DragEvent| mark_page("dropping", false));
    listen(&window(), "drop", true, |_: &DragEvent| mark_page("dropping", false));
    listen(&window(), "drop", false, move |event: &DragEvent| {
        let files = files_in(event.data_transfer().and_then(|transfer| transfer.files()));
        if !files.is_empty() && (!event.default_prevented() || around_target(event, ".editor").is_some()) {
            event.prevent_default();
            shell.open_files(files);
        }
    });
    listen(&document(), "paste", true, move |event: &ClipboardEvent| {
        let Some(clipboard) = event.clipboard_data().filter(|_| around_target(event, ".editor, dialog").is_none())
        else {
            return;
        };
        let text = pasted_text(&clipboard);
        let opening = String::from(text.slice(0, OPENING_BYTES));
        // One line in the command box may be the rest of a command.
        let is_fragment = !opening.trim().contains('\n') && around_target(event, "input").is_some();
        match opening.split_once('#') {
            Some((page, fragment)) if is_url(page) && fragment.starts_with('v') => shell.open_link(&String::from(text)),
            _ if !is_fragment && is_paste(&opening) => shell.explain_text(&text),
            _ => return,
        }
        event.prevent_default();
        event.stop_propagation();
    });
}

/// Steps and undoes from anywhere, unless the key means something where the focus is.
fn change_for(event: &KeyboardEvent) -> Option<fn(&mut Session)> {
    let is_free = |of| around_target(event, of).is_none() && !event.default_prevented() && !event.alt_key();
    if event.ctrl_key() || event.meta_key() {
        let undoes = event.key_code() == u32::from(b'Z') && is_free("input:not([type=range]), .editor, dialog");
        return undoes.then_some(if event.shift_key() { Session::redo } else { Session::undo });
    }
    match &*event.key() {
        _ if !is_free("input, .editor, dialog, .drawing") => None,
        "ArrowRight" => Some(Session::next),
        "ArrowLeft" => Some(Session::back),
        _ => None,
    }
}

/// Brings the place that a step is about into view.
pub fn follow_the_action(lab: Lab, main: NodeRef<Main>) {
    let reveal = move || {
        let Some(acting) = main.get_untracked().and_then(|main| find(&main, "[data-acting]")) else { return };
        bring_into_view(&acting);
    };
    Effect::new(move |shown: Option<usize>| {
        let step = lab.step();
        // Someone who is clicking in a place, or typing below the picture, is already looking at the right place.
        let is_narrow =
            window().inner_width().ok().and_then(|width| width.as_f64()).is_some_and(|width| width < ONE_COLUMN);
        let busy_in = if is_narrow { ".place, .side" } else { ".place" };
        let is_busy = document().active_element().is_some_and(|focus| focus.closest(busy_in).ok().flatten().is_some());
        if shown.is_some_and(|shown| shown.abs_diff(step) == 1) && !is_busy {
            request_animation_frame(reveal);
        }
        step
    });
}
