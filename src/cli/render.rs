//! `offsetlab render`.

use super::scenario::{Scenario, Selection};
use super::{Status, fail, print};
use crate::export::{Picture, WIDTH};
use crate::scene::View;
use crate::text::Catalogue;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    selection: Selection,
    /// Play the steps in a loop, from the first to --step [default: to the last]
    #[arg(long)]
    animate: bool,
    /// Draw the steps as a sequence diagram
    #[arg(long)]
    sequence: bool,
    /// `auto` follows the viewer's setting
    #[arg(long, default_value = "auto", value_parser = ["auto", "light", "dark"])]
    theme: String,
    #[arg(long, value_name = "PIXELS", default_value_t = WIDTH, value_parser = clap::value_parser!(i32).range(320..=2000))]
    /// From 320 to 2000
    width: i32,
    /// Where to write the SVG [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn render(options: &Options) -> Result<(), Status> {
    let is_svg = |path: &&PathBuf| path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("svg"));
    if let Some(path) = options.output.as_ref().filter(|path| !is_svg(path)) {
        return Err(fail(&format!("{} must end in .svg. For a PNG, use Share in the playground.", path.display())));
    }
    let Scenario { timeline, step, language } = options.selection.open()?;
    let picture = Picture {
        timeline: &timeline,
        step: if options.animate && options.selection.step.is_none() { timeline.len().into() } else { step },
        animated: options.animate,
        view: View { as_sequence: options.sequence, ..View::of_width(options.width) },
        theme: &options.theme,
        language: &language,
        words: &Catalogue::of(&language).unwrap_or_else(Catalogue::english),
    };
    let svg = picture.svg().map_err(|problem| fail(&problem))?;
    match &options.output {
        Some(path) => {
            std::fs::write(path, svg).map_err(|error| fail(&format!("cannot write {}: {error}", path.display())))?
        }
        None => print(&svg),
    }
    Ok(())
}
