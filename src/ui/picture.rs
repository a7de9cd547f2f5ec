//! The scene on screen, derived from the session and from the picture before it.

use super::state::{Gaze, State};
use crate::scene::{Layer, Panel, Scene, Slots, View};
use leptos::prelude::*;

#[derive(Clone, Default, PartialEq)]
pub struct Picture {
    pub scene: Scene,
    /// For each panel, the slots of each layer.
    pub slots: Vec<Vec<Slots>>,
}

pub fn picture(state: State) -> Memo<Picture> {
    Memo::new(move |before: Option<&Picture>| {
        let Gaze { width, selected, focus } = state.gaze.get();
        let session = state.session.read();
        if width == 0 {
            return Picture::default();
        }
        let windows = before.map(|before| before.scene.windows.clone()).unwrap_or_default();
        let scene = Scene::new(session.moment(), &View { width, selected, focus, windows }, &state.words());
        let slots_of = |panel: &Panel| {
            let old = before.and_then(|before| before.panel(panel.id.0)).map(|(_, slots)| slots);
            let layers = Layer::ALL.iter().enumerate().map(|(index, layer)| {
                let mut shapes = panel.drawing.shapes.iter().filter(|shape| shape.layer == *layer);
                old.map_or(&Slots::default(), |old| &old[index]).then(&mut shapes)
            });
            layers.collect()
        };
        Picture { slots: scene.panels.iter().map(slots_of).collect(), scene }
    })
}

impl Picture {
    pub fn panel(&self, id: u64) -> Option<(&Panel, &[Slots])> {
        let index = self.scene.panels.iter().position(|panel| panel.id.0 == id)?;
        Some((&self.scene.panels[index], &self.slots[index]))
    }
}
