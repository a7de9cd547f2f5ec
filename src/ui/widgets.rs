//! Small parts that many views share. They take boxed closures, so that each is compiled only once.

use super::state::State;
use crate::scene::{Action, Deed, Emphasis, Inspection, Note};
use crate::text::Tone;
use leptos::prelude::*;

/// A view that follows the signals that it reads. Its elements are updated in place, so they keep focus and can slide.
pub fn live(view: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    fn erased(view: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
        view.into_any()
    }
    erased(Box::new(view))
}

/// Runs `work` once the page is up to date, and again whenever a signal that it read has changed.
pub fn after_render(work: impl Fn() + 'static) {
    fn erased(work: Box<dyn Fn()>) {
        Effect::new(work);
    }
    erased(Box::new(work));
}

pub struct Button {
    label: String,
    class: &'static str,
    /// Why it cannot act. It stays focusable, so that it can say so.
    blocked: Option<String>,
    pressed: Option<bool>,
    click: Box<dyn Fn()>,
}

pub fn button(label: String, class: &'static str, click: impl Fn() + 'static) -> Button {
    Button { label, class, blocked: None, pressed: None, click: Box::new(click) }
}

impl Button {
    pub fn pressed(self, pressed: bool) -> Button {
        Button { pressed: Some(pressed), ..self }
    }

    pub fn blocked(self, state: State, reason: Option<String>) -> Button {
        let Some(reason) = reason else { return self };
        Button { blocked: Some(reason.clone()), click: Box::new(move || state.notify(reason.clone())), ..self }
    }

    pub fn view(self) -> AnyView {
        let Button { label, class, blocked, pressed, click } = self;
        let flag = |flag: Option<bool>| flag.map(|flag| flag.to_string());
        let (disabled, pressed) = (flag(blocked.as_ref().map(|_| true)), flag(pressed));
        view! {
            <button type="button" class=class aria-disabled=disabled aria-pressed=pressed title=blocked on:click=move |_| click()>
                {label}
            </button>
        }
        .into_any()
    }
}

/// An element with nothing but a class and children.
pub fn element(tag: &'static str, class: &'static str, children: Vec<AnyView>) -> AnyView {
    leptos::html::custom(tag).class(class).child(children).into_any()
}

pub fn text(tag: &'static str, class: &'static str, text: String) -> AnyView {
    element(tag, class, vec![text.into_any()])
}

pub fn nothing() -> AnyView {
    ().into_any()
}

pub fn tone_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Good => "good",
        Tone::Warning => "warning",
        Tone::Bad => "bad",
    }
}

pub fn action(state: State, action: &Action) -> AnyView {
    let class = match action.emphasis {
        Emphasis::Suggested => "suggested",
        Emphasis::Danger => "danger",
        Emphasis::Plain | Emphasis::Tucked => "",
    };
    let deed = action.deed.clone();
    let reason = if let Deed::Blocked(reason) = &deed { Some(reason.clone()) } else { None };
    button(action.label.clone(), class, move || state.perform(&deed)).blocked(state, reason).view()
}

pub fn note(state: State, class: &'static str, note: &Note) -> AnyView {
    let words = text("span", tone_class(note.tone), note.text.clone());
    element("p", class, vec![words, note.action.as_ref().map_or_else(nothing, |offer| action(state, offer))])
}

pub fn table(table: &Inspection, corner: AnyView) -> AnyView {
    let row = |(term, value): &(String, String)| {
        element("div", "", vec![text("dt", "", term.clone()), text("dd", "", value.clone())])
    };
    let heading = element("div", "table-heading", vec![text("h3", "", table.title.clone()), corner]);
    element("div", "table", vec![heading, element("dl", "", table.rows.iter().map(row).collect())])
}
