//! `DISPLAY QSTATUS` in IBM MQ's `runmqsc`.

use super::{Output, Request, shell_word};
use crate::sim::World;
use crate::sim::queues::Queue;
use crate::sim::settings::Product;

const COLUMN: usize = 40;

pub fn display_all<'a>(world: &'a World, request: &'a Request) -> impl Iterator<Item = Output> {
    let queues =
        world.queues().iter().filter(|queue| world.queue_manager().product() == Product::IbmMq && queue.exists());
    queues.map(|queue| display(world, queue, if request.line_width.is_some() { COLUMN / 2 } else { COLUMN }))
}

fn display(world: &World, queue: &Queue, column: usize) -> Output {
    // MQSC folds a name to capitals unless it is quoted.
    let is_plain =
        queue.name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || b"._".contains(&byte));
    let name = if is_plain { queue.name.to_string() } else { format!("'{}'", queue.name.replace('\'', "''")) };
    let request = format!("DISPLAY QSTATUS({name}) CURDEPTH IPPROCS OPPROCS UNCOM");
    let mut output = Output { before: format!("echo {} | ", shell_word(&request)), ..Output::of(&["runmqsc", "QM1"]) };
    if !world.queue_manager().is_running() {
        output.text = "AMQ8146E: IBM MQ queue manager not available.\n".into();
        return output;
    }
    let status = world.queue_manager().queue_status(queue, world.now());
    let uncommitted = if status.uncommitted == 0 { "NO".into() } else { status.uncommitted.to_string() };
    output.text = "AMQ8450I: Display queue status details.\n".into();
    for (left, right) in [
        (format!("QUEUE({})", queue.name), "TYPE(QUEUE)".into()),
        (format!("CURDEPTH({})", status.depth), format!("IPPROCS({})", status.readers)),
        (format!("OPPROCS({})", status.writers), format!("UNCOM({uncommitted})")),
    ] {
        let between = if left.len() < column { " ".repeat(column - left.len()) } else { "\n   ".into() };
        output.text += &format!("   {left}{between}{right}\n");
    }
    output
}
