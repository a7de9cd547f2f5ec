//! `DISPLAY QSTATUS` in IBM MQ's `runmqsc`.

use super::{Output, shell_word};
use crate::sim::World;
use crate::sim::queues::{Hold, Queue};

const COLUMN: usize = 40;

pub fn display_all(world: &World) -> impl Iterator<Item = Output> {
    world.queues().iter().map(display)
}

fn display(queue: &Queue) -> Output {
    // MQSC folds a name to capitals unless it is quoted.
    let is_plain =
        queue.name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || b"._".contains(&byte));
    let name = if is_plain { queue.name.to_string() } else { format!("'{}'", queue.name.replace('\'', "''")) };
    let request = format!("DISPLAY QSTATUS({name}) CURDEPTH UNCOM");
    let mut output = Output { before: format!("echo {} | ", shell_word(&request)), ..Output::of(&["runmqsc", "QM1"]) };
    let count = queue.slots.iter().filter(|slot| slot.hold != Hold::Available).count();
    let uncommitted = if count == 0 { "NO".into() } else { count.to_string() };
    output.text = "AMQ8450I: Display queue status details.\n".into();
    for (left, right) in [
        (format!("QUEUE({})", queue.name), "TYPE(QUEUE)".into()),
        (format!("CURDEPTH({})", queue.depth()), format!("UNCOM({uncommitted})")),
    ] {
        let between = if left.len() < COLUMN { " ".repeat(COLUMN - left.len()) } else { "\n   ".into() };
        output.text += &format!("   {left}{between}{right}\n");
    }
    output
}
