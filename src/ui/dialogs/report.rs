//! What a failure search has found.

use crate::explore::{Answer, Failure, Finding, Mend, Report};
use crate::script::words::split_comment;
use crate::ui::lab::use_lab;
use crate::ui::widgets::{Button, Paragraph};
use leptos::prelude::*;

#[derive(Clone, Copy)]
pub enum MendUse {
    /// Search the design with it.
    Try,
    /// Make that design the script.
    Apply,
}

#[component]
pub fn ReportView(
    report: Report,
    /// Gets a script, and the step at which to show it.
    on_replay: Callback<(String, usize)>,
    /// Without it, a mend has no button and the stories stay folded.
    #[prop(optional)]
    on_mend: Option<Callback<(Mend, MendUse)>>,
) -> impl IntoView {
    let words = use_lab().words();
    let asides =
        |texts: Vec<String>| texts.into_iter().map(|text| view! { <Paragraph class="about" text /> }).collect_view();
    let first_failure =
        report.properties.iter().position(|finding| finding.failure.is_some()).filter(|_| on_mend.is_some());
    let verdict =
        |(index, finding)| view! { <Verdict finding is_open=first_failure == Some(index) on_replay on_mend /> };
    view! {
        <div class="findings">
            <ul aria-label=words.get("explore.verdicts")>{report.properties.into_iter().enumerate().map(verdict).collect_view()}</ul>
            <Paragraph class="about" text=report.summary />
            {(!report.left_out.is_empty()).then(|| view! {
                <div class="left-out"><h3>{words.get("explore.left-out")}</h3>{asides(report.left_out)}</div>
            })}
            {asides(report.notes)}
        </div>
    }
}

#[component]
fn Verdict(
    finding: Finding,
    is_open: bool,
    on_replay: Callback<(String, usize)>,
    on_mend: Option<Callback<(Mend, MendUse)>>,
) -> impl IntoView {
    let (words, Finding { property, title, answer, sentence, failure }) = (use_lab().words(), finding);
    let class = match answer {
        Answer::Holds => "holds",
        Answer::NotFinished => "not-finished",
        Answer::Fails => "fails",
    };
    let failure = failure.map(|Failure { script, fatal_step, story, fatal_in_story, mends, undecided_mends, .. }| {
        let line = |(index, line): (usize, &String)| {
            let (code, comment) = split_comment(line);
            view! { <li class:fatal=index == fatal_in_story><code>{code.raw.trim_end().to_string()}</code><i>{comment.to_string()}</i></li> }
        };
        view! {
            <Button class="primary replay" label=words.get("explore.replay") on_click=move || on_replay.run((script.clone(), fatal_step)) />
            <details open=is_open>
                <summary>{words.say("explore.story", &[&story.len()])}</summary>
                <ol>{story.iter().enumerate().map(line).collect_view()}</ol>
            </details>
            {mends.map(|mends| view! { <Mends mends undecided=undecided_mends on_mend /> })}
        }
    });
    view! {
        <li class=class data-property=property.name()>
            <h3><span>{title}</span>" "<b>{words.get(answer.key())}</b></h3>
            {(!sentence.is_empty()).then(|| view! { <Paragraph text=sentence /> })}
            {(answer == Answer::Holds).then(|| view! { <Paragraph class="about" text=words.get("explore.see-left-out") /> })}
            {failure}
        </li>
    }
}

#[component]
fn Mends(mends: Vec<Mend>, undecided: usize, on_mend: Option<Callback<(Mend, MendUse)>>) -> impl IntoView {
    let words = use_lab().words();
    let item = |mend: Mend| {
        let Mend { setting, sentence, breaks, .. } = mend.clone();
        let button = |(label, how): (&str, MendUse)| {
            let (label, mend, on_mend) = (words.get(label), mend.clone(), on_mend?);
            Some(
                view! { <Button name=format!("{label}: {setting}") label on_click=move || on_mend.run((mend.clone(), how)) /> },
            )
        };
        let buttons = [("explore.try", MendUse::Try), ("explore.apply", MendUse::Apply)].map(button);
        view! { <li class:costly=!breaks.is_empty()><span><code>{setting}</code>" "{sentence}</span>{buttons}</li> }
    };
    view! {
        <Paragraph class="about" text=words.get(if mends.is_empty() { "explore.no-mends" } else { "explore.mends" }) />
        {(!mends.is_empty()).then(|| view! { <ul class="mends">{mends.into_iter().map(item).collect_view()}</ul> })}
        {(undecided > 0).then(|| view! { <Paragraph class="about" text=words.say("explore.undecided", &[&undecided]) /> })}
    }
}
