//! What a drawing is made of. `style/scene.css` gives each class its look.

use super::{Deed, Pick};
use crate::sim::{Kind, Name};
use crate::text::shorten;
use std::fmt::Display;

/// The same thing has the same id in every scene, which is what lets it move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub u64);

impl Id {
    /// FNV-1a of the parts. Ids are numbers so that no user's text ever reaches a selector.
    pub fn of(role: &str, parts: &[&dyn Display]) -> Id {
        let text = parts.iter().fold(role.to_string(), |text, part| text + "\0" + &part.to_string());
        Id(text
            .bytes()
            .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)))
    }

    pub fn panel(kind: Kind, name: &Name) -> Id {
        Id::of("panel", &[&(kind as u32), name])
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub width: i32,
    pub height: i32,
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Layer {
    Back,
    Middle,
    #[default]
    Front,
}

impl Layer {
    pub const ALL: [Layer; 3] = [Layer::Back, Layer::Middle, Layer::Front];
}

/// An outline and up to two lines of text, drawn around the point `x`, `y`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub id: Id,
    pub class: String,
    pub layer: Layer,
    pub x: i32,
    pub y: i32,
    /// The width of a bar. Its outline is one pixel wide and is scaled, so that it can slide.
    pub stretch: Option<i32>,
    /// SVG path data.
    pub outline: String,
    pub texts: Vec<Text>,
    /// The shape or panel out of which it comes when it first appears.
    pub origin: Option<Id>,
    /// What a click does, and the accessible name that goes with it.
    pub click: Option<(Deed, String)>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text {
    pub text: String,
    pub class: &'static str,
    /// The baseline, from the shape's point.
    pub y: i32,
}

impl Shape {
    pub(super) fn new(id: Id, class: &str, x: i32, y: i32) -> Shape {
        Shape { id, class: class.into(), x, y, ..Shape::default() }
    }

    pub(super) fn outline(self, outline: impl Into<String>) -> Shape {
        Shape { outline: outline.into(), ..self }
    }

    pub(super) fn text(mut self, class: &'static str, y: i32, text: String) -> Shape {
        self.texts.push(Text { text, class, y });
        self
    }

    pub(super) fn layer(self, layer: Layer) -> Shape {
        Shape { layer, ..self }
    }

    pub(super) fn from(self, origin: Option<Id>) -> Shape {
        Shape { origin, ..self }
    }

    pub(super) fn selects(mut self, pick: Pick, label: String, selected: &Option<Pick>) -> Shape {
        if selected.as_ref() == Some(&pick) {
            self.class += " selected";
        }
        Shape { click: Some((Deed::Select(Some(pick)), label)), ..self }
    }

    /// Writes a value as large as fits in `width`, above a small second line if there is one.
    pub(super) fn value(self, value: &str, second_line: &str, width: i32) -> Shape {
        let (class, size) = if text_width(value, 18) <= width - 8 { ("value", 17) } else { ("value small", 12) };
        let baseline = if second_line.is_empty() { size * 35 / 100 } else { size / 6 - 3 };
        let shape = self.text(class, baseline, fit(value, size, width - 4));
        if second_line.is_empty() { shape } else { shape.text("detail", 15, fit(second_line, 10, width - 4)) }
    }

    /// The CSS transform that puts it in its place.
    pub fn transform(&self) -> String {
        format!("translate({}px,{}px) scale({},1)", self.x, self.y, self.stretch.unwrap_or(1))
    }
}

/// A rounded box around the shape's point.
pub fn rounded(width: i32, height: i32, radius: i32) -> String {
    rounded_from(-width / 2, width, height, radius)
}

pub(super) fn rounded_from(left: i32, width: i32, height: i32, r: i32) -> String {
    let (across, down) = (width - 2 * r, height - 2 * r);
    let corner = |x: i32, y: i32| format!("a{r} {r} 0 0 1 {x} {y}");
    let start = format!("M{} {}", left + r, -height / 2);
    let (a, b, c, d) = (corner(r, r), corner(-r, r), corner(-r, -r), corner(r, -r));
    format!("{start}h{across}{a}v{down}{b}h{}{c}v{}{d}z", -across, -down)
}

/// An estimate for system fonts, which cannot be measured here.
pub fn text_width(text: &str, size: i32) -> i32 {
    let hundredths = text.chars().map(|letter| match letter {
        ' ' | 'i' | 'l' | 'j' | 't' | 'f' | 'r' | '.' | ',' | ':' | '/' | '·' | '-' => 38,
        'm' | 'w' | 'M' | 'W' | '@' | '…' | '\u{1100}'.. => 98,
        'A'..='Z' => 70,
        _ => 60,
    });
    hundredths.take(1000).sum::<i32>() * size / 100
}

const MOST_LETTERS: usize = 160;

/// `text`, cut with an ellipsis so that it fits.
pub fn fit(text: &str, size: i32, width: i32) -> String {
    let longest = text.chars().take(MOST_LETTERS).count();
    let mut cuts = (2..=longest).rev().map(|limit| shorten(text, limit));
    cuts.find(|cut| text_width(cut, size) <= width).unwrap_or_else(|| shorten(text, 2))
}

pub(super) const LABEL_SIZE: i32 = 11;

/// One row of small labels, each as near to its own x as its neighbours and the edges allow.
#[derive(Default)]
pub(super) struct Labels(Vec<Shape>);

impl Labels {
    pub fn add(&mut self, id: Id, class: &str, x: i32, text: String) {
        let place = self.0.partition_point(|other| other.x <= x);
        self.0.insert(place, Shape::new(id, class, x, 0).text("label", 0, text));
    }

    /// Crowded labels are pushed all to the right and all to the left, and take the middle of the two.
    pub fn place(mut self, y: i32, left: i32, right: i32) -> Vec<Shape> {
        let half = |label: &Shape| text_width(&label.texts[0].text, LABEL_SIZE + 1) / 2 + 3;
        // Where they cannot all fit, the widest gives way a letter at a time.
        while self.0.iter().map(half).sum::<i32>() * 2 > right - left + 4 {
            let Some(Text { text, .. }) =
                self.0.iter_mut().max_by_key(|label| half(label)).map(|label| &mut label.texts[0])
            else {
                break;
            };
            match text.chars().count() {
                ..=2 => break,
                letters => *text = shorten(text, letters.min(MOST_LETTERS) - 1),
            }
        }
        let halves: Vec<_> = self.0.iter().map(half).collect();
        let rightwards = |places: &mut [i32]| {
            let mut edge = left - 2;
            for (x, half) in places.iter_mut().zip(&halves) {
                *x = (*x).max(edge + half);
                edge = *x + half;
            }
        };
        let leftwards = |places: &mut [i32]| {
            let mut edge = right + 2;
            for (x, half) in places.iter_mut().zip(&halves).rev() {
                *x = (*x).min(edge - half);
                edge = *x - half;
            }
        };
        let mut late: Vec<_> = self.0.iter().map(|label| label.x).collect();
        let mut early = late.clone();
        rightwards(&mut late);
        leftwards(&mut late);
        leftwards(&mut early);
        rightwards(&mut early);
        for (index, label) in self.0.iter_mut().enumerate() {
            (label.x, label.y) = ((late[index] + early[index]) / 2, y);
        }
        self.0
    }
}
