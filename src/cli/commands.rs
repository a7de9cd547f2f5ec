//! `offsetlab commands`.

use super::input::Input;
use super::{Status, fail, print};
use crate::script::{self, Statement};
use serde_json::json;

#[derive(clap::Args)]
pub struct Options {
    /// A script file or a link. `-` is standard input
    file: String,
}

pub fn commands(options: &Options) -> Result<(), Status> {
    let input = Input::read(&options.file).map_err(|problem| fail(&problem))?;
    let lines = script::parse(&input.source).map_err(|mistake| input.refuse(mistake))?;
    let commands = lines.iter().filter_map(|line| match &line.statement {
        Statement::Do(command) => Some(json!({ "line": line.number, "command": command })),
        Statement::Show(_) | Statement::Expect(..) => None,
    });
    print(&format!("{}\n", json!({ "commands": commands.collect::<Vec<_>>() })));
    Ok(())
}
