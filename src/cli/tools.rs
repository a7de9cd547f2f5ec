//! `offsetlab tools`.

use super::scenario::Selection;
use super::{Status, print};
use crate::tools::{Output, Request, TOOLS};
use serde_json::json;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    selection: Selection,
    /// Run only this tool. May be repeated [default: all]
    #[arg(long, value_parser = TOOLS)]
    tool: Vec<String>,
    /// Describe groups' members. With --state, both tables are printed
    #[arg(long)]
    members: bool,
    /// Describe groups' states
    #[arg(long)]
    state: bool,
    /// Add the columns of kafka-consumer-groups --verbose
    #[arg(long)]
    verbose: bool,
    /// Describe each group in all six ways
    #[arg(long, conflicts_with_all = ["members", "state", "verbose"])]
    all_options: bool,
    /// Print a list of objects with `tool`, `command` (the words), `line` and `output`
    #[arg(long)]
    json: bool,
}

impl Options {
    fn requests(&self, tool: usize) -> Vec<Request> {
        let plain = Request { tool, ..Request::default() };
        if tool > 0 {
            return vec![plain];
        }
        let tables = [
            (plain, !self.members && !self.state),
            (Request { members: true, ..plain }, self.members),
            (Request { state: true, ..plain }, self.state),
        ];
        let all = tables.into_iter().flat_map(|(table, is_asked)| {
            [false, true].map(|verbose| (Request { verbose, ..table }, is_asked && verbose == self.verbose))
        });
        all.filter(|(_, is_asked)| *is_asked || self.all_options).map(|(request, _)| request).collect()
    }
}

pub fn tools(options: &Options) -> Result<(), Status> {
    let scenario = options.selection.open()?;
    let moments = scenario.timeline.moments(scenario.step.step);
    let world = &moments[scenario.step.index_among(moments.len())].world;
    let mut runs: Vec<(&str, Output)> = Vec::new();
    for (index, tool) in TOOLS.into_iter().enumerate() {
        if options.tool.is_empty() || options.tool.iter().any(|asked| asked == tool) {
            let outputs = options.requests(index).into_iter().flat_map(|request| request.run(world).0);
            runs.extend(outputs.map(|output| (tool, output)));
        }
    }
    if options.json {
        let object = |(tool, run): &(&str, Output)| json!({ "tool": tool, "command": run.command, "line": run.command_line(), "output": run.text });
        print(&format!("{}\n", json!(runs.iter().map(object).collect::<Vec<_>>())));
    } else {
        let texts: Vec<_> = runs.iter().map(|(_, run)| format!("$ {}\n{}", run.command_line(), run.text)).collect();
        print(&texts.join("\n"));
    }
    Ok(())
}
