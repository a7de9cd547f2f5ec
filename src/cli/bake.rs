//! `offsetlab bake`.

use super::link::Base;
use super::scenario::{Scenario, Selection};
use super::{Status, fail, save};
use crate::export::baked::{Baked, WIDE};
use crate::export::{Picture, Span};
use crate::scene::View;
use crate::text::Catalogue;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(mut_arg("step", |step| step.help("The step at which it opens [default: the first after the set-up]")))]
pub struct Options {
    #[command(flatten)]
    selection: Selection,
    /// `auto` follows the reader's setting
    #[arg(long, default_value = "auto", value_parser = ["auto", "light", "dark"])]
    theme: String,
    #[command(flatten)]
    base: Base,
    /// Leave out "Try it yourself", which opens the site at --base
    #[arg(long)]
    no_link: bool,
    /// Where to write the HTML [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn bake(options: &Options) -> Result<(), Status> {
    let is_image = |path: &&PathBuf| {
        ["svg", "png", "gif"].iter().any(|it| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it)))
    };
    if let Some(path) = options.output.as_ref().filter(is_image) {
        return Err(fail(&format!("bake writes HTML. For {}, use offsetlab render.", path.display())));
    }
    if let Some(path) = options.output.as_ref().filter(|path| options.selection.is_read_from(path)) {
        return Err(fail(&format!("{} is the script itself. Give --output another name.", path.display())));
    }
    let (Scenario { timeline, language, .. }, directions) = options.selection.open_figure()?;
    if timeline.len() == 0 {
        return Err(fail("the script has no command, so there is nothing to draw"));
    }
    let picture = Picture {
        timeline: &timeline,
        step: timeline.len().into(),
        span: Span::Story(0),
        view: View { directions, ..View::of_width(WIDE) },
        theme: &options.theme,
        language: &language,
        words: &Catalogue::of(&language).unwrap_or_else(Catalogue::english),
    };
    let baked =
        Baked { picture, opening: options.selection.step, base: (!options.no_link).then_some(&options.base.base) };
    let html = baked.sheets().and_then(|sheets| baked.html(&sheets)).map_err(|problem| fail(&problem))?;
    if options.base.is_default() && !options.no_link {
        eprintln!(
            "warning: \"Try it yourself\" leads to {}. Give your site with --base, or use --no-link.",
            options.base.base
        );
    }
    save(options.output.as_deref(), (html + "\n").as_bytes())
}
