//! A step, or all the steps up to it, as an SVG file with no script in it.

mod animation;
#[cfg(any(target_arch = "wasm32", test))]
pub mod embed;
mod sheet;
mod style;
mod xml;

use crate::scene::{Scene, View};
use crate::text::Catalogue;
use crate::timeline::{Address, Timeline};
use sheet::Sheet;
use xml::escape;

/// That of a README's column, in pixels.
pub const WIDTH: i32 = 880;
/// More would make a file of megabytes that plays for a quarter of an hour.
pub const MOST_STEPS: usize = 200;

pub struct Picture<'a> {
    pub timeline: &'a Timeline,
    pub step: Address,
    /// Whether to play the steps from the first to `step`.
    pub animated: bool,
    pub view: View,
    /// `light` or `dark`. Anything else follows the viewer's setting.
    pub theme: &'a str,
    pub language: &'a str,
    pub words: &'a Catalogue,
}

impl Picture<'_> {
    /// An error is a sentence.
    pub fn svg(&self) -> Result<String, String> {
        if self.animated && self.step.step > MOST_STEPS {
            return Err(self.words.say("export.too-long", &[&MOST_STEPS, &self.step.step]));
        }
        let frames = self.sheets();
        let (width, height) = (self.view.room.width, frames.iter().map(|sheet| sheet.height).max().unwrap_or(0));
        let (body, keyframes) = animation::play(&frames);
        let sentences: Vec<_> = frames.iter().map(|frame| frame.sentence.as_str()).collect();
        let (title, story) = (escape(sentences[sentences.len() - 1]), escape(&sentences.join(" ")));
        let (language, style) = (escape(self.language), style::style(self.theme));
        Ok(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" lang=\"{language}\">\n\
             <title>{title}</title>\n<desc>{story}</desc>\n<style>\n{style}{keyframes}</style>\n\
             <rect class=\"backdrop\" width=\"{width}\" height=\"{height}\" rx=\"14\"/>\n{body}</svg>\n"
        ))
    }

    /// One for each moment shown.
    fn sheets(&self) -> Vec<Sheet> {
        let (mut scene, mut sheets, last) = (Scene::default(), Vec::new(), self.step.step);
        for step in if self.animated { last.min(1) } else { last }..=last {
            let (command, comment) = self.timeline.step(step).map_or(("", ""), |step| (step.code(), step.comment()));
            let moments = self.timeline.moments(step);
            let end = if step == last { self.step } else { step.into() }.index_among(moments.len());
            for moment in &moments[if self.animated { 0 } else { end }..=end] {
                let frame = scene.frame(self.timeline, step, moment, &self.view, self.words);
                let mut narration = self.words.narrate(moment);
                if !comment.is_empty() && std::ptr::eq(moment, &moments[moments.len() - 1]) {
                    narration.why = comment.into();
                }
                let count = self.words.say("ui.place", &[&step, &self.timeline.len()]);
                sheets.push(Sheet::new(&frame, &narration, command, &count));
            }
        }
        sheets
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
