//! A frame with the step's sentence under it.

use crate::scene::{Font, Frame, Id, Shape};
use crate::text::Narration;

const MARGIN: i32 = 14;
const MOST_LINES: usize = 12;

/// One moment, with every shape placed.
pub struct Sheet {
    pub sentence: String,
    /// How long it takes to read, in milliseconds.
    pub duration: i32,
    /// Each with how many layers lie under it.
    pub shapes: Vec<(usize, Shape)>,
    pub height: i32,
}

impl Sheet {
    pub fn new(frame: &Frame, narration: &Narration, command: &str, count: &str) -> Sheet {
        let reading = Font::Plain.width(&narration.sentence) / 4 + Font::Plain.width(&narration.why) / 6;
        let shapes = frame.stacked().filter(|(_, shape)| !shape.is("passing") && !shape.is("handle"));
        let mut sheet = Sheet {
            sentence: narration.sentence.clone(),
            duration: (1200 + 10 * reading).min(6000),
            shapes: shapes.map(|(depth, shape)| (depth, shape.clone())).collect(),
            height: frame.height + 14,
        };
        let width = frame.width - 2 * MARGIN;
        sheet.write(
            "start command",
            MARGIN,
            Font::Code,
            Font::Code.fit(command, width - Font::Quiet.width(count) - 10),
        );
        sheet.write("end count", frame.width - MARGIN, Font::Quiet, count.into());
        sheet.height += 3;
        sheet.paragraph(&format!("start sentence {}", narration.tone.class()), Font::Value, width, &narration.sentence);
        sheet.paragraph("start why", Font::Quiet, width, &narration.why);
        sheet.height += MARGIN;
        sheet
    }

    fn paragraph(&mut self, class: &str, font: Font, width: i32, text: &str) {
        for line in font.wrap(text, width, MOST_LINES) {
            self.height += font.size() * 7 / 5;
            self.write(class, MARGIN, font, line);
        }
    }

    fn write(&mut self, class: &str, x: i32, font: Font, text: String) {
        if !text.is_empty() {
            self.shapes
                .push((Sheet::DEPTHS - 1, Shape::words(Id::of(class, &[&text]), class, (x, self.height), font, text)));
        }
    }

    pub const DEPTHS: usize = 6;

    pub fn find(&self, id: Id) -> Option<&Shape> {
        self.shapes.iter().map(|(_, shape)| shape).find(|shape| shape.id == id)
    }
}
