//! The settings of lag monitors.

use super::table::*;

settings! {}
