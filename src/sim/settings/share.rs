//! The settings of share groups.

use super::table::*;

settings! {}
