//! Share groups, whose members share partitions and acknowledge records one by one.

mod calls;

pub use calls::{ShareCommand, ShareEvent, ShareQuery};

use super::log::Log;
use super::reading::Fetched;
use super::{Failure, Name, Refusal, Trace, World};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shares {}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ShareConsumer {
    pub group: Name,
}

impl Shares {
    pub(super) fn names(&self) -> Vec<Name> {
        Vec::new()
    }
}

impl ShareConsumer {
    pub fn polled(&self) -> &[Fetched] {
        &[]
    }
}

impl World {
    /// An error keeps the process down.
    pub(super) fn start_share_consumer(&mut self, _client: usize, _out: &mut Trace) -> Result<(), Failure> {
        Ok(())
    }

    pub(super) fn stop_share_consumer(&mut self, _client: usize, _crashed: bool, _out: &mut Trace) {}

    pub(super) fn poll_share(&mut self, _client: usize, _out: &mut Trace) -> Result<(), Refusal> {
        Ok(())
    }

    pub(super) fn process_share(&mut self, _client: usize, _count: Option<u32>, _out: &mut Trace) {}

    pub(super) fn commit_share(&mut self, _client: usize, _out: &mut Trace) {}

    pub(super) fn share_lag(&self, _group: &Name, _log: &Log) -> Option<i64> {
        None
    }

    /// Called after the log start, the high watermark or the last stable offset of any log may have moved.
    pub(super) fn follow_logs(&mut self, _out: &mut Trace) {}
}
