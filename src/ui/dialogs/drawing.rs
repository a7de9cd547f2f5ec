//! Exports, made in slices so that the page stays alive. Every error is a sentence.

use crate::export::baked::Baked;
use crate::export::gif::{Gif, Pixels, samples};
use crate::export::{Picture, Sheet, Span};
use crate::scene::View;
use crate::text::Catalogue;
use crate::timeline::{Address, Timeline};
use crate::ui::shell::Shell;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use std::sync::Arc;
use wasm_bindgen::prelude::*;
use web_sys::ImageData;

#[wasm_bindgen(raw_module = "#web/page/glue.js")]
extern "C" {
    #[wasm_bindgen(js_name = saveContent)]
    pub fn save_text(name: &str, text: &str, media_type: &str);

    #[wasm_bindgen(js_name = saveContent)]
    fn save_bytes(name: &str, bytes: &[u8], media_type: &str);

    #[wasm_bindgen(js_name = savePng, catch)]
    async fn save_png(name: &str, svg: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(js_name = pixelsOf, catch)]
    async fn pixels_of(svg: &str) -> Result<ImageData, JsValue>;
}

const SLICE_MILLIS: f64 = 30.0;

/// What a [`Picture`] borrows, kept while the script may change.
#[derive(Clone)]
pub struct Drawing {
    timeline: Arc<Timeline>,
    words: Arc<Catalogue>,
    language: String,
    pub theme: String,
    pub view: View,
    pub step: Address,
    pub span: Span,
}

impl Drawing {
    /// Up to the script's last step, in the page's language and theme.
    pub fn new(shell: Shell, view: View, span: Span) -> Drawing {
        let (timeline, words) = (shell.lab.timeline.get(), shell.lab.words());
        let (language, theme, step) = (shell.language.get(), shell.theme.get(), timeline.len().into());
        Drawing { timeline, words, language, theme, view, step, span }
    }

    /// A PNG or a GIF cannot follow its viewer's theme.
    pub fn with_fixed_theme(self) -> Drawing {
        Drawing { theme: if self.theme == "dark" { "dark" } else { "light" }.into(), ..self }
    }

    fn picture(&self) -> Picture<'_> {
        let Drawing { timeline, words, language, theme, view, step, span } = self;
        Picture { timeline, words, language, theme, view: view.clone(), step: *step, span: *span }
    }

    pub async fn image(self) -> Result<Image, String> {
        Ok(Image { sheets: sheets_of(&self.picture()).await?, drawing: self })
    }

    pub async fn baked(&self, opening: Option<Address>, base: &str) -> Result<String, String> {
        let baked = Baked { picture: self.picture(), opening, base: Some(base) };
        let [wide, narrow] = baked.pictures();
        baked.html(&[sheets_of(&wide).await?, sheets_of(&narrow).await?])
    }
}

async fn sheets_of(picture: &Picture<'_>) -> Result<Vec<Sheet>, String> {
    let (mut sheets, mut began) = (Vec::new(), js_sys::Date::now());
    for sheet in picture.sheets()? {
        sheets.push(sheet);
        if js_sys::Date::now() > began + SLICE_MILLIS {
            TimeoutFuture::new(0).await;
            began = js_sys::Date::now();
        }
    }
    Ok(sheets)
}

pub struct Image {
    drawing: Drawing,
    sheets: Vec<Sheet>,
}

impl Image {
    pub fn svg(&self) -> String {
        self.drawing.picture().svg(&self.sheets)
    }

    pub fn alt_text(&self) -> String {
        self.drawing.picture().alt_text(&self.sheets)
    }

    /// In the format that the name ends in. A GIF takes seconds, and tells `progress` how many hundredths are done.
    pub async fn save(&self, name: &str, progress: &dyn Fn(usize)) -> Result<(), String> {
        let saved = match name.rsplit('.').next() {
            Some("png") => save_png(name, &self.svg()).await,
            Some("gif") => self.gif(progress).await.map(|bytes| save_bytes(name, &bytes, "image/gif")),
            _ => {
                save_text(name, &self.svg(), "image/svg+xml");
                Ok(())
            }
        };
        saved.map_err(|_| self.drawing.words.get("export.too-large"))
    }

    async fn gif(&self, progress: &dyn Fn(usize)) -> Result<Vec<u8>, JsValue> {
        let paint = async |svg: &str| {
            pixels_of(svg).await.map(|image| Pixels { width: image.width() as u16, rgba: image.data().0 })
        };
        let (film, mut colours) = (self.drawing.picture().film(&self.sheets), Vec::new());
        progress(0);
        for svg in samples(&film) {
            colours.extend(paint(svg).await?.colours());
        }
        let mut gif = Gif::new(&colours);
        for (index, (svg, millis)) in film.iter().enumerate() {
            progress(100 * index / film.len());
            gif.add(&paint(svg).await?, *millis);
        }
        Ok(gif.finish())
    }
}

/// Says how far a GIF has got.
#[component]
pub fn Progress(hundredths: RwSignal<Option<usize>>) -> impl IntoView {
    let label = crate::ui::lab::use_lab().words().get("ui.working");
    move || hundredths.get().map(|done| view! { <progress max="100" value=done aria-label=label.clone() /> })
}
