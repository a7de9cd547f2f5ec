//! SVG as PNG and GIF, with the fonts of this computer.

use super::gif::{Gif, Pixels, samples};
use crate::text::Catalogue;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Family, ID, Query};
use resvg::usvg::{FontResolver, Options, Tree};
use std::sync::{Arc, OnceLock};

/// For sharp text on sharp screens.
const SCALE: f32 = 2.0;
const MOST_PIXELS: u32 = 40_000_000;
/// For a computer that has none of the fonts in the style sheet. The first that is there counts.
const SANS: [&str; 4] = ["Liberation Sans", "Helvetica", "Noto Sans CJK KR", "DejaVu Sans"];
const MONO: [&str; 4] = ["Liberation Mono", "Noto Sans Mono", "Courier New", "DejaVu Sans"];
const KOREAN: [&str; 5] = ["Apple SD Gothic Neo", "Malgun Gothic", "Noto Sans CJK KR", "Noto Sans KR", "NanumGothic"];

pub struct Painter<'a> {
    options: Options<'static>,
    /// A letter that no font has.
    missing: Arc<OnceLock<char>>,
    words: &'a Catalogue,
}

fn find(fonts: &Database, name: &str, like: Option<ID>) -> Option<ID> {
    let weight = like.and_then(|id| fonts.face(id)).map(|face| face.weight).unwrap_or_default();
    fonts.query(&Query { families: &[Family::Name(name)], weight, ..Query::default() })
}

impl Painter<'_> {
    /// Every error is a sentence.
    pub fn new(words: &Catalogue) -> Result<Painter<'_>, String> {
        let (mut options, missing) = (Options::default(), Arc::new(OnceLock::new()));
        let fonts = options.fontdb_mut();
        fonts.load_system_fonts();
        let any = fonts.faces().find_map(|face| Some(face.families.first()?.0.clone()));
        let any = any.ok_or_else(|| words.get("export.no-fonts"))?;
        let [sans, mono] =
            [SANS, MONO].map(|names| names.into_iter().find(|it| find(fonts, it, None).is_some()).unwrap_or(&any));
        fonts.set_sans_serif_family(sans);
        fonts.set_monospace_family(mono);

        let (usual, noted) = (FontResolver::default_fallback_selector(), missing.clone());
        options.font_resolver.select_fallback = Box::new(move |letter, tried, fonts| {
            // The usual choice is whichever font comes first, which may be a serif or of another weight.
            let mut korean = KOREAN
                .iter()
                .filter(|_| ('가'..='힣').contains(&letter))
                .filter_map(|name| find(fonts, name, tried.first().copied()));
            let found = korean.find(|id| !tried.contains(id)).or_else(|| usual(letter, tried, fonts));
            found.or_else(|| {
                _ = noted.set(letter);
                None
            })
        });
        Ok(Painter { options, missing, words })
    }

    fn paint(&self, svg: &str) -> Result<Pixmap, String> {
        let tree = Tree::from_str(svg, &self.options).expect("an export is well-formed SVG");
        if let Some(letter) = self.missing.get() {
            return Err(self.words.say("export.no-font", &[letter]));
        }
        let size = tree.size().to_int_size().scale_by(SCALE);
        let size = size.filter(|size| size.height() <= u16::MAX.into() && size.width() * size.height() <= MOST_PIXELS);
        let mut pixels = size
            .and_then(|size| Pixmap::new(size.width(), size.height()))
            .ok_or_else(|| self.words.get("export.too-large"))?;
        resvg::render(&tree, Transform::from_scale(SCALE, SCALE), &mut pixels.as_mut());
        Ok(pixels)
    }

    pub fn png(&self, svg: &str) -> Result<Vec<u8>, String> {
        self.paint(svg)?.encode_png().map_err(|error| error.to_string())
    }

    pub fn gif(&self, film: &[(String, i32)]) -> Result<Vec<u8>, String> {
        let paint = |svg| self.paint(svg).map(|it| Pixels { width: it.width() as u16, rgba: it.take_demultiplied() });
        let mut colours = Vec::new();
        for svg in samples(film) {
            colours.extend(paint(svg)?.colours());
        }
        let mut gif = Gif::new(&colours);
        for (svg, millis) in film {
            gif.add(&paint(svg)?, *millis);
        }
        Ok(gif.finish())
    }
}
