//! The chart's scales. They grow in round steps, so that the picture stands still between most steps.

use crate::scene::{Font, Id, Layer, Shape};
use crate::script::quantity::spell_duration;
use crate::sim::{Instant, Millis};

pub(super) const TOP: i32 = 8;
pub(super) const BOTTOM: i32 = crate::scene::layout::PLOT_HEIGHT - 22;
const MOST_GRID_LINES: i64 = 3;
const NARROWEST_TICK: i32 = 58;
/// Times between ticks, in seconds. Beyond a day they are round numbers of days.
const TIME_STEPS: [i64; 15] = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 43_200];

pub(super) struct Axes {
    pub left: i32,
    pub right: i32,
    time: Scale,
    lag: Scale,
}

#[derive(Clone, Copy)]
struct Scale {
    step: i64,
    ticks: i64,
}

impl Scale {
    /// The finest of `steps` that reaches `top` within `most` ticks.
    fn new(top: i64, most: i64, steps: &mut dyn Iterator<Item = i64>) -> Scale {
        let mut scales = steps.map(|step| Scale { step, ticks: ((top + step - 1) / step).max(2) });
        scales.find(|scale| scale.ticks <= most.max(2)).unwrap_or(Scale { step: top, ticks: 1 })
    }

    fn place(self, value: i64, length: i32) -> i32 {
        (value.min(self.step * self.ticks) * i64::from(length) / (self.step * self.ticks)) as i32
    }
}

/// 1, 2, 5, 10, 20 and so on, times `unit`.
fn round_steps(unit: i64) -> impl Iterator<Item = i64> {
    (0..10).flat_map(move |power| [1, 2, 5].map(|digit| digit * 10i64.pow(power) * unit))
}

impl Axes {
    pub fn new(now: Instant, peak: i64, right: i32) -> Axes {
        let lag = Scale::new(peak.min(i32::MAX.into()), MOST_GRID_LINES, &mut round_steps(1));
        let left = Font::Offset.width(&(lag.step * lag.ticks).to_string()) + 10;
        let mut steps = TIME_STEPS.iter().map(|step| step * Millis::SECOND.0).chain(round_steps(Millis::DAY.0));
        let time = Scale::new(now.0, ((right - left) / NARROWEST_TICK).min(10).into(), &mut steps);
        Axes { left, right, time, lag }
    }

    pub fn x(&self, time: Instant) -> i32 {
        self.left + self.time.place(time.0, self.right - self.left)
    }

    pub fn y(&self, lag: i64) -> i32 {
        BOTTOM - self.lag.place(lag, BOTTOM - TOP)
    }

    /// Round moments about `spacing` pixels apart, or more.
    pub fn stops(&self, spacing: i32) -> (Millis, i32) {
        let tick = self.time.place(self.time.step, self.right - self.left);
        let parts = [5, 4, 2].into_iter().find(|parts| tick / parts >= spacing).unwrap_or(1);
        (Millis(self.time.step / i64::from(parts)), tick / parts)
    }

    pub fn shapes(&self) -> Vec<Shape> {
        let mut shapes = Vec::new();
        for lag in (0..=self.lag.ticks).map(|tick| tick * self.lag.step) {
            let class = if lag == 0 { "end flag" } else { "end rule" };
            let line = Shape::new(Id::of("lag-tick", &[&lag]), class, self.left - 6, self.y(lag));
            let line = line.outline(format!("M6 0h{}", self.right - self.left)).layer(Layer::Back);
            shapes.push(line.text(Font::Offset, 4, lag.to_string()));
        }
        for time in (0..=self.time.ticks).map(|tick| tick * self.time.step) {
            let tick = Shape::new(Id::of("time-tick", &[&time]), "flag", self.x(Instant(time)), BOTTOM);
            shapes.push(tick.outline("M0 0v4").text(Font::Offset, 17, spell_duration(Millis(time))).layer(Layer::Back));
        }
        shapes
    }
}
