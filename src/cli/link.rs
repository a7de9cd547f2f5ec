//! `offsetlab link`.

use super::scenario::{Scenario, Selection};
use super::{Status, fail, print};
use crate::link::{Link, is_url};
use crate::text::Catalogue;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    base: Base,
    /// Print a JSON object with the URL, the step and the language
    #[arg(long)]
    json: bool,
}

const LOCAL: &str = "http://127.0.0.1:8080/";

#[derive(clap::Args)]
pub struct Base {
    /// The address of the site. The default is where `make run` serves it
    #[arg(long, value_name = "URL", env = "OFFSETLAB_BASE", default_value = LOCAL, value_parser = address)]
    pub base: String,
}

impl Base {
    pub fn is_default(&self) -> bool {
        self.base == LOCAL
    }
}

fn address(text: &str) -> Result<String, &'static str> {
    if is_url(text) { Ok(text.replace(' ', "%20")) } else { Err("it must begin with https://, http:// or file://") }
}

pub fn link(options: &Options) -> Result<(), Status> {
    let Scenario { timeline, step, language, .. } = options.selection.open()?;
    let link = Link { script: timeline.source().into(), step, language };
    let url = link.url(&options.base.base).map_err(|problem| fail(&Catalogue::english().get(problem.key())))?;
    if options.json {
        let mut json = serde_json::json!({ "url": url, "step": link.step.step, "lang": link.language });
        if let Some(part) = link.step.part {
            json["part"] = part.into();
        }
        print(&format!("{json}\n"));
    } else {
        print(&(url + "\n"));
    }
    Ok(())
}
