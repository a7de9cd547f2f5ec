//! A moment as panels of positioned shapes. The page animates them, and exports write them as SVG.

mod action;
pub mod books;
mod cards;
pub mod form;
mod inspect;
mod keys;
mod log;
mod offsets_log;
mod shape;
mod slots;
mod tables;
mod thumbnail;
mod timers;

pub use action::{Action, Deed, Emphasis};
pub use inspect::Inspection;
pub use offsets_log::requests_for_offsets;
pub use shape::{Drawing, Id, Layer, Shape, Text, fit, rounded, text_width};
pub use slots::{Slot, Slots};
pub use tables::Table;
pub use thumbnail::{Row, Thumbnail};

use crate::limits::DRAWING_WORK;
use crate::limits::work;
use crate::sim::apps::Service;
use crate::sim::forecast::{Baseline, Forecast, Unfinished};
use crate::sim::ledger::Audit;
use crate::sim::timers::Timer;
use crate::sim::{Event, Identity, Instant, Kind, MessageId, Name, Offset, TopicPartition, World};
use crate::text::{Catalogue, Tone};
use crate::timeline::{Moment, Played};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Between panels, in pixels. `style/lab.css` has the same figures.
pub const GAP: i32 = 14;
/// From a panel's outer edge to its content.
pub const PADDING: i32 = 17;
const NARROWEST_CARD: i32 = 316;
const MOST_COLUMNS: i32 = 4;

/// The order of panels.
pub const SORTS: [Kind; 15] = [
    Kind::Flow,
    Kind::Topic,
    Kind::Chart,
    Kind::Service,
    Kind::Database,
    Kind::Monitor,
    Kind::Consumer,
    Kind::Group,
    Kind::ShareConsumer,
    Kind::ShareGroup,
    Kind::Producer,
    Kind::Broker,
    Kind::Queue,
    Kind::Connection,
    Kind::QueueManager,
];

/// How a world is looked at.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    /// Of the whole scene, in pixels.
    pub width: i32,
    pub selected: Option<Pick>,
    /// A place to bring into view. Without one, the scene follows the moment's events.
    pub focus: Option<(TopicPartition, Offset)>,
    /// Those of the scene shown before, so that logs scroll no more than they must.
    pub windows: Windows,
    /// Whether to show `__consumer_offsets`.
    pub offsets_open: bool,
}

/// The first offset shown of each partition that is in view.
pub type Windows = BTreeMap<TopicPartition, Offset>;

/// Something that can be selected.
#[derive(Clone, Debug, PartialEq)]
pub enum Pick {
    Cell(TopicPartition, Offset),
    Message(Name, MessageId),
    /// A log opened from the flow view.
    Topic(Name),
    /// An event whose path is shown.
    Fact(Identity),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The wide ones, and then cards, each one column wide.
    pub panels: Vec<Panel>,
    pub columns: i32,
    pub windows: Windows,
    /// What can be done to the world as a whole.
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    pub id: Id,
    pub kind: Kind,
    pub name: Name,
    /// The kind, in words.
    pub kind_name: String,
    pub facts: String,
    pub badge: Option<Note>,
    pub drawing: Drawing,
    /// The line under the drawing that is always there, such as the crash forecast.
    pub caption: Option<Note>,
    pub notes: Vec<Note>,
    pub actions: Vec<Action>,
    pub inspection: Option<Inspection>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Note {
    pub text: String,
    pub tone: Tone,
    pub action: Option<Action>,
    /// Whether it tells of the future, which a lesson hides until the reader has predicted it.
    pub foretells: bool,
}

impl Panel {
    /// Its place in [`SORTS`].
    pub fn sort(&self) -> usize {
        SORTS.iter().position(|kind| *kind == self.kind).unwrap_or(0)
    }

    /// Whether it is as wide as the scene, not one column.
    pub fn is_wide(&self) -> bool {
        matches!(self.kind, Kind::Flow | Kind::Topic | Kind::Chart)
    }
}

impl Note {
    fn new(text: String, tone: Tone) -> Note {
        Note { text, tone, ..Note::default() }
    }

    fn foretold(self) -> Note {
        Note { foretells: true, ..self }
    }

