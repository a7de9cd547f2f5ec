//! Errors and warnings that point into a script, on standard error.

use super::Status;
use super::input::Input;
use crate::lesson::Problem;
use crate::script::Mistake;
use crate::text::Catalogue;
use crate::{Refusal, Step};
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use std::io::IsTerminal;
use std::ops::Range;

impl Input {
    pub fn show_refusal(&self, refusal: &Refusal) {
        let columns = refusal.column - 1..refusal.column - 1 + refusal.length;
        self.show(Level::ERROR, &refusal.cause, refusal.line, columns, &refusal.advice);
    }

    pub fn refuse(&self, mistake: Mistake) -> Status {
        self.show_refusal(&Refusal::new(&Catalogue::english(), mistake, &self.source));
        Status::BadInput
    }

    pub fn show_step(&self, level: Level, title: &str, step: &Step) {
        let text = self.line(step.line);
        let start = text.find(&step.command).map_or(0, |index| text[..index].chars().count());
        self.show(level, title, step.line, start..start + step.command.chars().count(), "");
    }

    pub fn show_problem(&self, level: Level, problem: &Problem) {
        self.show(level, &problem.cause, problem.line, problem.column - 1..problem.column, "");
    }

    fn line(&self, number: usize) -> &str {
        self.source.split('\n').nth(number - 1).unwrap_or_default()
    }

    pub fn show(&self, level: Level, title: &str, line: usize, columns: Range<usize>, label: &str) {
        let text = self.line(line);
        let byte = |column| text.char_indices().nth(column).map_or(text.len(), |(index, _)| index);
        let mark = AnnotationKind::Primary.span(byte(columns.start)..byte(columns.end)).label(label);
        let snippet = Snippet::source(text).line_start(line).path(&self.name).annotation(mark);
        let colour = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        eprintln!("{}", renderer.render(&[level.primary_title(title).element(snippet)]));
    }
}
