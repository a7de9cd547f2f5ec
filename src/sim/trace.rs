//! What one command has done so far.

use super::settings::Settings;
use super::{Event, Failure, Name, World};

/// Collects the events of one command and, if asked, the world at each beat.
#[derive(Default)]
pub struct Trace {
    pub(super) events: Vec<Event>,
    /// How many of them the parts that react to others have seen.
    pub(super) noticed: usize,
    hushed: bool,
    pub(super) pauses: Option<Vec<(World, usize)>>,
}

/// Each beat costs a copy of the world, so a huge transaction shows its last markers together.
const MAX_BEATS: usize = 64;

impl Trace {
    pub(super) fn with_beats() -> Trace {
        Trace { pauses: Some(Vec::new()), ..Trace::default() }
    }

    pub(super) fn emit(&mut self, event: impl Into<Event>) {
        let event = event.into();
        event.spend();
        self.events.push(event);
    }

    pub(super) fn since(&self, from: usize) -> &[Event] {
        &self.events[from..]
    }

    /// The first of them.
    pub(super) fn failure_since(&self, from: usize) -> Option<Failure> {
        let failed = |event: &Event| if let Event::Failed { failure, .. } = event { Some(*failure) } else { None };
        self.since(from).iter().find_map(failed)
    }

    pub(super) fn len(&self) -> usize {
        self.events.len()
    }

    /// Drops the events of an attempt that changed nothing.
    pub(super) fn take_back(&mut self, keep: usize) {
        self.events.truncate(keep);
    }

    pub(super) fn fail(&mut self, who: &Name, failure: Failure) {
        self.emit(Event::Failed { who: who.clone(), failure });
    }

    pub(super) fn warn_ignored(&mut self, settings: &Settings) {
        for (setting, _) in &settings.ignored {
            self.emit(Event::SettingIgnored { setting });
        }
    }

    /// While hushed, [`Trace::beat`] does nothing.
    pub(super) fn hush(&mut self, hushed: bool) {
        self.hushed = hushed;
    }

    /// Joins the end of a command to the beat before it, if nothing since is worth a beat of its own.
    pub(super) fn drop_last_beat_unless(&mut self, is_news: fn(&Event) -> bool) {
        let Trace { events, pauses, .. } = self;
        pauses.as_mut().and_then(|pauses| pauses.pop_if(|(_, seen)| !events[*seen..].iter().any(is_news)));
    }

    pub(super) fn forget_failures(&mut self, from: usize) {
        let mut recent = self.events.split_off(from);
        recent.retain(|event| !matches!(event, Event::Failed { .. }));
        self.events.append(&mut recent);
    }

    pub(super) fn beat(&mut self, world: &World) {
        if let Some(pauses) = self.pauses.as_mut().filter(|pauses| pauses.len() < MAX_BEATS && !self.hushed) {
            pauses.push((world.clone(), self.events.len()));
        }
    }
}
