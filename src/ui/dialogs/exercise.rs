//! The dialog that makes an exercise of the scene, and gives its link, its QR code and its file.

use super::Popup;
use super::address::AddressField;
use super::drawing::save_text;
use super::qr::Qr;
use crate::lesson::exercise;
use crate::lesson::exercise::draft::{Check, Draft, checks};
use crate::ui::shell::use_shell;
use crate::ui::widgets::{Button, Checkbox, Copyable, Paragraph, Problem, TextInput};
use leptos::prelude::*;

#[component]
pub fn ExerciseDialog() -> impl IntoView {
    let shell = use_shell();
    let (lab, draft, words) = (shell.lab, shell.exercise, shell.lab.words());
    let (start, steps) = untrack(|| (RwSignal::new(lab.step()), lab.steps()));
    let offered = Memo::new(move |_| checks(&lab.timeline.read(), start.get(), &lab.words()));
    Effect::new(move || {
        let checks = offered.get().into_iter().filter(|check| !check.holds_at_start).take(1).collect();
        draft.update(|draft| (draft.start, draft.checks) = (start.get(), checks));
    });
    let script = Memo::new(move |_| {
        let (draft, words) = (draft.read(), lab.words());
        let script = draft.write(&lab.timeline.read());
        match exercise::read(&script, &words) {
            _ if draft.task.trim().is_empty() => Err(words.get("exercise.needs-task")),
            _ if draft.checks.is_empty() && draft.more.trim().is_empty() => Err(words.get("exercise.needs-goal")),
            Err(problem) => Err(problem.cause),
            Ok(_) => Ok(script),
        }
    });
    let link = Memo::new(move |_| shell.exercise_link(script.get()?, &shell.address.get()));
    // An empty form is no mistake.
    let problem = move || link.get().err().filter(|_| !draft.read().task.trim().is_empty());

    let field = move |key, text: fn(&mut Draft) -> &mut String| {
        let value = Signal::derive(move || text(&mut draft.get()).clone());
        let on_input = move |typed: String| *text(&mut draft.write()) = typed;
        view! { <label>{lab.words().get(key)} <TextInput value placeholder=String::new() on_input /></label> }
    };
    let tick = move |check: Check| {
        let (label, checked) = (check.label.clone(), draft.read().checks.contains(&check));
        let on_change = move |is_on: bool| {
            draft.write().checks.retain(|other| *other != check);
            draft.write().checks.extend(is_on.then(|| check.clone()));
        };
        view! { <Checkbox label checked on_change /> }
    };
    let about_start = move || match lab.timeline.read().step(start.get() + 1) {
        Some(next) => lab.words().say("exercise.solution-from", &[&start.get(), &next.code()]),
        None => lab.words().get("exercise.no-solution"),
    };
    let ways_out = move || match (script.get(), link.get()) {
        (Ok(script), Ok(link)) => {
            let (words, file, text) = (lab.words(), script.clone(), link.clone());
            view! {
                <Copyable name=words.get("share.link") text=text.into() rows=1 is_main=true />
                <div class="actions">
                    <Button label=words.get("exercise.try") on_click=move || shell.open_exercise(script.clone(), false) />
                    <Button label=words.say("embed.download", &[&"exercise.lab"]) on_click=move || save_text("exercise.lab", &file, "") />
                </div>
                <Qr link />
            }
            .into_any()
        }
        _ => view! { <Paragraph class="about" text=lab.words().get("exercise.needs-task") /> }.into_any(),
    };
    view! {
        <Popup name="exercise">
            <div class="columns">
                <div>
                    {field("exercise.task", |draft| &mut draft.task)}
                    <label>
                        {words.get("exercise.start")}
                        <input type="range" max=steps prop:value=start.get_untracked() on:input=move |event| start.set(event_target_value(&event).parse().unwrap_or(0)) />
                        <span class="about">{about_start}</span>
                    </label>
                    <fieldset><legend>{words.get("exercise.goal")}</legend>{move || offered.get().into_iter().map(tick).collect_view()}</fieldset>
                    <label>
                        {words.get("exercise.more")}
                        <textarea rows=2 spellcheck="false" prop:value=draft.get_untracked().more on:input=move |event| draft.write().more = event_target_value(&event) />
                    </label>
                    {field("exercise.heading", |draft| &mut draft.title)}
                    {field("exercise.hint", |draft| &mut draft.hint)}
                </div>
                <div class="result"><Problem text=Signal::derive(problem) />{ways_out}</div>
            </div>
            <AddressField />
        </Popup>
    }
}
