//! The world as people's own tools print it. Tools speak English, so nothing here is in a catalogue.

mod consumer_groups;
mod dump_log;
mod formatter;
mod ids;
mod kafbat;
mod qstatus;
mod table;
mod wire;

use crate::sim::World;

/// As they are named on the command line and in the Tools tab.
pub const TOOLS: [&str; 5] = ["consumer-groups", "dump-log", "console-consumer", "kafbat-ui", "qstatus"];

const SERVER: [&str; 2] = ["--bootstrap-server", "localhost:9092"];

/// Which tool to run, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Request {
    /// An index into [`TOOLS`].
    pub tool: usize,
    /// These three are the options of `kafka-consumer-groups`, which takes only one of the first two.
    pub members: bool,
    pub state: bool,
    pub verbose: bool,
    /// For a small screen: tables are padded less, and go on below where they would pass this many letters.
    pub line_width: Option<usize>,
    /// Keeps the work and the text small, however large the world.
    pub bounded: bool,
}

/// One run of a tool.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Output {
    /// The program and its arguments, or the address of a page.
    pub command: Vec<String>,
    /// What stands around the command in a shell, such as a pipe.
    pub before: String,
    pub after: &'static str,
    /// Standard output and standard error, as a terminal shows them.
    pub text: String,
    /// Some lines are left out, as the request was bounded.
    pub is_cut: bool,
}

impl Request {
    /// The most lines that one run prints.
    fn most_lines(&self) -> usize {
        if self.bounded { 120 } else { usize::MAX }
    }

    /// The runs that show all of `world`, and whether some are left out.
    pub fn run(&self, world: &World) -> (Vec<Output>, bool) {
        let mut runs: Box<dyn Iterator<Item = Output>> = match self.tool {
            0 => Box::new(world.groups().iter().map(|group| consumer_groups::describe(world, group, self))),
            1 => Box::new(dump_log::dump_all(world, self)),
            2 => Box::new(formatter::consume_all(world, self)),
            3 => Box::new(kafbat::pages(world, self)),
            _ => Box::new(qstatus::display_all(world, self)),
        };
        let outputs = runs.by_ref().take(if self.bounded { 24 } else { usize::MAX }).collect();
        (outputs, runs.next().is_some())
    }

    /// Whether its lines are the rows of a table, which must not wrap.
    pub fn prints_tables(&self) -> bool {
        !matches!(self.tool, 1 | 2)
    }
}

impl Output {
    fn of(command: &[&str]) -> Output {
        Output { command: command.iter().map(ToString::to_string).collect(), ..Output::default() }
    }

    /// As one would type it.
    pub fn command_line(&self) -> String {
        let words: Vec<_> = self.command.iter().map(|word| shell_word(word)).collect();
        format!("{}{}{}", self.before, words.join(" "), self.after)
    }
}

fn shell_word(word: &str) -> String {
    let is_plain =
        word.chars().all(|letter| !letter.is_ascii() || letter.is_ascii_alphanumeric() || "-_./:%".contains(letter));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', "'\\''")) }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
