//! The step's sentence, and the timeline under it.

use super::state::{Controls, Playback, SPEEDS, State};
use super::widgets::{button, element, live, nothing, text, tone_class};
use crate::script::Statement;
use crate::sim::{Command, Instant};
use crate::timeline::Session;
use leptos::prelude::*;

/// With more steps than this, only crashes are marked on the timeline.
const MOST_DOTS: usize = 60;

pub fn dock(state: State) -> AnyView {
    let controls = state.controls.get();
    let story = live(move || story(state));
    let transport = (controls != Controls::Figure).then(|| {
        let parts = vec![live(move || buttons(state)), live(move || scrubber(state)), live(move || extras(state))];
        element("div", "transport", parts)
    });
    view! {
        <div class="dock">
            <div class="notice-area" role="status">{live(move || notice(state))}</div>
            <div class="story" aria-live=(controls != Controls::Figure).then(|| "polite".to_string())>{story}</div>
            {transport}
        </div>
    }
    .into_any()
}

pub fn draft_refusal(state: State, session: &Session) -> Option<String> {
    let words = state.words();
    session.draft().map(|(text, mistake)| words.spell_complaint(&words.complain(mistake, text)))
}

fn story(state: State) -> AnyView {
    let session = state.session.read();
    // With full controls the editor shows the refusal, beside its line.
    if let Some(refusal) = draft_refusal(state, &session).filter(|_| state.controls.get_untracked() != Controls::Full) {
        return text("p", "refusal", refusal);
    }
    let told = state.words().narrate(session.moment());
    let comment = session.timeline().step(session.step()).map_or("", |step| step.comment());
    let why = if comment.is_empty() || session.is_mid_step() { told.why } else { comment.into() };
    let sentence = element("p", "sentence", vec![text("span", tone_class(told.tone), told.sentence)]);
    let warnings = told.warnings.into_iter().map(|warning| text("p", "why warning", warning));
    element("div", "", [sentence, text("p", "why", why)].into_iter().chain(warnings).collect())
}

fn notice(state: State) -> AnyView {
    let Some((message, undoable)) = state.chrome.read().notice.clone() else { return nothing() };
    let undo = button(state.text("ui.undo"), "", move || state.change(&Session::undo));
    let dismiss = button(state.text("ui.dismiss"), "quiet", move || state.chrome.write().notice = None);
    element(
        "div",
        "notice",
        vec![text("span", "", message), if undoable { undo.view() } else { nothing() }, dismiss.view()],
    )
}

fn buttons(state: State) -> AnyView {
    let session = state.session.read();
    let reason = |blocked: bool, key| blocked.then(|| state.text(key));
    let back = button(state.text("ui.back"), "back", move || state.change(&Session::back));
    let step = button(state.text("ui.step"), "forward", move || state.change(&Session::next));
    let play = match state.chrome.read().playback {
        Playback::Playing => button(state.text("ui.pause"), "primary", move || state.set_playback(Playback::Paused)),
        _ => button(state.text("ui.play"), "primary", move || state.play()),
    };
    let back = back.blocked(state, reason(session.step() == 0, "ui.at-start"));
    element(
        "div",
        "buttons",
        vec![back.view(), play.view(), step.blocked(state, reason(session.is_at_end(), "ui.at-end")).view()],
    )
}

fn scrubber(state: State) -> AnyView {
    let session = state.session.read();
    let (timeline, step) = (session.timeline(), session.step());
    let steps = timeline.len();
    let is_crash = |number| {
        matches!(timeline.step(number).map(|step| &step.statement), Some(Statement::Do(Command::Crash { .. })))
    };
    let along = |class: &'static str, number: usize| {
        view! { <i class=class style=("--at", format!("calc({number} / {})", steps.max(1)))></i> }.into_any()
    };
    let marked = (0..=steps).filter(|number| steps <= MOST_DOTS || is_crash(*number)).take(MOST_DOTS + 1);
    let dots = marked.map(|number| {
        along(
            if is_crash(number) {
                "crash"
            } else if number <= step {
                "past"
            } else {
                ""
            },
            number,
        )
    });
    let marks = element("div", "marks", [along("progress", step)].into_iter().chain(dots).collect());
    let scrub = move |event| {
        let number = event_target_value(&event).parse().unwrap_or(0);
        state.change(&|session| session.go(number));
    };
    view! {
        <div class="scrubber">
            {marks}
            <input
                type="range"
                min="0"
                max=steps.to_string()
                prop:value=step.to_string()
                aria-label=state.text("ui.timeline")
                aria-valuetext=state.say("ui.place", &[&step, &steps])
                on:input=scrub
            />
        </div>
    }
    .into_any()
}

fn extras(state: State) -> AnyView {
    let (session, words) = (state.session.read(), state.words());
    let mut place = vec![words.say("ui.place", &[&session.step(), &session.timeline().len()])];
    let ((beat, beats), elapsed) = (session.beat(), session.moment().world.now() - Instant(0));
    place.extend((beats > 1).then(|| words.say("ui.beat", &[&(beat + 1), &beats])));
    place.extend((elapsed.0 > 0).then(|| words.say("ui.clock", &[&words.duration(elapsed)])));
    let speed = state.chrome.read().speed;
    let faster = button(words.say("ui.speed", &[&SPEEDS[speed].0]), "quiet", move || {
        state.chrome.write().speed = (speed + 1) % SPEEDS.len()
    });
    let mut parts = vec![text("span", "place", place.join(" · ")), faster.view()];
    if state.controls.get_untracked() == Controls::Full {
        let undo = button(words.get("ui.undo"), "quiet", move || state.change(&Session::undo));
        let redo = button(words.get("ui.redo"), "quiet", move || state.change(&Session::redo));
        parts.push(undo.blocked(state, (!session.can_undo()).then(|| words.get("ui.nothing-to-undo"))).view());
        parts.push(redo.blocked(state, (!session.can_redo()).then(|| words.get("ui.nothing-to-redo"))).view());
    }
    element("div", "extras", parts)
}
