//! The settings of share groups. Defaults are those of Kafka 4.3's GroupConfig and ConsumerConfig.

use super::reading::read_look_back;
use super::table::*;
use super::{Key, Settings};
use crate::sim::Millis;

settings! {
    ShareAutoOffsetReset: ShareGroup, "share.auto.offset.reset", Checked(read_reset), Word("latest"),
        "latest earliest by_duration:PT1H";
    ShareLockMs: ShareGroup, "share.record.lock.duration.ms", duration(0, INT), Number(30_000), "15s 30s 1m";
    ShareDeliveryLimit: ShareGroup, "share.delivery.count.limit", whole(0, INT), Number(5), "2 3 5 10";
    ShareIsolationLevel: ShareGroup, "share.isolation.level",
        Choice(&["read_uncommitted", "read_committed"]), Word("read_uncommitted"), "";
    ShareMaxLocks: ShareGroup, "share.partition.max.record.locks", whole(0, INT), Number(2000), "100 2000 4000";
    ShareRenewEnable: ShareGroup, "share.renew.acknowledge.enable", FLAG, Word("true"), "";
    ShareSessionMs: ShareGroup, "share.session.timeout.ms", duration(0, INT), Number(45_000), "45s 1m";

    ShareAcknowledgementMode: ShareConsumer, "share.acknowledgement.mode",
        Choice(&["implicit", "explicit"]), Word("implicit"), "";
    ShareAcquireMode: ShareConsumer, "share.acquire.mode",
        Choice(&["batch_optimized", "record_limit"]), Word("batch_optimized"), "";
}

/// `none` is read so that the broker can refuse it.
fn read_reset(text: &str) -> Option<Value> {
    let word = ["latest", "earliest", "none"].into_iter().find(|word| word.eq_ignore_ascii_case(text));
    word.map(Word).or_else(|| read_look_back(text).map(|_| Value::Text(text.into())))
}

impl Settings {
    /// How far back `share.auto.offset.reset=by_duration` looks.
    pub fn share_look_back(&self) -> Option<Millis> {
        read_look_back(self.text(Key::ShareAutoOffsetReset)?)
    }
}
