//! Sheets as the frames of a GIF. Things slide but never fade, since a fade would redraw much in every frame.

use super::animation::REST;
use super::sheet::Sheet;
use super::sprite::{Change, MOVE, Pose, sprites};

/// In milliseconds.
const FRAME: i32 = 80;

/// Each frame's markup, with how many milliseconds it stays.
pub fn frames(sheets: &[Sheet]) -> Vec<(String, i32)> {
    let (sprites, mut frames) = (sprites(sheets), Vec::<(String, i32)>::new());
    for (index, sheet) in sheets.iter().enumerate() {
        let changes: Vec<_> = sprites.iter().map(|sprite| sprite.change(sheets, index)).collect();
        let end = changes.iter().flatten().map(|change| change.delay + MOVE).max().unwrap_or(0);
        for time in (FRAME..end).step_by(FRAME as usize).chain([end]) {
            let poses = sprites.iter().zip(&changes).filter_map(|(sprite, change)| {
                let pose = change.as_ref().map_or(sprite.pose(index), |change| pose_at(change, time))?;
                Some(format!("<g transform=\"{}\">{}</g>\n", pose.transform(), sprite.look))
            });
            let (body, millis) = (poses.collect(), if time == end { sheet.duration } else { FRAME });
            match frames.last_mut() {
                Some((last, stay)) if *last == body => *stay += millis,
                _ => frames.push((body, millis)),
            }
        }
    }
    frames.last_mut().into_iter().for_each(|(_, stay)| *stay += REST);
    frames
}

fn pose_at(change: &Change, time: i32) -> Option<Pose> {
    let done = (f64::from(time - change.delay) / f64::from(MOVE)).clamp(0.0, 1.0);
    let eased = done * done * (3.0 - 2.0 * done);
    let between = |from: i32, to: i32| from + (f64::from(to - from) * eased).round() as i32;
    let Change { from, to, .. } = change;
    let pose = Pose { x: between(from.x, to.x), y: between(from.y, to.y), stretch: between(from.stretch, to.stretch) };
    (if done > 0.0 { change.is_shown } else { change.was_shown }).then_some(pose)
}
