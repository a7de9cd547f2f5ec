//! Lays out what the page leaves to HTML: panels, their words, and the step's sentence.
//! The sizes of type are those in `style/export.css`.

use crate::scene::{GAP, Id, Layer, PADDING, Panel, Scene, Shape, Text, fit, rounded, text_width};
use crate::text::{Narration, Tone};

/// Around the panels.
pub const MARGIN: i32 = 12;
const MOST_LINES: usize = 12;

/// One moment, with every shape placed on the sheet.
pub struct Frame {
    pub sentence: String,
    /// How long it takes to read, in milliseconds.
    pub duration: i32,
    /// Under all other shapes.
    pub boxes: Vec<Shape>,
    pub shapes: Vec<Shape>,
    /// Placed from y = 0 until [`align`] puts it under the tallest scene.
    footer: Vec<Shape>,
    scene_height: i32,
    footer_height: i32,
}

impl Frame {
    pub fn new(scene: &Scene, narration: &Narration, command: &str, count: &str, width: i32) -> Frame {
        let reading = text_width(&narration.sentence, 3) + text_width(&narration.why, 2);
        let mut footer = Column::new(Id(0), MARGIN + PADDING, 0, width - 2 * PADDING);
        footer.heading(("command", 12, command), ("count", count));
        footer.y += 4;
        footer.paragraph("sentence", narration.tone, 17, &narration.sentence);
        footer.paragraph("why", Tone::Plain, 13, &narration.why);
        let mut frame = Frame {
            sentence: narration.sentence.clone(),
            duration: (1200 + 10 * reading).min(6000),
            boxes: Vec::new(),
            shapes: Vec::new(),
            footer: footer.shapes,
            scene_height: MARGIN,
            footer_height: footer.y,
        };
        let (topics, cards) = scene.panels.split_at(scene.panels.partition_point(|panel| panel.is_wide()));
        for row in topics.chunks(1).chain(cards.chunks(scene.columns as usize)) {
            frame.add_row(row);
        }
        frame
    }

    fn add_row(&mut self, panels: &[Panel]) {
        let (top, first) = (self.scene_height, self.boxes.len());
        let (mut left, mut bottom) = (MARGIN, top);
        for panel in panels {
            let mut column = Column::new(panel.id, left + PADDING, top + 12, panel.drawing.width);
            column.panel(panel);
            self.shapes.append(&mut column.shapes);
            self.boxes.push(Shape {
                id: panel.id,
                class: "box".into(),
                layer: Layer::Back,
                x: left,
                ..Shape::default()
            });
            bottom = bottom.max(column.y + 14);
            left += panel.drawing.width + 2 * PADDING + GAP;
        }
        let height = (bottom - top + 1) / 2 * 2;
        for (shape, panel) in self.boxes[first..].iter_mut().zip(panels) {
            let width = panel.drawing.width + 2 * PADDING;
            shape.outline = rounded(width, height, 12);
            (shape.x, shape.y) = (shape.x + width / 2, top + height / 2);
        }
        self.scene_height = top + height + GAP;
    }
}

/// Puts every footer at the same place, so that the sentence stays still. Gives the height of the sheet.
pub fn align(frames: &mut [Frame]) -> i32 {
    let top = frames.iter().map(|frame| frame.scene_height).max().unwrap_or(0);
    let mut bottom = top;
    for frame in frames {
        frame.footer.iter_mut().for_each(|shape| shape.y += top);
        frame.shapes.append(&mut frame.footer);
        bottom = bottom.max(top + frame.footer_height);
    }
    bottom + PADDING
}

/// Things set one under another.
struct Column {
    owner: Id,
    x: i32,
    y: i32,
    width: i32,
    shapes: Vec<Shape>,
}

impl Column {
    fn new(owner: Id, x: i32, y: i32, width: i32) -> Column {
        Column { owner, x, y, width, shapes: Vec::new() }
    }

    fn panel(&mut self, panel: &Panel) {
        let (badge, tone) = panel.badge.as_ref().map_or(("", Tone::Plain), |note| (&note.text, note.tone));
        let left =
            self.heading(("title", 17, &panel.name), (if tone == Tone::Bad { "badge bad" } else { "badge" }, badge));
        let subtitle = format!("{} · {}", panel.kind_name, panel.facts);
        let room = self.width - left - text_width(badge, 14);
        if text_width(&subtitle, 12) <= room {
            self.write("subtitle", left, -4, &subtitle);
        } else {
            self.paragraph("subtitle", Tone::Plain, 12, &subtitle);
        }
        self.y += 6;
        for shape in &panel.drawing.shapes {
            self.shapes.push(Shape { x: self.x + shape.x, y: self.y + shape.y, ..shape.clone() });
        }
        self.y += panel.drawing.height;
        for note in panel.caption.iter().chain(&panel.notes) {
            self.y += 3;
            self.paragraph(&note.class("note"), note.tone, 13, &note.text);
        }
    }

    /// A line with one text at each end. Gives the x at which the first one is over.
    fn heading(&mut self, (class, size, text): (&str, i32, &str), (end_class, end): (&str, &str)) -> i32 {
        // Bold and monospace letters are wider than the estimate.
        let wide = size * 6 / 5;
        let text = fit(text, wide, self.width - text_width(end, 14) - 10);
        self.y += size + 5;
        self.write(class, 0, -4, &text);
        self.write(end_class, self.width, -4, end);
        text_width(&text, wide) + 8
    }

    fn paragraph(&mut self, class: &str, tone: Tone, size: i32, text: &str) {
        let is_bold = class.starts_with("note") && matches!(tone, Tone::Warning | Tone::Bad);
        let class = format!("{class} {}", tone.class());
        for line in wrap(text, size + i32::from(is_bold), self.width) {
            self.y += size * 7 / 5;
            self.write(&class, 0, -size / 4, &line);
        }
    }

    fn write(&mut self, class: &str, x: i32, y: i32, text: &str) {
        if !text.is_empty() {
            self.shapes.push(Shape {
                id: Id::of(class, &[&self.owner.0, &text]),
                class: format!("words {class}"),
                x: self.x + x,
                y: self.y + y,
                texts: vec![Text { text: text.into(), ..Text::default() }],
                ..Shape::default()
            });
        }
    }
}

fn wrap(text: &str, size: i32, width: i32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        let is_last = lines.len() == MOST_LINES;
        match lines.last_mut() {
            Some(line) if is_last || text_width(&format!("{line} {word}"), size) <= width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.into()),
        }
    }
    lines.iter_mut().filter(|line| text_width(line, size) > width).for_each(|line| *line = fit(line, size, width));
    lines
}
