//! How large a place is at each level of detail, in pixels. The frame draws by the same measures.

use super::{Body, Detail, Extent};
use crate::scene::Font;
use crate::scene::diagram::Chip;
use crate::sim::Kind;

/// From a place's sides to its content, and under it.
pub const PADDING: i32 = 11;
pub const BOTTOM: i32 = 7;
pub const NOTE_LINE: i32 = 16;
pub const BUTTON_ROW: i32 = 34;
pub const MORE_BUTTON: i32 = 30;
pub const CODE_LINE: i32 = 17;
/// For the mark beside a line of code, and the margin after the longest.
pub const CODE_MARGINS: i32 = 28;
pub const TRAY_ROW: i32 = 29;
pub const WORK_ROW: i32 = 36;
pub const CHIP_GAP: i32 = 5;
pub const CELL_HEIGHT: i32 = 42;
pub const CELL_GAP: i32 = 6;
pub const LABEL_ROW: i32 = 16;
pub const PARTITION_ROW: i32 = 20;
pub const TUBE_HEIGHT: i32 = 54;
pub const MEMBER_ROW: i32 = 34;
pub const TABLE_ROW: i32 = 25;
pub const COMMITS_ROW: i32 = 88;
pub const PLOT_HEIGHT: i32 = 104;
pub const BAND_ROW: i32 = 20;
pub const STATUS_ROW: i32 = 30;
pub const WINDOW_HEIGHT: i32 = 98;
/// Room at each end of a log for the button that scrolls it.
pub const PAN_ROOM: i32 = 28;

/// Under this width, a place of one line needs two.
const ONE_LINE: i32 = 250;
const NARROWEST_TRAYS: i32 = 120;
const MOST_CODE_LINES: i32 = 6;
const MOST_MEMBERS: i32 = 6;
const MOST_TABLE_ROWS: i32 = 7;
const USUAL_FORECAST: i32 = 390;

pub fn chip_width(chip: &Chip, is_work: bool) -> i32 {
    (Font::Label.width(&chip.text()) + 12).clamp(if is_work { 34 } else { 24 }, 124) / 2 * 2
}

/// How a partition is laid out in full detail.
#[derive(Clone, Copy)]
pub struct LogMeasures {
    pub cell: i32,
    /// For names on the left, and for lags on the right. Neither is there if it is narrow.
    pub gutter: i32,
    pub margin: i32,
    /// Names and lags stand above their rows, not beside them.
    pub is_narrow: bool,
    pub title: i32,
    pub replica: i32,
    pub lane: i32,
    pub share_lane: i32,
    pub height: i32,
}

impl Extent {
    pub fn cell_width(&self) -> i32 {
        (self.cell + 10).clamp(46, 124) / 2 * 2
    }

    fn log_sides(&self) -> (i32, i32) {
        let least = if self.rows > 1 || self.replicas > 0 { 80 } else { 0 };
        let names = if self.row_width > 0 { (self.row_width + 12).clamp(50, 150) } else { 0 };
        let margin = match () {
            () if self.replicas > 0 => 150,
            () if self.lanes + self.share_lanes > 0 => 110,
            () => 0,
        };
        (names.max(least), margin)
    }

    /// Of so many cells, with the buttons that scroll if there are more.
    fn log_width(&self, cells: i32) -> i32 {
        self.cells.clamp(2, cells) * (self.cell_width() + CELL_GAP) + if self.cells > cells { 2 * PAN_ROOM } else { 0 }
    }

    pub fn log_measures(&self, inner: i32) -> LogMeasures {
        let (gutter, margin) = self.log_sides();
        let is_narrow = gutter + margin > 0 && inner - gutter - margin < self.log_width(4);
        let (gutter, margin, above) = if is_narrow { (0, 0, LABEL_ROW) } else { (gutter, margin, 0) };
        let (title, replica, lane, share_lane) =
            (if self.rows > 1 { above } else { 0 }, 22 + above, 38 + above, 60 + above);
        let cells = (1 + i32::from(self.has_flags) + i32::from(self.has_footing)) * LABEL_ROW + CELL_HEIGHT + 5;
        let height = title + cells + self.replicas * replica + self.lanes * lane + self.share_lanes * share_lane;
        LogMeasures { cell: self.cell_width(), gutter, margin, is_narrow, title, replica, lane, share_lane, height }
    }

    /// A process with neither code nor notes to show in brief is better off as a line.
    pub fn detail_below(&self, detail: Detail) -> Detail {
        let is_bare = self.body == Body::Process && !self.is_acted_on && self.notes[0] == 0;
        if detail == Detail::Full && !is_bare { Detail::Brief } else { Detail::Line }
    }

    pub fn code_lines(&self, detail: Detail) -> i32 {
        match detail {
            _ if self.is_opened => self.rows,
            Detail::Full => self.rows.min(MOST_CODE_LINES),
            _ => i32::from(self.rows > 0 && self.is_acted_on),
        }
    }

    pub fn has_trays_beside_code(&self, detail: Detail, inner: i32) -> bool {
        self.code_lines(detail) > 0 && inner >= self.row_width + CODE_MARGINS + NARROWEST_TRAYS
    }

