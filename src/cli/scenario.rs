//! The script, step and language that `link`, `render` and `tools` work on.

use super::input::Input;
use super::{Status, fail};
use crate::text::LANGUAGES;
use crate::timeline::Timeline;
use clap::builder::PossibleValuesParser;

#[derive(clap::Args)]
pub struct Selection {
    /// A script file or a link. `-` is standard input
    file: String,
    /// The step to show, where 0 is the empty world [default: the link's, or else the last]
    #[arg(long, value_name = "N")]
    pub step: Option<usize>,
    /// The language of the sentences [default: the link's, or else en]
    #[arg(long, value_parser = PossibleValuesParser::new(LANGUAGES.iter().map(|(code, _)| code)))]
    lang: Option<String>,
}

pub struct Scenario {
    pub timeline: Timeline,
    pub step: usize,
    pub language: String,
}

impl Selection {
    pub fn open(&self) -> Result<Scenario, Status> {
        let input = Input::read(&self.file).map_err(|problem| fail(&problem))?;
        let timeline = Timeline::new(&input.source).map_err(|mistake| input.refuse(mistake))?;
        let last = timeline.len();
        let (linked_step, linked_language) = input.link.map(|link| (link.step.min(last), link.language)).unzip();
        let step = self.step.or(linked_step).unwrap_or(last);
        if step > last {
            return Err(fail(&format!("--step {step} is past the end: the last step of {} is {last}", input.name)));
        }
        Ok(Scenario { timeline, step, language: self.lang.clone().or(linked_language).unwrap_or("en".into()) })
    }
}
