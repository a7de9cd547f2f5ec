//! What happened. The ledger, the sentences and the animation all read these and nothing else.

use super::client::Fetched;
use super::log::{Idle, Record};
use super::queue::Message;
use super::settings::Settings;
use super::{Edge, Failure, Generation, Kind, Millis, Name, Offset, Offsets, TopicPartition, TxnId};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    TopicCreated {
        topic: Name,
        partitions: u32,
    },
    QueueCreated {
        queue: Name,
    },
    Altered {
        name: Name,
        settings: Settings,
    },
    SettingIgnored {
        setting: &'static str,
    },
    Started {
        client: Name,
        kind: Kind,
        again: bool,
    },
    Subscribed {
        consumer: Name,
        group: Name,
        habits: Habits,
    },
    Stopped {
        client: Name,
        kind: Kind,
        crashed: bool,
    },
    Failed {
        who: Name,
        failure: Failure,
    },
    Waited {
        duration: Millis,
    },

    Appended {
        at: TopicPartition,
        offset: Offset,
        record: Arc<Record>,
        by: Option<Name>,
        txn: Option<TxnId>,
        route: Route,
    },
    SegmentRolled {
        at: TopicPartition,
        base: Offset,
    },
    StartMoved {
        at: TopicPartition,
        from: Offset,
        to: Offset,
        why: Deletion,
    },
    Compacted {
        at: TopicPartition,
        removed: Vec<Offset>,
    },
    NothingToClean {
        topic: Name,
        why: Idle,
    },

    TxnBegan {
        producer: Name,
    },
    OffsetsSent {
        producer: Name,
        group: Name,
        offsets: Offsets,
    },
    TxnDecided {
        producer: Name,
        verdict: Verdict,
        why: Ending,
        markers: usize,
    },
    MarkerWritten {
        at: TopicPartition,
        offset: Offset,
        txn: TxnId,
        verdict: Verdict,
        producer: Name,
    },
    OffsetsMarkerWritten {
        group: Name,
        verdict: Verdict,
    },

    RebalanceStarted {
        group: Name,
    },
    RebalanceEnded {
        group: Name,
        generation: Generation,
    },
    MemberLeft {
        group: Name,
        consumer: Name,
        why: Departure,
    },
    JoinWaits {
        consumer: Name,
        group: Name,
        for_member: Name,
        dead: bool,
    },
    Revoked {
        consumer: Name,
    },
    Assigned {
        consumer: Name,
        partitions: Vec<TopicPartition>,
    },
    Positioned {
        consumer: Name,
        at: TopicPartition,
        offset: Offset,
        why: Move,
    },
    /// A seek to an edge, which the client resolves at its next poll.
    SeekPending {
        consumer: Name,
        at: TopicPartition,
        edge: Edge,
    },
    OffsetsUnstable {
        consumer: Name,
    },
    Polled {
        consumer: Name,
        records: Arc<[Fetched]>,
        passed: Passed,
    },
    Processed {
        consumer: Name,
        group: Name,
        records: Vec<Fetched>,
    },
    Committed {
        group: Name,
        by: Name,
        offsets: Offsets,
        how: CommitHow,
    },

    Put {
        queue: Name,
        message: Message,
        by: Option<Name>,
    },
    Got {
        connection: Name,
        queue: Name,
        message: Message,
        syncpoint: bool,
    },
    Browsed {
        connection: Name,
        queue: Name,
        message: Message,
    },
    MessageProcessed {
        connection: Name,
        taken: Option<(Name, Message)>,
    },
    /// Messages are given with their queues.
    UnitEnded {
        connection: Name,
        verdict: Verdict,
        gets: Vec<(Name, Message)>,
        puts: Vec<(Name, Message)>,
    },
}

/// The consumer settings that decide where reading resumes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Habits {
    /// `None` is `auto.offset.reset=none`.
    pub reset: Option<Edge>,
    pub read_committed: bool,
    pub auto_commit: bool,
}

/// How a record's partition was chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Route {
    Only,
    Explicit,
    Key,
    Sticky,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deletion {
    Time,
    Size,
    Admin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Commit,
    Abort,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Asked,
    Fenced,
    TimedOut,
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Departure {
    Closed,
    SessionExpired,
    PollExpired,
    MissedRebalance,
    /// It was new, and its first join did not end in time.
    WaitedTooLong,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    FromCommit,
    NoCommit(Edge),
    OutOfRange(Edge),
    Seek,
    Fetch,
}

/// What a poll met and did not return.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Passed {
    pub markers: usize,
    pub aborted: usize,
    /// It stopped at the last stable offset, short of the end.
    pub held_back: bool,
    /// It stopped at `max.poll.records`, short of the end.
    pub full: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CommitHow {
    Position,
    Processed,
    Explicit,
    Auto,
    Transaction,
    Reset,
}
