//! Presenter mode: full screen, the lab as large as fits, and the keys that clickers send.

use super::{Dialog, Shell, use_shell};
use crate::ui::Controls;
use crate::ui::browser::{around_target, listen, mark_page};
use crate::ui::widgets::Button;
use leptos::html::Aside;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Event, HtmlElement, KeyboardEvent};

#[wasm_bindgen(raw_module = "#web/page/glue.js")]
extern "C" {
    /// Where full screen is refused or missing, as on an iPhone, the window will do.
    #[wasm_bindgen(js_name = setFullScreen)]
    fn set_full_screen(is_on: bool);
}

impl Shell {
    pub(super) fn set_presenting(self, is_on: bool) {
        self.is_presenting.set(is_on);
        self.lab.controls.set(if is_on { Controls::Player } else { Controls::Full });
        mark_page("presenting", is_on);
        mark_page("blanked", false);
        set_full_screen(is_on);
    }

    fn toggle_buttons(self) {
        self.lab
            .controls
            .update(|controls| *controls = if *controls == Controls::Full { Controls::Player } else { Controls::Full });
    }

    fn toggle_code(self) {
        self.dialog.update(|dialog| *dialog = dialog.is_none().then_some(Dialog::Scan));
    }
}

#[component]
pub fn Presenter() -> impl IntoView {
    let (shell, bar, is_blanked) = (use_shell(), NodeRef::<Aside>::new(), RwSignal::new(false));
    let (words, opener) = (shell.lab.words(), StoredValue::new_local(document().active_element()));
    let leave = move || {
        shell.set_presenting(false);
        opener.get_value().map(|opener| opener.unchecked_into::<HtmlElement>().focus());
    };
    bar.on_load(|bar| _ = bar.focus());
    Effect::new(move || mark_page("blanked", is_blanked.get()));
    listen(&document(), "click", false, move |_: &Event| is_blanked.set(false));
    listen(&document(), "fullscreenchange", false, move |_: &Event| {
        if document().fullscreen_element().is_none() {
            leave();
        }
    });
    listen(&document(), "keydown", true, move |event: &KeyboardEvent| {
        let (lab, key) = (shell.lab, key_of(event));
        let act: &dyn Fn() = match &*key {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() || belongs_to_focus(event, &key) => return,
            "PageDown" | "ArrowRight" | "ArrowDown" | " " => &|| lab.next(),
            "PageUp" | "ArrowLeft" | "ArrowUp" => &|| lab.back(),
            "Home" => &|| lab.go(0),
            "End" => &|| lab.go(usize::MAX),
            "F5" => &|| lab.play_or_pause(),
            "b" | "." => &|| is_blanked.set(true),
            "c" => &|| shell.toggle_buttons(),
            "q" => &|| shell.toggle_code(),
            "Escape" => &leave,
            _ => return,
        };
        event.prevent_default();
        event.stop_propagation();
        if is_blanked.get_untracked() { is_blanked.set(false) } else { act() }
    });
    view! {
        <aside node_ref=bar class="presenter-bar" tabindex="-1" aria-label=words.get("page.present")>
            <span>{words.get("present.keys")}</span>
            <Button class="quiet" label=words.get("present.buttons") on_click=move || shell.toggle_buttons() />
            <Button class="quiet" label=words.get("present.qr") on_click=move || shell.toggle_code() />
            <Button class="quiet" label=words.get("present.leave") on_click=leave />
        </aside>
    }
}

/// A letter that is not Latin goes by its place on the keyboard, so that it works under any input method.
fn key_of(event: &KeyboardEvent) -> String {
    match (event.key(), event.code().strip_prefix("Key")) {
        (key, _) if key.len() == 1 => key.to_ascii_lowercase(),
        (_, Some(letter)) => letter.to_ascii_lowercase(),
        (key, None) => key,
    }
}

fn belongs_to_focus(event: &KeyboardEvent, key: &str) -> bool {
    let owner = match key {
        // A clicker's keys mean nothing in a field.
        "PageDown" | "PageUp" | "F5" => return false,
        " " => ", button:not(.presenter-bar *)",
        "Escape" => ", dialog",
        _ => "",
    };
    around_target(event, &format!("input:not([type=range]), .editor, .lab dialog{owner}")).is_some()
}
