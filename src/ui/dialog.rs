//! Any form, as a dialog that shows the line it will add.

use super::state::State;
use super::widgets::{after_render, button, element, live, nothing, text};
use crate::scene::form::{Form, Input, Prominence};
use leptos::prelude::*;

pub fn dialog(state: State) -> AnyView {
    let dialog = NodeRef::<leptos::html::Dialog>::new();
    let refusal = RwSignal::new(None::<String>);
    after_render(move || {
        let (Some(dialog), wanted) = (dialog.get(), state.form.read().is_some()) else { return };
        refusal.set(None);
        request_animation_frame(move || match (wanted, dialog.open()) {
            (true, false) => drop(dialog.show_modal()),
            (false, true) => dialog.close(),
            _ => {}
        });
    });
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let Some(lines) = state.form.read_untracked().as_ref().map(Form::lines) else { return };
        match state.act(&lines) {
            Ok(()) => state.form.set(None),
            Err(why) => refusal.set(Some(why)),
        }
    };
    let content =
        live(move || state.form.read().as_ref().map_or_else(nothing, |form| content(state, form, refusal.get())));
    // Unlike `close`, `cancel` is never sent late, when another form may already be open.
    view! {
        <dialog node_ref=dialog aria-labelledby="form-title" on:cancel=move |_: web_sys::Event| state.form.set(None)>
            <form on:submit=submit>{content}</form>
        </dialog>
    }
    .into_any()
}

fn content(state: State, form: &Form, refusal: Option<String>) -> AnyView {
    let inputs = |prominence| -> Vec<AnyView> {
        let wanted = form.inputs.iter().enumerate().filter(|(_, input)| input.prominence == prominence);
        wanted.map(|(index, each)| input(state, index, each)).collect()
    };
    let (mut fields, mut advanced) = (inputs(Prominence::Shown), inputs(Prominence::Advanced));
    if !advanced.is_empty() {
        advanced.insert(0, text("summary", "", state.text("ui.advanced")));
        fields.push(element("details", "", advanced));
    }
    let cancel = button(state.text("ui.cancel"), "", move || state.form.set(None)).view();
    view! {
        <h2 id="form-title">{form.title.clone()}</h2>
        {text("p", "about", form.about.clone())}
        {element("div", "fields", fields)}
        {element("p", "preview", vec![text("span", "", state.text("ui.adds-line")), text("code", "", form.lines())])}
        <div role="alert">{refusal.map_or_else(nothing, |refusal| text("p", "refusal", refusal))}</div>
        <div class="actions">{cancel} <button class="primary">{state.text("ui.submit")}</button></div>
    }
    .into_any()
}

fn input(state: State, index: usize, input: &Input) -> AnyView {
    let change = move |change: &dyn Fn(&mut Input)| {
        if let Some(input) = state.form.write().as_mut().and_then(|form| form.inputs.get_mut(index)) {
            change(input);
        }
    };
    let chip = |offer: &String| {
        let value = offer.clone();
        button(offer.clone(), "chip", move || change(&|input| input.toggle(&value)))
            .pressed(input.has_chosen(offer))
            .view()
    };
    view! {
        <div class="field" role="group" aria-label=input.label.clone()>
            <label>
                {text("span", "", input.label.clone())}
                <input
                    placeholder=input.placeholder.clone()
                    spellcheck="false"
                    autocapitalize="off"
                    prop:value=input.value.clone()
                    on:input=move |event| change(&|input| input.value = event_target_value(&event))
                />
            </label>
            {element("div", "chips", input.offers.iter().map(chip).collect())}
            {text("p", "about", input.help.clone())}
        </div>
    }
    .into_any()
}
