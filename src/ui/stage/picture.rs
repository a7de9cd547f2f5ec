//! The scene on screen, derived from the moment and from the picture before it.

use crate::scene::{Action, Id, Layer, Panel, Scene, Slots, View, Windows};
use crate::sim::Kind;
use crate::timeline::{Session, Step};
use crate::ui::Lab;
use leptos::prelude::*;
use std::sync::Arc;

#[derive(Default)]
pub struct Picture {
    pub panels: Vec<Arc<ShownPanel>>,
    pub columns: i32,
    /// What can be done to the world as a whole.
    pub actions: Vec<Action>,
    pub windows: Windows,
    /// After a jump everything would move at once, which shows nothing and is slow.
    pub is_cut: bool,
    step: usize,
}

#[derive(PartialEq)]
pub struct ShownPanel {
    pub panel: Panel,
    /// Its shapes, in the order of [`Layer::ALL`].
    pub layers: [Slots; 3],
    /// Whether the step is its doing.
    pub is_acting: bool,
}

impl Picture {
    pub fn of(lab: Lab) -> Memo<Picture> {
        let next = move |before: Option<&Picture>| match lab.width.get() {
            0 => Picture::default(),
            _ => before.unwrap_or(&Picture::default()).then(lab, &lab.session.read()),
        };
        // Each panel compares its own part.
        Memo::new_with_compare(next, |_, _| true)
    }

    fn then(&self, lab: Lab, session: &Session) -> Picture {
        let (step, selection) = (session.step(), lab.selection.get());
        let is_cut = step.abs_diff(self.step) > 1;
        let view = View {
            width: lab.width.get(),
            offsets_open: selection.shows_offsets(session),
            selected: selection.picked,
            focus: selection.focus,
            windows: if is_cut { Windows::new() } else { self.windows.clone() },
        };
        let Scene { panels, columns, windows, actions } = Scene::new(session.moment(), &view, &lab.words());
        let actor = session.timeline().step(step).and_then(Step::actor);
        let show = |panel: Panel| {
            let (before, empty) = (self.panel(panel.id).filter(|_| !is_cut), Slots::default());
            let layers = Layer::ALL.map(|layer| {
                let slots = before.map_or(&empty, |before| &before.layers[layer as usize]);
                slots.then(&mut panel.drawing.shapes.iter().filter(|shape| shape.layer == layer))
            });
            let is_acting = actor.is_some_and(|(kinds, name)| kinds.contains(&panel.kind) && *name == panel.name);
            Arc::new(ShownPanel { panel, layers, is_acting })
        };
        Picture { panels: panels.into_iter().map(show).collect(), columns, actions, windows, is_cut, step }
    }

    pub fn panel(&self, id: Id) -> Option<&Arc<ShownPanel>> {
        self.panels.iter().find(|shown| shown.panel.id == id)
    }

    pub fn ids_of(&self, kind: Kind) -> Vec<Id> {
        self.panels.iter().filter(|shown| shown.panel.kind == kind).map(|shown| shown.panel.id).collect()
    }
}
