//! The script, step and language that `link`, `render`, `bake` and `tools` work on.

use super::input::Input;
use super::{Status, fail};
use crate::direction::Directions;
use crate::text::LANGUAGES;
use crate::timeline::{Address, Timeline};
use clap::builder::PossibleValuesParser;
use std::path::Path;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Selection {
    /// A script file or a link. `-` is standard input
    file: String,
    /// The step to show, where 0 is the empty world and 12-2 is the second part of step 12 [default: the link's, or else the last]
    #[arg(long, value_name = "N")]
    pub step: Option<Address>,
    /// The language of the sentences [default: the link's, or else en]
    #[arg(long, value_parser = PossibleValuesParser::new(LANGUAGES.iter().map(|(code, _)| code)))]
    lang: Option<String>,
}

pub struct Scenario {
    pub timeline: Timeline,
    pub step: Address,
    pub language: String,
}

impl Selection {
    pub fn open(&self) -> Result<Scenario, Status> {
        self.scenario(&self.input()?)
    }

    /// With the author's directions, all of which must be right.
    pub fn open_figure(&self) -> Result<(Scenario, Arc<Directions>), Status> {
        let input = self.input()?;
        let scenario = self.scenario(&input)?;
        let directions = Directions::of(&scenario.timeline);
        match directions.mistakes.iter().map(|mistake| input.refuse(mistake.clone())).max() {
            Some(status) => Err(status),
            None => Ok((scenario, Arc::new(directions))),
        }
    }

    pub fn is_read_from(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| Path::new(&self.file).canonicalize().is_ok_and(|own| own == path))
    }

    fn input(&self) -> Result<Input, Status> {
        Input::read(&self.file).map_err(|problem| fail(&problem))
    }

    fn scenario(&self, input: &Input) -> Result<Scenario, Status> {
        let timeline = Timeline::new(&input.source).map_err(|mistake| input.refuse(mistake))?;
        let last = timeline.len();
        let (linked_step, linked_language) = input
            .link
            .clone()
            .map(|link| (if link.step.step > last { last.into() } else { link.step }, link.language))
            .unzip();
        let step = self.step.or(linked_step).unwrap_or(last.into());
        if step.step > last {
            return Err(fail(&format!("--step {step} is past the end: the last step of {} is {last}", input.name)));
        }
        if let Some((part, parts)) = self.step.and_then(|asked| Some((asked.part?, timeline.moments(asked.step).len())))
            && part > parts
        {
            return Err(fail(&format!(
                "--step {step} is past the end of step {}, whose last part is {parts}",
                step.step
            )));
        }
        Ok(Scenario { timeline, step, language: self.lang.clone().or(linked_language).unwrap_or("en".into()) })
    }
}
