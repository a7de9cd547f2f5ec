//! Any form of the scene, as a dialog that shows the line it will add.

use super::Modal;
use crate::scene::form::{Form, Input, Objection, Prominence};
use crate::ui::lab::use_lab;
use crate::ui::widgets::{Button, Paragraph, Problem, TextInput};
use leptos::html;
use leptos::prelude::*;
use web_sys::SubmitEvent;

const MISTAKE_ID: &str = "field-mistake";

#[component]
pub fn FormDialog(form: Form) -> impl IntoView {
    let (lab, title, about) = (use_lab(), form.title.clone(), form.about.clone());
    let (words, form, refusal) = (lab.words(), RwSignal::new(form), RwSignal::new(None));
    let close = move || lab.form.set(None);
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let lines = form.read().lines();
        let Some(Err(text)) = (!lines.is_empty()).then(|| lab.act(&lines)) else { return close() };
        // With a draft or work under way, it is not the form that was refused.
        let session = lab.session.read_untracked();
        let was_tried = session.draft().is_none() && session.progress().is_none();
        let world = was_tried.then(|| session.timeline().world_after(session.step()));
        let objection = world.and_then(|world| form.read().objection(world, &lab.words()));
        refusal.set(objection.or(Some(Objection { input: None, text })));
    };
    let mistake_at = move |input: Option<usize>| {
        Signal::derive(move || refusal.get().filter(|it: &Objection| it.input == input).map(|it| it.text))
    };
    let field = move |index: usize| {
        let change = move |value| {
            form.write().fill(index, value);
            refusal.set(None);
        };
        let input = Memo::new(move |_| form.read().inputs[index].clone());
        view! { <Field input mistake=mistake_at(Some(index)) on_change=change /> }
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
                <Problem text=mistake_at(None) />
                <div class="actions">
                    <Button label=words.get("ui.cancel") on_click=close />
                    <button class="primary">{words.get("ui.submit")}</button>
                </div>
            </form>
        </Modal>
    }
}

#[component]
fn Field(
    input: Memo<Input>,
    mistake: Signal<Option<String>>,
    #[prop(into)] on_change: Callback<(String,)>,
) -> impl IntoView {
    let Input { label, help, placeholder, offers, .. } = input.get_untracked();
    let node_ref = NodeRef::<html::Input>::new();
    Effect::new(move || {
        let (is_wrong, Some(field)) = (mistake.read().is_some(), node_ref.get()) else { return };
        for (name, value) in [("aria-invalid", "true"), ("aria-describedby", MISTAKE_ID)] {
            _ = if is_wrong { field.set_attribute(name, value) } else { field.remove_attribute(name) };
        }
        if is_wrong {
            // A field that is folded away cannot take the focus.
            if let Ok(Some(details)) = field.closest("details") {
                _ = details.set_attribute("open", "");
            }
            _ = field.focus();
        }
    });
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
                <TextInput node_ref placeholder value=Signal::derive(move || input.read().value.clone()) on_input=on_change attr:autofocus=true />
            </label>
            <div class="chips">{move || offers.iter().map(chip).collect_view()}</div>
            {move || mistake.get().map(|text| view! { <p id=MISTAKE_ID class="refusal" role="alert">{text}</p> })}
            <Paragraph class="about" text=help />
        </div>
    }
}
