//! What the lab remembers, and everything that can be asked of it.

use crate::scene::form::Form;
use crate::scene::{Deed, Pick};
use crate::sim::{Offset, TopicPartition};
use crate::text::Catalogue;
use crate::timeline::Session;
use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use std::fmt::Display;
use std::sync::Arc;

/// How long a step stays on screen at normal speed.
const STEP_MILLIS: u32 = 1700;
/// How long each marker of a transaction does, when a click has ended it.
const BEAT_MILLIS: u32 = 900;

#[derive(Clone, Copy, PartialEq)]
pub enum Controls {
    Figure,
    Player,
    Full,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Playback {
    #[default]
    Paused,
    Playing,
    /// Showing the remaining moments of a step that was just added.
    Finishing,
}

/// Where the viewer is looking.
#[derive(Clone, Default)]
pub struct Gaze {
    pub width: i32,
    pub selected: Option<Pick>,
    pub focus: Option<(TopicPartition, Offset)>,
}

/// The state of the controls around the picture.
#[derive(Clone, Default)]
pub struct Chrome {
    pub playback: Playback,
    /// An index into [`SPEEDS`].
    pub speed: usize,
    /// A message, and whether to offer Undo beside it.
    pub notice: Option<(String, bool)>,
}

/// Each with its label and its percentage.
pub const SPEEDS: [(&str, u32); 4] = [("1", 100), ("2", 200), ("4", 400), ("0.5", 50)];

#[derive(Clone, Copy)]
pub struct State {
    pub session: RwSignal<Session>,
    pub words: RwSignal<Arc<Catalogue>>,
    pub controls: RwSignal<Controls>,
    pub gaze: RwSignal<Gaze>,
    pub chrome: RwSignal<Chrome>,
    pub form: RwSignal<Option<Form>>,
    /// Dropping it cancels it, so a paused lab has no timer.
    timer: StoredValue<Option<Timeout>, LocalStorage>,
}

impl State {
    pub fn new(catalogue: &str, controls: Controls) -> State {
        State {
            session: RwSignal::default(),
            words: RwSignal::new(Arc::new(Catalogue::parse(catalogue))),
            controls: RwSignal::new(controls),
            gaze: RwSignal::default(),
            chrome: RwSignal::default(),
            form: RwSignal::default(),
            timer: StoredValue::new_local(None),
        }
    }

    /// A change of language rebuilds the whole lab, so nothing needs to watch for it.
    pub fn words(self) -> Arc<Catalogue> {
        self.words.get_untracked()
    }

    pub fn text(self, key: &str) -> String {
        self.say(key, &[])
    }

    pub fn say(self, key: &str, values: &[&dyn Display]) -> String {
        self.words().say(key, values)
    }

    /// Stops playback and changes the session.
    pub fn change(self, change: &dyn Fn(&mut Session)) {
        self.set_playback(Playback::Paused);
        self.chrome.write().notice = None;
        self.gaze.write().focus = None;
        change(&mut self.session.write());
    }

    pub fn notify(self, text: String) {
        self.chrome.write().notice = Some((text, false));
    }

    /// Adds `lines` at the current step. The error is the refusal in words.
    pub fn act(self, lines: &str) -> Result<(), String> {
        let words = self.words();
        let outcome = self.session.write().act(lines);
        let left_behind = outcome.map_err(|(source, mistake)| {
            let complaint = words.spell_complaint(&words.complain(&mistake, &source));
            if self.session.read_untracked().draft().is_some() {
                words.say("ui.fix-first", &[&complaint])
            } else {
                complaint
            }
        })?;
        self.gaze.write().focus = None;
        self.chrome.write().notice =
            (left_behind > 0).then(|| (words.count("ui.forked", left_behind, &[&left_behind]), true));
        self.set_playback(Playback::Finishing);
        Ok(())
    }

    pub fn perform(self, deed: &Deed) {
        match deed {
            Deed::Run(line) => self.act(line).unwrap_or_else(|refusal| self.notify(refusal)),
            Deed::Ask(request) => {
                self.set_playback(Playback::Paused);
                self.form.set(Form::new(request, &self.session.read_untracked().moment().world, &self.words()));
            }
            Deed::Select(pick) => {
                let mut gaze = self.gaze.write();
                gaze.selected = pick.clone().filter(|pick| gaze.selected.as_ref() != Some(pick));
                if let Some(Pick::Cell(at, offset)) = pick {
                    gaze.focus = Some((at.clone(), *offset));
                }
            }
            Deed::Focus(at, offset) => self.gaze.write().focus = Some((at.clone(), *offset)),
            Deed::Blocked(reason) => self.notify(reason.clone()),
        }
    }

    /// Plays on from here, or from the start if this is the end.
    pub fn play(self) {
        self.change(&|session| {
            if session.is_at_end() {
                session.go(0);
            }
            session.next();
        });
        self.set_playback(Playback::Playing);
    }

    pub fn set_playback(self, wanted: Playback) {
        let session = self.session.read_untracked();
        let pause = match wanted {
            Playback::Playing if !session.is_at_end() => {
                Some(STEP_MILLIS * 100 / SPEEDS[self.chrome.read_untracked().speed].1)
            }
            Playback::Finishing if session.is_mid_step() => Some(BEAT_MILLIS),
            _ => None,
        };
        let tick = move || {
            self.gaze.write().focus = None;
            self.session.write().next();
            self.set_playback(wanted);
        };
        self.timer.set_value(pause.map(|millis| Timeout::new(millis, tick)));
        self.chrome.write().playback = pause.map_or(Playback::Paused, |_| wanted);
    }
}
