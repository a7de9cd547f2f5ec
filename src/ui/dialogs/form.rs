//! Any form of the scene, as a dialog that shows the line it will add.

use super::Modal;
use crate::scene::form::{Form, Input, Prominence};
use crate::ui::lab::use_lab;
use crate::ui::widgets::{Button, Paragraph, Problem, TextInput};
use leptos::prelude::*;
use web_sys::SubmitEvent;

#[component]
pub fn FormDialog(form: Form) -> impl IntoView {
    let (lab, title, about) = (use_lab(), form.title.clone(), form.about.clone());
    let (words, form, refusal) = (lab.words(), RwSignal::new(form), RwSignal::new(None));
    let close = move || lab.form.set(None);
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        match lab.act(&form.read().lines()) {
            Ok(()) => close(),
            Err(why) => refusal.set(Some(why)),
        }
    };
    let field = move |index: usize| {
        let change = move |value| {
            let mut form = form.write();
            form.inputs[index].value = value;
            form.drop_rivals_of(index);
            refusal.set(None);
        };
        view! { <Field input=Memo::new(move |_| form.read().inputs[index].clone()) on_change=change /> }
    };
    let places = |wanted| -> Vec<_> {
        let inputs = &form.read_untracked().inputs;
        (0..inputs.len()).filter(|index| inputs[*index].prominence == wanted).collect()
    };
    let (shown, advanced) = (places(Prominence::Shown), places(Prominence::Advanced));
    view! {
        <Modal name=title.clone() on_close=close>
            <form on:submit=submit>
                <h2>{title}</h2>
                <Paragraph class="about" text=about />
                <div class="fields">
                    {shown.into_iter().map(field).collect_view()}
                    {(!advanced.is_empty()).then(|| view! {
                        <details><summary>{words.get("ui.advanced")}</summary>{advanced.into_iter().map(field).collect_view()}</details>
                    })}
                </div>
                <p class="preview"><span>{words.get("ui.adds-line")}</span><code>{move || form.read().lines()}</code></p>
                <Problem text=refusal.into() />
                <div class="actions">
                    <Button label=words.get("ui.cancel") on_click=close />
                    <button class="primary">{words.get("ui.submit")}</button>
                </div>
            </form>
        </Modal>
    }
}

#[component]
fn Field(input: Memo<Input>, #[prop(into)] on_change: Callback<(String,)>) -> impl IntoView {
    let Input { label, help, placeholder, offers, .. } = input.get_untracked();
    let chip = move |offer: &String| {
        let (label, offer) = (offer.clone(), offer.clone());
        let pressed = input.read().has_chosen(&offer);
        let toggle = move || {
            let mut input = input.get();
            input.toggle(&offer);
            on_change.run((input.value,));
        };
        view! { <Button class="chip" label pressed on_click=toggle /> }
    };
    view! {
        <div class="field" role="group" aria-label=label.clone()>
            <label>
                <span>{label.clone()}</span>
                <TextInput placeholder value=Signal::derive(move || input.read().value.clone()) on_input=on_change />
            </label>
            <div class="chips">{move || offers.iter().map(chip).collect_view()}</div>
            <Paragraph class="about" text=help />
        </div>
    }
}
