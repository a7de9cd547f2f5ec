//! SVG export. An error is thrown with a sentence from `catalogue`.

use crate::export::{Picture, WIDTH};
use crate::text::Catalogue;
use crate::timeline::Timeline;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = renderSvg)]
pub fn render_svg(
    script: &str,
    step: usize,
    animated: bool,
    theme: &str,
    language: &str,
    catalogue: &str,
) -> Result<String, JsError> {
    let words = &Catalogue::parse(catalogue);
    let timeline = &Timeline::new(script).map_err(|mistake| JsError::new(&words.complain(&mistake, script).cause))?;
    let picture = Picture { timeline, step, animated, width: WIDTH, theme, language, words };
    picture.svg().map_err(|problem| JsError::new(&problem))
}
