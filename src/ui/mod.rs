//! The lab in a browser. Signals hold the script and the cursor; all else is derived, and no rule lives here.

mod api;
mod command;
mod dialog;
mod dock;
mod drawing;
mod editor;
mod picture;
mod side;
mod stage;
mod state;
mod widgets;

use leptos::prelude::*;
use state::{Controls, State};
use widgets::live;

fn lab(state: State) -> AnyView {
    // The parts are built anew only when the language or the amount of controls changes.
    let parts = live(move || {
        let controls = state.controls.get();
        state.words.track();
        untrack(|| {
            let class = match controls {
                Controls::Figure => "lab figure",
                Controls::Player => "lab player",
                Controls::Full => "lab full",
            };
            let side = (controls == Controls::Full).then(|| (side::side(state), dialog::dialog(state)).into_any());
            view! { <div class=class>{stage::stage(state)} {dock::dock(state)} {side}</div> }.into_any()
        })
    });
    view! { <div class="lab-frame">{parts}</div> }.into_any()
}
