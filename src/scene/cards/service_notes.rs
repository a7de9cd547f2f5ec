//! What a service's card says in words: what a crash would cost, and how its books stand.

use crate::scene::{Deed, Note, Stage};
use crate::sim::Name;
use crate::sim::apps::{SUPERVISOR, Service};
use crate::sim::forecast::Damage;
use crate::sim::timers::Timer;
use crate::text::{Tone, show_value};

impl Stage<'_> {
    pub(super) fn crash_note(&self, service: &Service, undisturbed: Option<&Damage>) -> Note {
        let words = self.words;
        let Some(damage) =
            undisturbed.and_then(|undisturbed| Some(self.world.damage_after(Some(service))?.beyond(undisturbed)))
        else {
            return Note::new(words.get("crash.too-much"), Tone::Plain);
        };
        let kinds = [
            ("crash.unpublished", &damage.unpublished, Tone::Bad),
            ("crash.missing", &damage.missing, Tone::Bad),
            ("crash.phantoms", &damage.phantoms, Tone::Bad),
            ("crash.twice", &damage.twice, Tone::Warning),
            ("crash.stopped", &damage.stopped, Tone::Plain),
        ];
        let found: Vec<_> = kinds.iter().filter(|(_, items, _)| !items.is_empty()).collect();
        let part = |(key, items, _): &&(&str, &Vec<(Name, Name)>, Tone)| {
            words.say(
                key,
                &[
                    &self.distinct(&mut items.iter().map(|(book, _)| book)),
                    &self.distinct(&mut items.iter().map(|(_, value)| value)),
                ],
            )
        };
        match found.first() {
            None => Note::new(words.get("forecast.safe"), Tone::Plain),
            Some((.., tone)) => {
                Note::new(words.say("crash.now", &[&found.iter().map(part).collect::<Vec<_>>().join("; ")]), *tone)
            }
        }
    }

    fn distinct(&self, names: &mut dyn Iterator<Item = &Name>) -> String {
        let mut seen = std::collections::HashSet::new();
        self.words.list(&mut names.filter(|name| seen.insert((*name).clone())).map(|name| show_value(Some(name))))
    }

    pub(super) fn service_notes(&self, service: &Service) -> Vec<Note> {
        let (words, work, audit) = (self.words, self.world.ledger().work_of(service.book()), self.world.audit(service));
        let mut notes = Vec::new();
        if service.reads() && matches!(service.effect(), "row" | "total") {
            let total = self.world.total_of(service);
            let tone = match () {
                () if total == audit.expected_total => Tone::Good,
                () if work.twice.is_empty() && audit.phantoms.is_empty() => Tone::Plain,
                () => Tone::Bad,
            };
            notes.push(Note::new(words.say("note.total", &[&total, &audit.expected_total]), tone));
        }
        let lists = [
            ("note.applied-twice", &work.twice, Tone::Bad),
            ("note.reordered", &work.reordered, Tone::Warning),
            ("note.skipped", &work.skipped, Tone::Bad),
            ("note.given-up", &work.given_up, Tone::Warning),
            ("note.phantoms", &audit.phantoms, Tone::Bad),
            ("note.unpublished", &audit.unpublished, Tone::Plain),
            ("note.missing", &audit.missing, Tone::Plain),
        ];
        for (key, values, tone) in lists.into_iter().filter(|(_, values, _)| !values.is_empty()) {
            notes.push(Note::new(words.say(key, &[&self.distinct(&mut values.iter())]), tone));
        }
        for (place, (_, guard)) in work.stopped.iter().enumerate() {
            if work.stopped[..place].iter().all(|(_, earlier)| earlier != guard) {
                let values =
                    self.distinct(&mut work.stopped.iter().filter(|(_, other)| other == guard).map(|(value, _)| value));
                notes.push(Note::new(words.say("note.stopped", &[&guard.name(), &values]), Tone::Good));
            }
        }
        if !service.faults.is_empty() {
            notes.push(Note::new(
                words.say("note.faults", &[&self.distinct(&mut service.faults.iter().map(|fault| &fault.value))]),
                Tone::Warning,
            ));
        }
        notes.extend(service.traffic.as_ref().map(|traffic| {
            Note::new(words.say("note.traffic", &[&traffic.burst, &words.duration(traffic.every)]), Tone::Plain)
        }));
        let mut timers = self.timer_notes(&|timer| match timer {
            Timer::Alarm(alarm) => alarm.about == SUPERVISOR && alarm.name == service.name,
            Timer::Session { consumer, .. } => {
                self.world.owner_of(consumer).is_some_and(|owner| owner.name == service.name)
                    && self.is_of_crashed_member(timer)
            }
            _ => false,
        });
        // The other services go on meanwhile.
        for action in timers.iter_mut().filter_map(|note| note.action.as_mut()) {
            if let Deed::Run(line) = &mut action.deed {
                *line = line.replacen("wait", "run", 1);
            }
        }
        [notes, timers].concat()
    }
}
