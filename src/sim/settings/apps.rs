//! The settings of services and databases.

use super::table::*;

settings! {}
