//! "Find a failure": searches the scene or a ready-made design, and opens what it finds as a visit.

mod bounds;
mod finder;

pub use finder::Finder;

use super::Popup;
use super::report::{MendUse, ReportView};
use crate::explore::Mend;
use crate::text::grouped;
use crate::ui::shell::use_shell;
use crate::ui::widgets::{Button, Paragraph, Problem};
use bounds::BoundsForm;
use finder::Status;
use leptos::prelude::*;

#[component]
pub fn ExploreDialog() -> impl IntoView {
    let (shell, finder) = (use_shell(), expect_context::<Finder>());
    let words = shell.lab.words();
    on_cleanup(move || finder.close());
    let menu = NodeRef::<leptos::html::Select>::new();
    // The button that was pressed goes, so the menu takes the focus.
    let choose = move |index| {
        finder.choose(index);
        menu.get().map(|menu| menu.focus());
    };
    let option = move |(index, label): (usize, String)| {
        view! { <option value=index prop:selected=index == finder.chosen.get()>{label}</option> }
    };
    let options = move || {
        let mut labels = finder.labels().into_iter().enumerate();
        view! {
            {labels.next().map(option)}
            <optgroup label=shell.lab.words().get("explore.ready-made")>{labels.map(option).collect_view()}</optgroup>
        }
    };
    let offers = move || {
        let offer = move |(index, label)| view! { <Button label on_click=move || choose(index) /> };
        (finder.problem.read().is_some() && finder.outline.read().is_none()).then(|| {
            view! {
                <div class="offers">
                    <Paragraph text=shell.lab.words().get("explore.offer") />
                    {finder.labels().into_iter().enumerate().skip(1).map(offer).collect_view()}
                </div>
            }
        })
    };
    let apply_tried = move || {
        let (script, setting) = finder.tried()?;
        let label = shell.lab.words().say("explore.apply-tried", &[&setting]);
        Some(view! { <Button class="suggested" label on_click=move || finder.apply(&script, &setting) /> })
    };
    let on_replay = Callback::new(move |(script, step)| finder.replay(script, step));
    let on_mend = Callback::new(move |(mend, how): (Mend, MendUse)| match how {
        MendUse::Try => choose(finder.add_mended(mend)),
        MendUse::Apply => finder.apply(&mend.script, &mend.setting),
    });
    view! {
        <Popup name="explore">
            <div class="finder">
                <div class="asking">
                    <Paragraph class="about" text=words.get("explore.lead") />
                    <label>
                        {words.get("explore.design")}
                        <select node_ref=menu on:change=move |event| choose(event_target_value(&event).parse().unwrap_or(0))>
                            {options}
                        </select>
                    </label>
                    {apply_tried}
                    <DesignScript />
                    {move || finder.outline.get().map(|outline| view! {
                        <BoundsForm bounds=outline.bounds services=outline.services on_change=move |bounds| finder.search_within(bounds) />
                    })}
                </div>
                <div class="outcome">
                    <Progress />
                    <Problem text=finder.problem.into() />
                    {offers}
                    {move || finder.report.get().map(|report| view! { <ReportView report on_replay on_mend /> })}
                </div>
            </div>
        </Popup>
    }
}

/// What is searched, unless that is the scene as the user wrote it.
#[component]
fn DesignScript() -> impl IntoView {
    let (shell, finder) = (use_shell(), expect_context::<Finder>());
    move || {
        let outline = finder.outline.get().filter(|outline| finder.chosen.get() > 0 || outline.derived.is_some())?;
        let (words, is_derived) = (shell.lab.words(), outline.derived.is_some());
        let script = outline.derived.unwrap_or(outline.script);
        let lines = script.lines().filter(|line| !line.starts_with('#') || line.starts_with("# explore:"));
        let shown = lines.collect::<Vec<_>>().join("\n").trim().to_string();
        let open = move || shell.visit_own(script.clone(), None, "explore.visit-design");
        Some(view! {
            <details class="design" open=is_derived>
                <summary>{words.get(if is_derived { "explore.derived-script" } else { "explore.its-script" })}</summary>
                <pre tabindex="0">{shown}</pre>
                <Button class="quiet" label=words.get("explore.open-design") on_click=open />
            </details>
        })
    }
}

#[component]
fn Progress() -> impl IntoView {
    let (shell, finder) = (use_shell(), expect_context::<Finder>());
    move || {
        let (status, words) = (finder.status.get(), shell.lab.words());
        let (is_busy, key) = match status {
            Status::Busy(key) => (true, key),
            Status::Ended(key) => (false, key),
        };
        let states = Some(finder.states.get()).filter(|states| is_busy && *states > 0);
        let act = move || if is_busy { finder.cancel() } else { finder.search() };
        view! {
            <div class="running" class:busy=is_busy>
                <Button label=words.get(if is_busy { "explore.cancel" } else { "explore.again" }) on_click=act />
                <progress />
                <span role="status">{words.get(key)}</span>
                // Kept out of the status, which a screen reader would read at every change.
                <span class="about">{states.map(|states| words.say("explore.progress", &[&grouped(states as i64)]))}</span>
            </div>
        }
    }
}
