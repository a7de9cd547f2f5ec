//! Any form, as a dialog that shows the line it will add.

use super::state::State;
use super::tag::{tag, typed};
use super::widgets::{before_paint, button, live, nothing, refusal};
use crate::scene::form::{Form, Input, Prominence};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlDialogElement};

pub fn dialog(state: State) -> AnyView {
    live(move || {
        before_paint(state, show_or_close);
        let desk = state.desk.read();
        let content =
            desk.form.as_ref().map_or_else(nothing, |(form, refused)| content(state, form, refused.as_deref()));
        // Unlike `close`, `cancel` is never sent late, when another form may already be open.
        let dialog = tag("DIALOG", "").on("cancel", move |_| state.desk.write().form = None);
        dialog.maybe("aria-label", desk.form.as_ref().map(|(form, _)| form.title.as_str())).child(content).view()
    })
}

fn show_or_close(state: State) {
    let Some(dialog) = state.find("dialog").map(JsCast::unchecked_into::<HtmlDialogElement>) else { return };
    match (state.desk.read_untracked().form.is_some(), dialog.open()) {
        (true, false) => drop(dialog.show_modal()),
        (false, true) => dialog.close(),
        _ => {}
    }
}

fn content(state: State, form: &Form, refused: Option<&str>) -> AnyView {
    let submit = move |event: &Event| {
        event.prevent_default();
        let form = &mut state.desk.write().form;
        *form = form.take().and_then(|(form, _)| state.act(&form.lines()).err().map(|why| (form, Some(why))));
    };
    let inputs = |prominence| {
        let wanted = form.inputs.iter().enumerate().filter(move |(_, input)| input.prominence == prominence);
        wanted.map(|(index, each)| input(state, index, each))
    };
    let mut fields = tag("DIV", "fields").children(&mut inputs(Prominence::Shown));
    if form.inputs.iter().any(|input| input.prominence == Prominence::Advanced) {
        let details = tag("DETAILS", "").child(tag("SUMMARY", "").text(&state.text("ui.advanced")));
        fields = fields.child(details.children(&mut inputs(Prominence::Advanced)).view());
    }
    let preview = tag("P", "preview")
        .child(tag("SPAN", "").text(&state.text("ui.adds-line")))
        .child(tag("CODE", "").text(&form.lines()));
    let cancel = button("").on("click", move |_| state.desk.write().form = None).text(&state.text("ui.cancel"));
    tag("FORM", "")
        .on("submit", submit)
        .child(tag("H2", "").text(&form.title))
        .child(tag("P", "about").text(&form.about))
        .child(fields.view())
        .child(preview.view())
        .child(tag("DIV", "").with("role", "alert").child(refusal(refused)).view())
        .child(
            tag("DIV", "actions").child(cancel).child(tag("BUTTON", "primary").text(&state.text("ui.submit"))).view(),
        )
        .view()
}

fn change(state: State, index: usize, change: &dyn Fn(&mut Input)) {
    if let Some((form, refused)) = &mut state.desk.write().form {
        change(&mut form.inputs[index]);
        form.drop_rivals_of(index);
        *refused = None;
    }
}

fn input(state: State, index: usize, input: &Input) -> AnyView {
    let mut chips = input.offers.iter().map(|offer| {
        let value = offer.clone();
        let chip = button("chip").pressed(input.has_chosen(offer));
        chip.on("click", move |_| change(state, index, &|input| input.toggle(&value))).text(offer)
    });
    let typing = tag("INPUT", "").with("placeholder", &input.placeholder).literal().with("value", &input.value);
    let typing = typing.on("input", move |event| change(state, index, &|input| input.value = typed(event)));
    tag("DIV", "field")
        .group(&input.label)
        .child(tag("LABEL", "").child(tag("SPAN", "").text(&input.label)).child(typing.view()).view())
        .child(tag("DIV", "chips").children(&mut chips).view())
        .child(tag("P", "about").text(&input.help))
        .view()
}
