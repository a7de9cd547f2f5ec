//! What the tables of settings are written with.

pub(super) use super::Domain::{self, Checked, Choice, Ratio, Text};
pub(super) use super::Value::{self, Number, Unset, Word};
use crate::sim::Millis;

pub(super) const DAY: i64 = Millis::DAY.0;
pub(super) const INT: i64 = i32::MAX as i64;
pub(super) const LONG: i64 = i64::MAX;
pub(super) const FLAG: Domain = Choice(&["true", "false"]);
pub(super) const SWITCH: Domain = Choice(&["enabled", "disabled"]);

pub(super) const fn duration(min: i64, max: i64) -> Domain {
    Domain::Duration { min, max }
}

pub(super) const fn whole(min: i64, max: i64) -> Domain {
    Domain::Whole { min, max }
}

/// Rows of: the key, whose it is, its name, its values, its default, and values worth trying.
macro_rules! settings {
    ($($key:ident: $($owner:ident)|+, $name:literal, $domain:expr, $default:expr, $examples:literal;)*) => {
        #[allow(non_upper_case_globals)]
        impl super::Key {
            $(pub const $key: Self = {
                static SPEC: super::Spec = super::Spec {
                    name: $name,
                    owners: &[$(super::Owner::$owner),+],
                    domain: $domain,
                    default: $default,
                    examples: $examples,
                };
                Self(&SPEC)
            };)*
        }

        pub(super) const KEYS: &[super::Key] = &[$(super::Key::$key),*];
    };
}

pub(super) use settings;