    /// `base`, and the class of a forecast if it is one.
    pub fn class(&self, base: &str) -> String {
        String::from(base) + if self.foretells { " foretold" } else { "" }
    }
}

impl Stage<'_> {
    fn panel(&self, kind: Kind, name: &Name, facts: &[String], drawing: Drawing) -> Panel {
        Panel {
            id: Id::panel(kind, name),
            kind,
            name: name.clone(),
            kind_name: self.words.kind(kind),
            facts: facts.join(" · "),
            badge: None,
            drawing,
            caption: None,
            notes: Vec::new(),
            actions: Vec::new(),
            inspection: None,
        }
    }
}

/// All that drawing one scene needs.
struct Stage<'a> {
    world: &'a World,
    events: &'a [Event],
    view: &'a View,
    words: &'a Catalogue,
    /// Each forecast runs a copy of the world, and several shapes ask for the same one.
    forecasts: RefCell<BTreeMap<Crash, Option<Rc<Forecast>>>>,
    /// The cards may be laid out twice.
    crash_notes: RefCell<BTreeMap<Name, Option<Note>>>,
    baseline: OnceCell<Baseline>,
    /// Every card looks through them.
    timers: Vec<(Instant, Timer)>,
    /// The flow view and each layout of the cards ask for a service's.
    audits: RefCell<BTreeMap<Name, Rc<Audit>>>,
    /// For all the forecasts together.
    budget: Cell<u64>,
}

/// A group or queue, and the clients that crash.
type Crash = (Name, Vec<Name>);

impl<'a> Stage<'a> {
    fn new(moment: &'a Moment, view: &'a View, words: &'a Catalogue) -> Stage<'a> {
        let events = if let Played::Acted(events) = &moment.played { &events[..] } else { &[] };
        let (forecasts, crash_notes, baseline, audits) = Default::default();
        let (timers, budget) = (moment.world.timers(), Cell::new(DRAWING_WORK));
        Stage { world: &moment.world, events, view, words, forecasts, crash_notes, baseline, timers, audits, budget }
    }

    fn audit(&self, service: &Service) -> Rc<Audit> {
        let mut audits = self.audits.borrow_mut();
        audits.entry(service.name.clone()).or_insert_with(|| Rc::new(self.world.audit(service))).clone()
    }

    fn baseline(&self) -> &Baseline {
        self.baseline.get_or_init(|| self.world.baseline())
    }

    fn forecast(&self, of: &Name, victims: Vec<Name>) -> Rc<Forecast> {
        let mut forecasts = self.forecasts.borrow_mut();
        let known = forecasts.entry((of.clone(), victims.clone())).or_default();
        let unmade = || Forecast { unfinished: Some(Unfinished::TooMuchWork), ..Forecast::default() };
        let make = || self.if_affordable(|| self.world.forecast(of, &victims)).unwrap_or_else(unmade);
        known.get_or_insert_with(|| Rc::new(make())).clone()
    }

    /// A forecast that is begun has its own budget in full, so that what it says does not depend on the other cards.
    fn if_affordable<T>(&self, forecast: impl FnOnce() -> T) -> Option<T> {
        let (left, before) = (self.budget.get(), work::spent());
        let outcome = (left > 0).then(forecast);
        self.budget.set(left.saturating_sub(work::spent() - before));
        outcome
    }
}

impl Scene {
    pub fn new(moment: &Moment, view: &View, words: &Catalogue) -> Scene {
        let stage = Stage::new(moment, view, words);
        let world = stage.world;
        let most = ((view.width + GAP) / (NARROWEST_CARD + GAP)).clamp(1, MOST_COLUMNS);
        let cards_in = |columns: i32| stage.cards((view.width + GAP) / columns - GAP - 2 * PADDING);
        // A few cards share the width between them.
        let mut cards = cards_in(most);
        let columns = most.min(cards.len().max(2) as i32);
        if columns < most {
            cards = cards_in(columns);
        }
        let mut scene = Scene { columns, actions: stage.world_actions(), ..Scene::default() };
        let wide = view.width - 2 * PADDING;
        scene.panels = stage.apps_panels(wide);
        for topic in world.topics().iter().filter(|topic| stage.shows_log(&topic.name)) {
            scene.panels.push(stage.topic(topic, wide, &mut scene.windows));
        }
        scene.panels.extend(stage.offsets_panel(wide, &mut scene.windows));
        scene.panels.extend(stage.monitors_panels(wide));
        scene.panels.extend(cards);
        for panel in &mut scene.panels {
            panel.inspection = panel.inspection.take().or_else(|| stage.inspect(panel.kind, &panel.name));
        }
        scene
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
