//! The settings of committed offsets.

use super::table::*;

settings! {}
