//! The lag chart with its alerts, and a card for each group that Burrow watches.

mod axes;
mod chart;
mod window;

use crate::scene::{Action, Deed, Emphasis, Id, Note, Panel, Stage};
use crate::script::words::quote;
use crate::sim::monitors::{Alert, AlertState, Burrow, Report, Status};
use crate::sim::settings::Key;
use crate::sim::timers::{AlarmKind, Timer};
use crate::sim::{Kind, Name};
use crate::text::Tone;

const MOST_GROUPS: usize = 6;

impl Stage<'_> {
    /// The groups that the monitors show.
    pub(in crate::scene) fn monitored(&self) -> Vec<Name> {
        let named = self.world.monitors().charted.as_ref();
        let mut groups = self.world.names(&[Kind::Group]);
        groups.retain(|group| named.is_none_or(|named| named.is_empty() || named.contains(group)));
        groups
    }

    pub(in crate::scene) fn monitors_actions(&self) -> Vec<Action> {
        let is_on_offer = !self.world.monitors().has_chart() && !self.world.groups().is_empty();
        is_on_offer.then(|| self.action("do.add-chart", Deed::Run("chart".into()))).into_iter().collect()
    }

    /// Each as wide as the scene.
    pub(in crate::scene) fn monitors_panels(&self, width: i32) -> Vec<Panel> {
        let monitors = self.world.monitors();
        if !monitors.has_chart() {
            return Vec::new();
        }
        let mut groups = self.monitored();
        let mut facts = vec![self.words.get("fact.total-lag")];
        if groups.len() > MOST_GROUPS {
            facts.push(self.words.say("fact.groups-left-out", &[&(groups.len() - MOST_GROUPS)]));
            groups.truncate(MOST_GROUPS);
        }
        let mut panel =
            self.panel(Kind::Chart, &self.words.get("chart.name").into(), &facts, self.chart(&groups, width));
        panel.id = Id::of("chart", &[]);
        let firing = monitors.alerts.iter().filter(|alert| alert.states.last() == AlertState::Firing).count();
        panel.badge = (firing > 0).then(|| Note::new(self.words.count("state.firing", firing, &[&firing]), Tone::Bad));
        if groups.iter().all(|group| monitors.lags.get(group).is_none_or(|lags| lags.samples().is_empty())) {
            panel.caption = Some(Note::new(self.words.get("caption.chart.no-commit"), Tone::Plain));
        } else if self.world.now().0 == 0 {
            panel.caption = Some(Note::new(self.words.get("caption.chart.no-time"), Tone::Plain));
        }
        panel.notes = monitors.alerts.iter().map(|alert| self.alert_note(alert)).collect();
        panel.actions = self.chart_actions();
        vec![panel]
    }

    fn chart_actions(&self) -> Vec<Action> {
        let monitors = self.world.monitors();
        let on_groups = |label, form| {
            self.only_if(!self.world.groups().is_empty(), "blocked.nothing-to-watch", self.ask(label, form, None))
        };
        let on_status = on_groups("do.alert-status", "alert:alert-status").tucked();
        let mut actions = vec![
            self.ask(if monitors.burrow.is_some() { "do.burrow-settings" } else { "do.start-burrow" }, "burrow", None),
            on_groups("do.alert-total", "alert:alert-total"),
            on_groups("do.alert-partition", "alert:alert-partition").tucked(),
            self.only_if(monitors.burrow.is_some(), "blocked.no-burrow", on_status),
        ];
        actions.extend((self.world.groups().len() > 1).then(|| self.ask("do.choose-groups", "chart", None).tucked()));
        for Alert { rule, .. } in &monitors.alerts {
            let (label, line) =
                (self.words.say("do.remove-alert", &[&rule.name]), format!("remove-alert {}", quote(&rule.name)));
            actions.push(Action { label, deed: Deed::Run(line), emphasis: Emphasis::Tucked });
        }
        actions
    }

    fn alert_note(&self, Alert { rule, states, .. }: &Alert) -> Note {
        let (key, tone) = match states.last() {
            AlertState::Inactive => ("note.alert-inactive", Tone::Plain),
            AlertState::Pending => ("note.alert-pending", Tone::Warning),
            AlertState::Firing => ("note.alert-firing", Tone::Bad),
        };
        let mut note = Note::new(self.words.say(key, &[&rule.name, &self.words.condition(rule)]), tone);
        if tone == Tone::Warning
            && let Some(timer) = self.monitor_timer(&[AlarmKind::Alert], &rule.name)
        {
            (note.text, note.action) = (format!("{} {}", note.text, timer.text), timer.action);
        }
        note
    }

    fn monitor_timer(&self, kinds: &[AlarmKind], name: &Name) -> Option<Note> {
        let is_it =
            |timer: &Timer| matches!(timer, Timer::Alarm(alarm) if kinds.contains(&alarm.kind) && alarm.name == *name);
        self.timer_notes(&is_it).pop()
    }

    pub(super) fn monitors_cards(&self, width: i32) -> Vec<Panel> {
        let Some(burrow) = &self.world.monitors().burrow else { return Vec::new() };
        self.monitored().iter().take(MOST_GROUPS).map(|group| self.burrow_card(burrow, group, width)).collect()
    }

    fn burrow_card(&self, burrow: &Burrow, group: &Name, width: i32) -> Panel {
        let (reports, status) = (burrow.reports(group), burrow.status(group));
        let is_chosen = |report: &&Report| self.view.focus.as_ref().is_some_and(|(at, _)| at == report.at);
        let shown = reports.iter().find(is_chosen).copied().or_else(|| burrow.worst(group));
        let totals = burrow.total_lag(group).zip(burrow.most_behind(group));
        let facts = totals.map(|(total, most)| format!("totallag {total} · maxlag {}", most.lag));
        let drawing = shown.map(|shown| self.burrow_drawing(burrow, group, &reports, &shown, width));
        let name = format!("Burrow: {group}").into();
        let mut card = self.panel(Kind::Monitor, &name, facts.as_slice(), drawing.unwrap_or_default());
        card.badge = Some(Note::new(status.name().into(), status.tone()));
        card.caption = Some(match shown {
            None => Note::new(self.words.get("caption.burrow.not-found"), Tone::Plain),
            Some(Report { rule, .. }) => {
                let tone = if rule.status() == Status::Ok { Tone::Plain } else { rule.status().tone() };
                Note::new(format!("{}: {}", rule.status().name(), self.words.get(rule.key())), tone)
            }
        });
        // An expiry a week away would be on every card.
        let first = usize::from(!burrow.settings.is_given(Key::BurrowExpireGroup));
        card.notes.extend(self.monitor_timer(
            &[Status::NotFound, Status::Ok, Status::Warn, Status::Err].map(AlarmKind::Burrow)[first..],
            group,
        ));
        card
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
