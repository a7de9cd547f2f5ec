//! Events, mistakes and help as sentences, from one catalogue file per language.

mod catalogue;
mod consequences;
mod events;
pub mod help;
mod mistakes;
mod narration;
mod particles;
mod phrases;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use catalogue::Catalogue;
pub use narration::{Narration, Tone};
pub use phrases::{shorten, show_value};

/// The languages that have a catalogue. The page does not use these copies: it fetches the one it needs.
pub const LANGUAGES: &[(&str, &str)] =
    &[("en", include_str!("../../locales/en.txt")), ("ko", include_str!("../../locales/ko.txt"))];
