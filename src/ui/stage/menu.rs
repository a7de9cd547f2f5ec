//! A button with a menu of further buttons.

use crate::ui::browser::around_target;
use leptos::html::{Button, Div};
use leptos::prelude::*;
use web_sys::{Event, HtmlElement};

/// `style/lab/stage.css` has the same width.
const WIDTH: f64 = 250.0;
const MARGIN: f64 = 6.0;

#[component]
pub fn Menu(
    id: String,
    label: String,
    /// For screen readers, where the label is only a sign.
    #[prop(optional)]
    name: Option<String>,
    is_suggested: Signal<bool>,
    children: ChildrenFn,
) -> impl IntoView {
    let (opener, menu, is_open) = (NodeRef::<Button>::new(), NodeRef::<Div>::new(), RwSignal::new(false));
    let toggle = move |_: Event| {
        let Some((opener, menu)) = opener.get().zip(menu.get()) else { return };
        is_open.set(!menu.matches(":popover-open").unwrap_or(false));
        stand_beside(&menu, &opener);
    };
    let close = move |event: web_sys::MouseEvent| {
        if around_target(&event, "button").is_some() {
            menu.get().map(|menu| menu.hide_popover());
        }
    };
    view! {
        <button node_ref=opener type="button" class="opener" class:suggested=is_suggested aria-label=name popovertarget=id.clone()>{label}</button>
        <div node_ref=menu id=id class="menu" popover="auto" on:beforetoggle=toggle on:click=close>
            {move || is_open.get().then(|| children())}
        </div>
    }
}

/// Under its button or above it, wherever the window has more room.
fn stand_beside(menu: &HtmlElement, opener: &HtmlElement) {
    let Some(page) = document().document_element() else { return };
    let (button, width, height) = (
        opener.get_bounding_client_rect(),
        f64::from(page.client_width()),
        window().inner_height().ok().and_then(|it| it.as_f64()).unwrap_or(0.0),
    );
    let (above, below) = (button.top() - MARGIN, height - button.bottom() - MARGIN);
    let left = button.left().min(width - WIDTH - MARGIN).max(MARGIN);
    let inset = match below >= above {
        true => format!("{}px auto auto {left}px", button.bottom() + 2.0),
        false => format!("auto auto {}px {left}px", height - button.top() + 2.0),
    };
    _ = menu.style().set_property("inset", &inset);
    _ = menu.style().set_property("max-height", &format!("{}px", above.max(below)));
}
