//! Where librdkafka's defaults differ from the Java client's.

use super::{Key, Settings, Value};

pub(super) fn default(_settings: &Settings, _key: Key) -> Option<&'static Value> {
    None
}