    /// The narrowest that it can be, and what it would like.
    pub fn widths(&self, detail: Detail) -> (i32, i32) {
        let (gutter, margin) = self.log_sides();
        let code = self.row_width + CODE_MARGINS;
        let (least, wanted) = match (self.body, detail) {
            (Body::Empty, _) if self.has_buttons => (200, 280),
            (Body::Empty, _) => (130, 190),
            (Body::Process, Detail::Line) if self.notes[0] > 0 || self.has_buttons => (130, 340),
            (Body::Process, Detail::Line) => (100, 200),
            (_, Detail::Line) => (110, 170),
            (Body::Log, Detail::Full) => {
                ((gutter + margin + self.log_width(4)).min(330), gutter + margin + self.log_width(8))
            }
            (Body::Log, _) if self.rows > 1 => (230, 500),
            (Body::Log, _) => (150, 170 + self.cells.min(6) * 26),
            (Body::Commits, _) => (270, 560),
            (Body::Tube, _) => (self.log_width(3).min(220) - 10, self.log_width(6) + 20),
            (Body::Process, Detail::Full) => (
                code.min(if self.has_buttons { 260 } else { 200 }),
                code + if self.kind == Some(Kind::Producer) || self.trays == 0 { 0 } else { NARROWEST_TRAYS + 30 },
            ),
            (Body::Process, _) => (if self.has_buttons { 220 } else { 150 }, code),
            (Body::Work, _) => (110, self.row_width.clamp(150, 230)),
            (Body::Members, _) => (180, self.row_width.max(90) + 20 + self.cells.clamp(2, 5) * 32),
            (Body::Tables, _) => (160, 230),
            (Body::Legend, _) => (140, 160),
            (Body::Chart, _) => (270, 420),
            (Body::Burrow, _) => (230, 330),
        };
        let name = self.name.min(220) + if self.has_buttons { MORE_BUTTON } else { 0 };
        (least.max(name) + 2 * PADDING, wanted.max(least).max(name + 70) + 2 * PADDING)
    }

    pub fn has_buttons_in_heading(&self, detail: Detail) -> bool {
        self.has_buttons && (detail == Detail::Line || self.body != Body::Process)
    }

    pub fn heading_height(&self, detail: Detail) -> i32 {
        if self.has_buttons_in_heading(detail) { BUTTON_ROW } else { 28 }
    }

    pub fn is_one_line(&self, width: i32) -> bool {
        width >= ONE_LINE + if self.has_buttons || self.notes[0] > 0 { 150 } else { 0 }
    }

    pub fn body_height(&self, detail: Detail, width: i32) -> i32 {
        let (inner, is_full) = (width - 2 * PADDING, detail == Detail::Full);
        let most = |usual: i32| {
            if self.is_opened {
                4 * usual
            } else if is_full {
                usual
            } else {
                usual / 2
            }
        };
        match self.body {
            _ if detail == Detail::Line => 0,
            Body::Empty => 0,
            Body::Log if is_full => self.rows * self.log_measures(inner).height,
            Body::Log => {
                LABEL_ROW + self.rows * PARTITION_ROW + if self.rows > 1 && self.row_width > 0 { 22 } else { 3 }
            }
            Body::Commits => self.rows * COMMITS_ROW,
            Body::Tube => TUBE_HEIGHT + LABEL_ROW * (1 + i32::from(self.has_footing)),
            Body::Process => {
                let (lines, trays) = (self.code_lines(detail), self.trays * TRAY_ROW);
                let trays = if is_full || self.is_acted_on { trays } else { 0 };
                let code = if lines > 0 { lines * CODE_LINE + 10 } else { 0 };
                if self.has_trays_beside_code(detail, inner) { code.max(trays) } else { code + trays }
            }
            Body::Work => WORK_ROW * ((self.row_width + inner - 1) / inner).clamp(1, most(2)),
            Body::Members => MEMBER_ROW * self.rows.clamp(1, most(MOST_MEMBERS)),
            Body::Tables if is_full => {
                (self.trays * LABEL_ROW + self.rows * TABLE_ROW).clamp(LABEL_ROW, most(MOST_TABLE_ROWS) * TABLE_ROW)
            }
            Body::Tables => TABLE_ROW * self.trays.clamp(1, MOST_TABLE_ROWS),
            Body::Legend => TABLE_ROW * if inner >= 290 { 2 } else { 4 },
            Body::Chart => PLOT_HEIGHT + self.rows * BAND_ROW,
            Body::Burrow => {
                STATUS_ROW * i32::from(self.cells > 1) + WINDOW_HEIGHT * i32::from(is_full && self.cells > 0)
            }
        }
    }

    fn note_lines(&self, detail: Detail, inner: i32) -> i32 {
        // Lines break between words, and so are never quite full.
        let lines = |width: i32| if width <= inner { width.min(1) } else { (width * 11 / 10 + inner - 1) / inner };
        let forecast =
            if self.foretells && (self.is_acted_on || detail == Detail::Full) { lines(USUAL_FORECAST) } else { 0 };
        let notes: i32 = self.notes.into_iter().map(lines).sum();
        match detail {
            _ if self.body == Body::Work && !self.is_opened => notes.clamp(1, 4),
            _ if self.is_opened => notes + 2 * forecast + 2,
            Detail::Full if self.has_buttons || self.body == Body::Process => (notes + forecast).min(3),
            Detail::Full => (notes + forecast).min(4),
            _ => (notes + forecast).min(2),
        }
    }

    pub fn height(&self, detail: Detail, width: i32) -> i32 {
        let heading = self.heading_height(detail);
        if detail == Detail::Line {
            return heading + if self.is_one_line(width) { 0 } else { NOTE_LINE };
        }
        let buttons = if self.has_buttons && !self.has_buttons_in_heading(detail) { BUTTON_ROW - 3 } else { 0 };
        let rest = self.body_height(detail, width) + NOTE_LINE * self.note_lines(detail, width - 2 * PADDING) + buttons;
        heading + if rest > 0 { rest + BOTTOM } else { 0 }
    }
}
