//! Left-aligned columns, as Java's `%-15s` makes them.

use super::{Output, Request};

/// How a column is padded.
#[derive(Clone, Copy)]
pub enum Width {
    /// To its longest cell, and at least to this.
    Longest(usize),
    /// To this. A longer cell pushes the rest of its row along.
    Fixed(usize),
}

pub const UNPADDED: Width = Width::Fixed(0);

/// A table that is filled in column by column.
pub struct Table<'a, Row> {
    rows: &'a [Row],
    sheet: Sheet,
}

/// The part that does not depend on what a row is, and so is compiled once.
#[derive(Default)]
struct Sheet {
    /// The columns that filled a narrow screen, as text.
    done: String,
    /// The heading's line, and then one for each row. Each cell has a space before it.
    lines: Vec<String>,
    line_width: Option<usize>,
    is_cut: bool,
}

impl<'a, Row> Table<'a, Row> {
    pub fn new(rows: &'a [Row], request: &Request) -> Self {
        let shown = &rows[..rows.len().min(request.most_lines())];
        let sheet = Sheet { line_width: request.line_width, is_cut: shown.len() < rows.len(), ..Sheet::default() };
        Table { rows: shown, sheet }
    }

    pub fn column(&mut self, heading: &str, width: Width, cell: &dyn Fn(&Row) -> String) {
        let mut cells = vec![heading.to_string()];
        cells.extend(self.rows.iter().map(cell));
        self.sheet.add(&cells, width);
    }

    pub fn print(mut self, output: &mut Output) {
        self.sheet.finish_lines();
        output.is_cut |= self.sheet.is_cut;
        output.text += &self.sheet.done;
    }
}

impl Sheet {
    fn add(&mut self, cells: &[String], width: Width) {
        let length = |cell: &String| cell.encode_utf16().count();
        let longest = cells.iter().map(length).max().unwrap_or(0);
        let width = match width {
            _ if self.line_width.is_some() => longest,
            Width::Longest(least) => longest.max(least),
            Width::Fixed(width) => width,
        };
        let used = self.lines.first().map_or(0, length);
        if used > 0 && width > 0 && self.line_width.is_some_and(|most| used + width > most) {
            self.finish_lines();
            self.done.push('\n');
        }
        self.lines.resize(cells.len(), String::new());
        for (line, cell) in self.lines.iter_mut().zip(cells) {
            line.extend([" ", cell, &" ".repeat(width.saturating_sub(length(cell)))]);
        }
    }

    fn finish_lines(&mut self) {
        self.lines.drain(..).for_each(|line| self.done.extend([&line[1..], "\n"]));
    }
}
