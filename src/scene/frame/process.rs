//! The inside of a process: its code with the current line marked, and what it holds.

use crate::scene::diagram::{CodeLine, Mark, Process};
use crate::scene::layout::{CODE_LINE, CODE_MARGINS, Spot, TRAY_ROW};
use crate::scene::shape::{Drawing, rounded_from};
use crate::scene::{Area, Font, Id, Layer, Shape, Stage};

/// From the edge of the code to its text.
const MARK_WIDTH: i32 = 20;

impl Stage<'_> {
    pub(super) fn inside_process(
        &self,
        id: Id,
        process: &Process,
        Spot { detail, extent, .. }: &Spot,
        height: i32,
        drawing: &mut Drawing,
    ) {
        let (lines, is_beside) = (extent.code_lines(*detail), extent.has_trays_beside_code(*detail, drawing.width));
        let width = if is_beside { extent.row_width + CODE_MARGINS } else { drawing.width };
        let code = Area { x: 0, y: 0, width, height: lines * CODE_LINE + 6 };
        let under = if lines > 0 { code.height + 4 } else { 0 };
        if lines > 0 {
            draw_code(id, &process.code, code, &mut drawing.shapes);
        }
        let room = match is_beside {
            true => Area { x: width + 10, y: 0, width: drawing.width - width - 10, height },
            false => Area { x: 0, y: under, width, height: height - under },
        };
        if room.height < TRAY_ROW - 4 {
            return;
        }
        // Trays that have no row of their own share one.
        let across = process.trays.len().div_ceil((room.height / TRAY_ROW).max(1) as usize).max(1);
        for (row, trays) in (0..).zip(process.trays.chunks(across)) {
            let width = room.width / trays.len() as i32;
            for (column, tray) in (0..).zip(trays) {
                let area = Area { x: room.x + column * width, y: room.y + row * TRAY_ROW, width, height: TRAY_ROW - 4 };
                self.draw_tray(id.part(&tray.label), tray, area, &mut drawing.shapes);
            }
        }
    }
}

/// A line that is too long loses what stands around its call before the call itself is cut.
fn abridge(line: &str, width: i32) -> String {
    const SHORTER: [(&str, &str); 12] = [
        (" void on(r) {", " {"),
        (", &cc, &rc", ", …"),
        ("var records = ", ""),
        ("var r = ", ""),
        ("r = ", ""),
        ("for (var r : records) process(r)", "process(records)"),
        (" // container", ""),
        ("consumer.", ""),
        ("producer.", ""),
        ("(var r : records)", "(r : …)"),
        ("outbox.mark", "mark"),
        ("rd_kafka_", "…"),
    ];
    let shorten =
        |line: String, (long, short)| if Font::Code.width(&line) > width { line.replace(long, short) } else { line };
    let line = SHORTER.into_iter().fold(line.to_string(), shorten);
    Font::Code.fit(&line, width)
}

/// The lines around the one that matters most, if not all fit.
fn draw_code(id: Id, code: &[CodeLine], area: Area, shapes: &mut Vec<Shape>) {
    let count = (area.height / CODE_LINE) as usize;
    let marked = |mark| code.iter().position(|line| line.mark == Some(mark));
    let focus =
        [Mark::Struck, Mark::Current, Mark::Next].into_iter().find_map(marked).unwrap_or(code.len().saturating_sub(1));
    let first = focus.saturating_sub(count.saturating_sub(1) / 2).min(code.len().saturating_sub(count));
    let sheet =
        Shape::new(id.part("code"), "source", 0, area.height / 2).outline(rounded_from(0, area.width, area.height, 6));
    shapes.push(sheet.layer(Layer::Back));
    for (row, CodeLine { text, mark, .. }) in code.iter().skip(first).take(count).enumerate() {
        let y = 3 + row as i32 * CODE_LINE + CODE_LINE / 2;
        let (class, sign) = match mark {
            Some(Mark::Current) => ("current", "M6 -4.5l8 4.5-8 4.5z"),
            Some(Mark::Next) => ("next", "M6.5 -4l7 4-7 4z"),
            Some(Mark::Struck) => ("struck", "M6 -4l8 8m0 -8l-8 8"),
            None => ("idle", ""),
        };
        if mark.is_some() {
            // A loop of a listener and one of its worker each have their own marks.
            let nth = code[..first + row].iter().filter(|line| line.mark == *mark).count();
            let part = |role| Id::of(role, &[&id.0, &class, &nth]);
            let bar = Shape::new(part("bar"), &format!("line-bar {class}"), 0, y)
                .outline(rounded_from(0, area.width, CODE_LINE, 3));
            shapes.extend([
                bar.layer(Layer::Middle),
                Shape::new(part("sign"), &format!("line-sign {class}"), 0, y).outline(sign),
            ]);
        }
        let text = abridge(
            if count == 1 { text.trim_start().trim_end_matches(" }") } else { text },
            area.width - MARK_WIDTH - 3,
        );
        shapes.push(Shape::words(
            Id::of("line", &[&id.0, &row]),
            &format!("start line {class}"),
            (MARK_WIDTH, y + 4),
            Font::Code,
            text,
        ));
    }
}
