//! A service's card: its loop with the next step marked, what it holds, and how its books stand.

use super::tray::{Item, MOST_ITEMS};
use crate::scene::shape::{rounded, text_width};
use crate::scene::{Action, Drawing, Emphasis, Id, Note, Panel, Shape, Stage, form};
use crate::sim::apps::{Call, Duty, Service, Step, Thread};
use crate::sim::client::Life;
use crate::sim::settings::Key;
use crate::sim::{Kind, Name};
use crate::text::{Tone, show_value};

const PILL: i32 = 22;
/// More loops than this are not drawn.
const MOST_THREADS: usize = 4;

impl Stage<'_> {
    pub(super) fn service(&self, service: &Service, width: i32) -> Panel {
        let mut drawing = Drawing { width, ..Drawing::default() };
        let idle = [Thread::default()];
        for (index, thread) in
            if service.threads.is_empty() { &idle } else { &service.threads[..] }.iter().enumerate().take(MOST_THREADS)
        {
            self.program(service, thread, index, &mut drawing);
        }
        self.holdings(service, &mut drawing);
        let mut card = self.panel(Kind::Service, &service.name, &self.service_facts(service), drawing);
        card.badge = self.service_badge(service).map(|(key, tone)| Note::new(self.words.get(key), tone));
        card.caption = Some(if service.is_running() {
            self.crash_note(service)
        } else if let Some(fatal) = service.fatal {
            Note::new(self.words.tell_fatal(&service.name, fatal), Tone::Bad)
        } else {
            Note::new(self.words.get("caption.down"), Tone::Plain)
        });
        card.notes = self.service_notes(service);
        card.actions = self.service_actions(service);
        card
    }

    /// The steps of one thread, wrapped to the card.
    fn program(&self, service: &Service, thread: &Thread, index: usize, drawing: &mut Drawing) {
        let mut steps = service.program(thread);
        // The same step may stand twice in a loop, so the one after it tells which is meant.
        let is_here = |place: &usize| {
            steps.get(place + 1).is_none() || thread.plan.get(1).is_none_or(|after| steps[place + 1] == *after)
        };
        let places = || (0..steps.len()).filter(|place| Some(steps[*place]) == thread.next_step());
        let mut here = places().find(is_here).or(places().next());
        if let (None, Some(detour)) = (here, thread.next_step()) {
            here = Some(steps.len());
            steps.push(detour);
        }
        let left = if service.threads.len() > 1 { 18 } else { 0 };
        let (mut x, mut y) = (left, drawing.height + PILL / 2 + 2);
        if left > 0 {
            drawing.shapes.push(Shape::new(Id::of("thread", &[&service.name, &index]), "start", 0, y + 4).text(
                "caption",
                0,
                (index + 1).to_string(),
            ));
        }
        for (place, step) in steps.iter().enumerate() {
            let is_next = here == Some(place);
            let label = if is_next { format!("▸ {}", step.name()) } else { step.name().into() };
            let width = text_width(step.name(), 11) + 20;
            if x + width > drawing.width && x > left {
                (x, y) = (left, y + PILL + 4);
            }
            let is_detour = matches!(step, Step::Abort | Step::Retry | Step::DeadLetter | Step::Skip | Step::Exit);
            let class = match (is_next, is_detour) {
                (false, _) => "stage",
                (true, false) => "stage next",
                (true, true) => "stage next detour",
            };
            let pill = Shape::new(Id::of("stage", &[&service.name, &index, &place]), class, x + width / 2, y);
            drawing.shapes.push(pill.outline(rounded(width, PILL, PILL / 2)).text("label", 4, label));
            x += width + 3;
        }
        drawing.height = y + PILL / 2 + 6;
    }

    fn holdings(&self, service: &Service, drawing: &mut Drawing) {
        let name = &service.name;
        let waiting = service.requests.iter().map(|request| request.values[0].clone());
        let in_hand = |thread: &'_ Thread| {
            // A relay holds its rows until it has marked them.
            let sent = thread.done.iter().filter(|_| service.duty == Duty::Relay).map(|(job, _)| job);
            sent.chain(&thread.jobs).map(|job| job.fact.name()).collect::<Vec<_>>()
        };
        let held = || service.threads.iter().flat_map(in_hand).chain(waiting.clone());
        let node = super::flow::node_id(Kind::Service, name);
        let item = |(place, value): (usize, Name)| Item {
            id: Id::of("job", &[name, &place, &value]),
            class: "cell copy",
            value: show_value(Some(&value)),
            origin: Some(node),
        };
        self.tray(
            drawing,
            name,
            "tray.in-hand",
            held().take(MOST_ITEMS).enumerate().map(item).collect(),
            held().count(),
            false,
        );
        let buffered = self.world.buffered_by(service);
        if !buffered.is_empty()
            || (service.reads() && service.output.is_some() && !service.settings.flag(Key::OutputWait))
        {
            let items = buffered.iter().take(MOST_ITEMS).enumerate().map(|(place, record)| Item {
                id: Id::of("buffered", &[name, &place, &record.id]),
                class: "cell copy",
                value: show_value(record.value.as_deref()),
                origin: record.value.as_ref().map(|value| Id::of("job", &[name, &0, value])),
            });
            self.tray(drawing, name, "tray.buffer", items.collect(), buffered.len(), false);
        }
        if service.reads() {
            let (work, repeats) = (self.world.ledger().work_of(service.book()), self.world.repeats(service));
            let applied = (0..work.applied.len()).rev().take(MOST_ITEMS).filter_map(|place| {
                let event = work.applied.get(place)?;
                let is_repeat =
                    work.twice.contains(event) && work.applied.iter().take(place).any(|earlier| earlier == event);
                let class = if is_repeat && repeats.contains(event) { "effect twice" } else { "effect" };
                let again = if is_repeat { " ↺" } else { "" };
                Some(Item {
                    id: Id::of("applied", &[name, &place]),
                    class,
                    value: show_value(Some(&event.value)) + again,
                    origin: Some(Id::of("job", &[name, &0, &event.value])),
                })
            });
            self.tray(drawing, name, "tray.applied", applied.collect(), work.applied.len(), true);
        }
    }

    fn service_facts(&self, service: &Service) -> Vec<String> {
        let (words, settings) = (self.words, &service.settings);
        let setting = |key: Key| format!("{}={}", key.spec().name, settings.word(key));
        let mut facts = match service.duty {
            Duty::Source => vec![setting(Key::Publish)],
            Duty::Relay => vec![words.say("fact.lease", &[&words.duration(settings.millis(Key::Lease))])],
            _ if service.is_spring() && service.commits() != "auto" => {
                vec![format!("Spring {}", settings.word(Key::AckMode).to_ascii_uppercase())]
            }
            Duty::ShareConsumer { .. } => vec![
                words.say("fact.share-group", &[service.book()]),
                format!("commit={}", service.commits()),
                words.get(if service.acknowledges_explicitly() { "fact.explicit" } else { "fact.implicit" }),
            ],
            _ => vec![format!("commit={}", service.commits())],
        };
        facts.extend(
            [Key::ProcessedEvents, Key::OrderGuard].into_iter().filter(|key| settings.word(*key) != "off").map(setting),
        );
        facts.extend(
            [Key::NaturalKey, Key::FixTxOffsets, Key::Anonymous, Key::ResetOffsets, Key::Resend]
                .into_iter()
                .filter(|key| settings.flag(*key))
                .map(|key| key.spec().name.into()),
        );
        facts
    }

    pub(super) fn service_badge(&self, service: &Service) -> Option<(&'static str, Tone)> {
        let any = |test: fn(&Thread) -> bool| service.threads.iter().any(test);
        let is_joining = service
            .threads
            .iter()
            .filter_map(|thread| self.world.consumer(&thread.reader))
            .any(|consumer| consumer.is_joining());
        Some(match service.life {
            _ if service.fatal.is_some_and(|fatal| fatal.at_start) => ("state.not-started", Tone::Bad),
            Life::Crashed => ("state.crashed", Tone::Bad),
            Life::Closed => ("state.closed", Tone::Plain),
            Life::Running if service.paused => ("state.paused", Tone::Warning),
            Life::Running if any(|thread| thread.call == Call::Locked) => ("state.locked", Tone::Warning),
            Life::Running if any(Thread::is_blocked) => ("state.calling", Tone::Warning),
            Life::Running if any(|thread| thread.backing_off) => ("state.backing-off", Tone::Warning),
            Life::Running if is_joining => ("state.joining", Tone::Warning),
            Life::Running => return None,
        })
    }

    fn service_actions(&self, service: &Service) -> Vec<Action> {
        let (name, subject, running) = (&service.name, Some(&service.name), service.is_running());
        let live = |action| self.only_if(running, "blocked.down", action);
        let mut actions = vec![live(self.run("do.step", "step", name, ""))];
        if service.duty == Duty::Source {
            actions.insert(0, self.run("do.request", "request", name, &form::next_request(self.world)));
            actions.push(self.ask("do.request-form", "request", subject).tucked());
            actions.push(self.ask("do.traffic", "traffic", subject).tucked());
            actions.extend(service.traffic.as_ref().map(|_| self.run("do.stop-traffic", "stop-traffic", name, "")));
        }
        actions.push(if running {
            self.run("do.crash", "crash", name, "").with(Emphasis::Danger)
        } else {
            self.run("do.restart", "restart", name, "").suggested_if(true)
        });
        let pause = if service.paused {
            self.run("do.resume", "resume", name, "")
        } else {
            self.run("do.pause", "pause", name, "").tucked()
        };
        actions.extend([
            self.ask("do.settings", "alter-service", subject),
            live(pause),
            self.ask("do.fault", "fault", subject).tucked(),
        ]);
        actions.extend((!service.faults.is_empty()).then(|| self.run("do.mend", "mend", name, "")));
        actions.push(live(self.run("do.close", "close", name, "")).tucked());
        actions
    }
}
