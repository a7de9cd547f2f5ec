//! `offsetlab run`.

use super::input::Input;
use super::{Status, fail, print};
use crate::{Report, Step};
use annotate_snippets::Level;
use serde::Serialize;

#[derive(clap::Args)]
pub struct Options {
    /// Script files or links. `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,
    /// Print one JSON object per script, each on a line of its own
    #[arg(long)]
    json: bool,
    /// Print only answers, warnings and failures
    #[arg(long, short, conflicts_with = "json")]
    quiet: bool,
}

#[derive(Serialize)]
struct Outcome<'a> {
    file: &'a str,
    passed: bool,
    /// Why the script could not be read.
    unreadable: Option<&'a str>,
    #[serde(flatten)]
    report: &'a Report,
}

pub fn run(options: &Options) -> Status {
    options.files.iter().map(|file| run_one(file, options)).max().unwrap_or(Status::Passed)
}

fn run_one(file: &str, options: &Options) -> Status {
    let input = match Input::read(file) {
        Ok(input) => input,
        Err(problem) => {
            if options.json {
                print_json(&Outcome { file, passed: false, unreadable: Some(&problem), report: &Report::default() });
            }
            return fail(&problem);
        }
    };
    let report = crate::run(&input.source);
    if options.json {
        print_json(&Outcome { file, passed: report.passed(), unreadable: None, report: &report });
    } else {
        print_trace(&input, &report, options);
    }
    match report.refusal {
        Some(_) => Status::BadInput,
        None if report.passed() => Status::Passed,
        None => Status::ExpectationFailed,
    }
}

fn print_json(outcome: &Outcome) {
    print(&(serde_json::to_string(outcome).expect("a report holds only strings and numbers") + "\n"));
}

fn print_trace(input: &Input, report: &Report, options: &Options) {
    if options.files.len() > 1 && !options.quiet {
        print(&format!("== {}\n", input.name));
    }
    if *report == Report::default() {
        eprintln!("warning: {} has no commands", input.name);
    }
    for step in &report.steps {
        match (options.quiet, &step.answer, step.passed) {
            (false, ..) => print(&trace(step)),
            (true, Some(answer), None) => print(&format!("{answer}\n")),
            _ => {}
        }
        step.warnings.iter().for_each(|warning| input.show_step(Level::WARNING, warning, step));
        if step.passed == Some(false) {
            input.show_step(Level::ERROR, &step.sentence, step);
        }
    }
    report.refusal.iter().for_each(|refusal| input.show_refusal(refusal));
}

fn trace(step: &Step) -> String {
    let below = match step.passed {
        Some(true) => return format!("{:>4}  {}  ok\n", step.line, step.command),
        Some(false) => return format!("{:>4}  {}  FAILED\n", step.line, step.command),
        None if step.answer.is_some() => vec![&step.sentence],
        None => step.events.iter().chain(step.error.as_ref().map(|_| &step.why)).collect(),
    };
    below.iter().fold(format!("{:>4}  {}\n", step.line, step.command), |trace, line| trace + "        " + line + "\n")
}
