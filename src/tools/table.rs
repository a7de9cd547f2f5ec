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
    /// The heading's line, and then one for each row.
    lines: Vec<String>,
    tight: bool,
    is_cut: bool,
}

impl<'a, Row> Table<'a, Row> {
    pub fn new(rows: &'a [Row], request: &Request) -> Self {
        let shown = &rows[..rows.len().min(request.most_lines())];
        Table {
            rows: shown,
            lines: vec![String::new(); shown.len() + 1],
            tight: request.tight,
            is_cut: shown.len() < rows.len(),
        }
    }

    pub fn column(&mut self, heading: &str, width: Width, cell: &dyn Fn(&Row) -> String) {
        let mut cells = vec![heading.to_string()];
        cells.extend(self.rows.iter().map(cell));
        add_column(&mut self.lines, &cells, if self.tight { Width::Longest(0) } else { width });
    }

    pub fn print(self, output: &mut Output) {
        output.is_cut |= self.is_cut;
        output.text.extend(self.lines.iter().flat_map(|line| [&line[1..], "\n"]));
    }
}

fn add_column(lines: &mut [String], cells: &[String], width: Width) {
    let length = |cell: &String| cell.encode_utf16().count();
    let width = match width {
        Width::Longest(least) => cells.iter().map(length).fold(least, usize::max),
        Width::Fixed(width) => width,
    };
    for (line, cell) in lines.iter_mut().zip(cells) {
        line.extend([" ", cell, &" ".repeat(width.saturating_sub(length(cell)))]);
    }
}
