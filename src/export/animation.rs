//! Frames as one drawing and the CSS that plays it. Each look of a shape is written once, however long it stays.

use super::sheet::Sheet;
use super::xml::look;
use crate::scene::{Id, Shape};
use std::collections::BTreeMap;

/// How long a change takes, and how much longer the last frame stays, in milliseconds.
const MOVE: i32 = 400;
const REST: i32 = 2500;

struct Sprite<'a> {
    look: String,
    /// Higher is nearer.
    depth: usize,
    /// What it is in each frame.
    shapes: Vec<Option<&'a Shape>>,
}

/// The markup and the CSS. Without the CSS, as for a viewer who prefers reduced motion, the last frame shows.
pub fn play(frames: &[Sheet]) -> (String, String) {
    let mut starts = vec![0];
    frames.iter().for_each(|frame| starts.push(starts[starts.len() - 1] + frame.duration));
    let clock = Clock { total: starts[frames.len()] + REST, starts };
    let sprites = sprites(frames);
    let (mut body, mut css) = (String::new(), String::new());
    for depth in 0..Sheet::DEPTHS {
        for (number, sprite) in sprites.iter().enumerate().filter(|(_, sprite)| sprite.depth == depth) {
            body += "<g";
            let keyframes = sprite.keyframes(frames, &clock);
            if !keyframes.is_empty() {
                body += &format!(" id=\"s{number}\"");
                css += &format!("#s{number}{{animation-name:s{number}}}@keyframes s{number}{{{keyframes}}}\n");
            }
            body += &match sprite.shapes[frames.len() - 1] {
                Some(shape) => format!(" transform=\"{}\"", shape.transform().replace("px", "")),
                None => " opacity=\"0\"".into(),
            };
            body += &format!(">{}</g>\n", sprite.look);
        }
    }
    if !css.is_empty() {
        let timing = format!("g[id]{{animation:{}ms ease-in-out infinite}}", clock.total);
        css = format!("@media (prefers-reduced-motion:no-preference){{\n{timing}\n{css}}}\n");
    }
    (body, css)
}

fn sprites(frames: &[Sheet]) -> Vec<Sprite<'_>> {
    let mut sprites: Vec<Sprite> = Vec::new();
    let mut places: BTreeMap<Id, usize> = BTreeMap::default();
    for (index, frame) in frames.iter().enumerate() {
        for (depth, shape) in &frame.shapes {
            let look = look(shape);
            let key = Id::of(&look, &[&shape.id.0]);
            // Two equal lines of one paragraph have the same key, and each needs its own sprite.
            let known = places.get(&key).copied().filter(|place| sprites[*place].shapes[index].is_none());
            let place = known.unwrap_or(sprites.len());
            if known.is_none() {
                sprites.push(Sprite { look, depth: *depth, shapes: vec![None; frames.len()] });
                places.insert(key, place);
            }
            sprites[place].shapes[index] = Some(shape);
        }
    }
    sprites
}

struct Clock {
    /// Of each frame.
    starts: Vec<i32>,
    total: i32,
}

impl Clock {
    /// The keyframe selector for `delay` milliseconds into a frame.
    fn at(&self, frame: usize, delay: i32) -> String {
        let thousandths = i64::from(self.starts[frame] + delay) * 100_000 / i64::from(self.total);
        format!("{}.{:03}%", thousandths / 1000, thousandths % 1000)
    }
}

impl Sprite<'_> {
    /// Empty for a sprite that never changes.
    fn keyframes(&self, frames: &[Sheet], clock: &Clock) -> String {
        let pose =
            |shape: &Shape, shown: bool| format!("{{opacity:{};transform:{}}}", u8::from(shown), shape.transform());
        let (mut keyframes, mut last) = (String::new(), String::new());
        for index in 1..frames.len() {
            let (before, after) = (self.shapes[index - 1], self.shapes[index]);
            // A shape that takes another's place moves with it, and a copy comes out of its origin.
            let (from, to) = match (before, after) {
                (Some(from), Some(to)) if from.transform() != to.transform() => (from, to),
                (Some(from), None) => (from, frames[index].find(from.id).filter(|_| self.depth > 0).unwrap_or(from)),
                (None, Some(to)) if self.depth == 0 => (to, to),
                (None, Some(to)) => {
                    let earlier = |id| frames[index - 1].find(id);
                    (earlier(to.id).or_else(|| earlier(to.origin?)).unwrap_or(to), to)
                }
                _ => continue,
            };
            let lead = if keyframes.is_empty() { "0%," } else { "" };
            keyframes += &format!("{lead}{}{}", clock.at(index, 0), pose(from, before.is_some()));
            // Midway, outlines overlap so that nothing blinks, and bare words do not so that none are garbled.
            if before.is_some() != after.is_some() {
                let shown = !before.unwrap_or(to).outline.is_empty();
                keyframes += &format!("{}{{opacity:{}}}", clock.at(index, MOVE / 2), u8::from(shown));
            }
            last = pose(to, after.is_some());
            keyframes += &(clock.at(index, MOVE) + &last);
        }
        if last.is_empty() { keyframes } else { keyframes + "to" + &last }
    }
}
