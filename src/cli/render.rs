//! `offsetlab render`.

use super::scenario::{Scenario, Selection};
use super::{Status, fail, print, save};
use crate::export::raster::Painter;
use crate::export::{Picture, Sheet, Span, WIDTH};
use crate::scene::View;
use crate::text::Catalogue;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    selection: Selection,
    /// Play the steps in a loop, up to --step [default: to the last]. For SVG and GIF
    #[arg(long)]
    animate: bool,
    /// Draw the steps as a sequence diagram
    #[arg(long)]
    sequence: bool,
    /// `auto` follows the viewer's setting, which for PNG and GIF is light
    #[arg(long, default_value = "auto", value_parser = ["auto", "light", "dark"])]
    theme: String,
    #[arg(long, value_name = "PIXELS", default_value_t = WIDTH, value_parser = clap::value_parser!(i32).range(320..=2000))]
    /// From 320 to 2000. A PNG or GIF has twice as many, for sharp screens
    width: i32,
    /// Where to write the picture: .svg, .png or .gif. Its alt text is then printed [default: SVG to standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Svg,
    Png,
    Gif,
}

fn format_of(options: &Options) -> Result<Format, String> {
    let Some(path) = &options.output else { return Ok(Format::Svg) };
    match &*path.extension().map_or("svg".into(), |ending| ending.to_string_lossy().to_ascii_lowercase()) {
        "svg" => Ok(Format::Svg),
        "png" if options.animate => Err("a PNG cannot be animated. End the name in .gif or .svg.".into()),
        "png" => Ok(Format::Png),
        "gif" => Ok(Format::Gif),
        _ => Err(format!("{} must end in .svg, .png or .gif. For HTML, use offsetlab bake.", path.display())),
    }
}

pub fn render(options: &Options) -> Result<(), Status> {
    let format = format_of(options).map_err(|problem| fail(&problem))?;
    let (Scenario { timeline, step, language }, directions) = options.selection.open_figure()?;
    let picture = Picture {
        timeline: &timeline,
        step: if options.animate && options.selection.step.is_none() { timeline.len().into() } else { step },
        span: match format {
            _ if !options.animate => Span::Still,
            Format::Gif => Span::Story(0),
            _ => Span::Everything,
        },
        view: View {
            as_sequence: options.sequence && !directions.is_sequence(),
            directions,
            ..View::of_width(options.width)
        },
        theme: if format != Format::Svg && options.theme == "auto" { "light" } else { &options.theme },
        language: &language,
        words: &Catalogue::of(&language).unwrap_or_else(Catalogue::english),
    };
    let sheets: Vec<_> = picture.sheets().map_err(|problem| fail(&problem))?.collect();
    save(options.output.as_deref(), &encode(&picture, &sheets, format).map_err(|problem| fail(&problem))?)?;
    if options.output.is_some() {
        print(&(picture.alt_text(&sheets) + "\n"));
    }
    Ok(())
}

fn encode(picture: &Picture, sheets: &[Sheet], format: Format) -> Result<Vec<u8>, String> {
    let english = Catalogue::english();
    match format {
        Format::Svg => Ok(picture.svg(sheets).into_bytes()),
        Format::Png => Painter::new(&english)?.png(&picture.svg(sheets)),
        Format::Gif => Painter::new(&english)?.gif(&picture.film(sheets)),
    }
}
