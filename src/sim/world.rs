//! The state of everything, and the one function that changes it.

use super::apps::Apps;
use super::client::Client;
use super::cluster::Cluster;
use super::groups::Group;
use super::ledger::Ledger;
use super::log::Topic;
use super::monitors::Monitors;
use super::offsets::OffsetsTopic;
use super::queues::{Queue, QueueManager};
use super::sending::PlainProducer;
use super::share::Shares;
use super::task::Task;
use super::txn::Coordinator;
use super::{Cause, Command, Event, Failure, Instant, Kind, Name, Place, Refusal, Trace};
use crate::limits::work::{self, Cost};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    pub(super) now: Instant,
    pub(super) topics: Vec<Topic>,
    pub(super) groups: Vec<Group>,
    pub(super) queues: Vec<Queue>,
    pub(super) clients: Vec<Client>,
    pub(super) transactions: Coordinator,
    /// Sends for `produce` without `by`.
    pub(super) plain: PlainProducer,
    pub(super) cluster: Cluster,
    pub(super) offsets_topic: OffsetsTopic,
    pub(super) shares: Shares,
    pub(super) monitors: Monitors,
    pub(super) apps: Apps,
    pub(super) queue_manager: QueueManager,
    pub(super) serial: Serial,
    pub(super) failure: Option<Failure>,
    ledger: Ledger,
}

/// Hands out ids that are never used twice, in rising order.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Serial(u32);

impl Serial {
    pub fn next(&mut self) -> u32 {
        self.0 += 1;
        self.0
    }
}

/// A moment inside one command at which a viewer may stop, such as between two markers.
#[derive(Clone, Debug)]
pub struct Beat {
    pub world: World,
    /// What happened since the beat before.
    pub events: Vec<Event>,
}

/// Cuts a finished command into beats, and shows the ledger of each the events that lead to it.
pub(super) struct Cutting {
    /// The worlds still to come, each with the number of events before it.
    pauses: std::vec::IntoIter<(World, usize)>,
    events: std::vec::IntoIter<Event>,
    beats: Vec<Beat>,
    /// How many events the beats hold, and how many they will once the last is whole.
    taken: usize,
    due: usize,
}

impl Cutting {
    /// `last` is the world at the end of `trace`, whose events its ledger has not seen yet.
    pub fn new(last: World, trace: Trace) -> Cutting {
        let mut pauses = trace.pauses.unwrap_or_default();
        pauses.push((last, trace.events.len()));
        Cutting { pauses: pauses.into_iter(), events: trace.events.into_iter(), beats: Vec::new(), taken: 0, due: 0 }
    }

    /// Does about `piece` units of work, and gives the beats if that was the last.
    pub fn advance(&mut self, piece: u64) -> Option<Vec<Beat>> {
        let start = work::spent();
        while work::spent() - start < piece {
            if let Some(beat) = self.beats.last_mut().filter(|_| self.taken < self.due) {
                let event = self.events.next()?;
                beat.world.enter(&event);
                beat.events.push(event);
                self.taken += 1;
            } else if let Some((mut world, due)) = self.pauses.next() {
                world.failure = None;
                if let Some(Beat { world: earlier, .. }) = self.beats.last() {
                    (world.ledger, world.failure) = (earlier.ledger.clone(), earlier.failure);
                }
                self.beats.push(Beat { world, events: Vec::with_capacity(due - self.taken) });
                self.due = due;
            } else {
                return Some(std::mem::take(&mut self.beats));
            }
        }
        None
    }
}

impl World {
    /// A refusal leaves the world as it was.
    pub fn apply(&mut self, command: &Command) -> Result<Vec<Event>, Refusal> {
        let before = self.may_take_long(command).then(|| self.clone());
        self.apply_in_place(command).inspect_err(|_| before.into_iter().for_each(|before| *self = before))
    }

    /// Saves a copy where a refusal cannot come or does not matter. One can leave the command half done.
    pub fn apply_in_place(&mut self, command: &Command) -> Result<Vec<Event>, Refusal> {
        let mut trace = Trace::default();
        self.dispatch(command, &mut trace)?;
        self.account(&trace.events);
        Ok(trace.events)
    }

    /// Does `work` as if it were a command.
    pub(super) fn applying(&mut self, work: &mut dyn FnMut(&mut World, &mut Trace) -> bool) -> bool {
        let mut trace = Trace::default();
        let outcome = work(self, &mut trace);
        self.account(&trace.events);
        outcome
    }

    /// What [`World::apply`] would do, cut into beats. The last one is the finished command.
    pub fn beats(&self, command: &Command) -> Result<Vec<Beat>, Refusal> {
        let mut world = self.clone();
        let mut trace = Trace::with_beats();
        world.dispatch(command, &mut trace)?;
        Ok(Cutting::new(world, trace).advance(u64::MAX).unwrap_or_default())
    }

    fn account(&mut self, events: &[Event]) {
        self.failure = None;
        events.iter().for_each(|event| self.enter(event));
    }

    fn enter(&mut self, event: &Event) {
        event.spend();
        self.ledger.watch(event);
        if let Event::Failed { failure, .. } = event {
            self.failure = Some(*failure);
        }
    }

    /// Every handler checks its names before it changes anything.
    fn dispatch(&mut self, command: &Command, out: &mut Trace) -> Result<(), Refusal> {
        self.check_capacity(command)?;
        self.intercept(command, out).unwrap_or_else(|| self.hand_over(command, out))?;
        self.conclude(out);
        Ok(())
    }

    pub(super) fn conclude(&mut self, out: &mut Trace) {
        self.notice(out);
        for event in &mut out.events {
            if let Event::Failed { who, failure } = event {
                *failure = self.in_own_words(who, *failure);
            }
        }
    }

    /// Lets the parts that react to others see what has happened since they last looked.
    pub(super) fn notice(&mut self, out: &mut Trace) {
        let from = std::mem::replace(&mut out.noticed, out.events.len());
        self.notice_apps(from, out);
        if !self.ledger.is_brief {
            self.notice_monitors(out);
        }
        out.noticed = out.events.len();
    }

    pub(super) fn hand_over(&mut self, command: &Command, out: &mut Trace) -> Result<(), Refusal> {
        match command {
            Command::Poll { consumer } => self.poll(consumer, out),
            Command::Process { client, count } => self.process(client, *count, out),
            Command::Commit { client, what } => self.commit(client, what, out),
            Command::Crash { client } => self.stop(client, true, out),
            Command::Close { client } => self.stop(client, false, out),
            Command::Restart { client, settings } => self.restart(client, settings, out),
            Command::Wait { duration } => self.carry_out(Task::Wait(self.plan_wait(*duration, out)?), out),
            Command::Cluster(command) => self.apply_cluster(command, out),
            Command::Sending(command) => self.apply_sending(command, out),
            Command::Reading(command) => self.apply_reading(command, out),
            Command::Offsets(command) => self.apply_offsets(command, out),
            Command::Share(command) => self.apply_share(command, out),
            Command::Queue(command) => self.apply_queues(command, out),
            Command::Monitor(command) => self.apply_monitors(command, out),
            Command::App(command) => self.apply_apps(command, out),
        }
    }

    /// Drops the history that only the picture needs, and keeps none from now on. The services go on as they would have.
    pub fn keep_only_the_books(&mut self) {
        (self.ledger, self.monitors) = (self.ledger.brief(), Monitors::default());
    }

    /// A copy whose work is counted, for those who make many.
    pub fn fork(&self) -> World {
        let partitions: usize = self.topics.iter().map(|topic| topic.logs.len()).sum();
        let messages: usize = self.queues.iter().map(|queue| queue.slots.len()).sum();
        work::spend(Cost::Record, self.clients.len() + self.groups.len() + self.services().len());
        work::spend(Cost::Entry, partitions + messages);
        self.clone()
    }

    pub fn now(&self) -> Instant {
        self.now
    }

    pub fn topics(&self) -> &[Topic] {
        &self.topics
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub fn queues(&self) -> &[Queue] {
        &self.queues
    }

    pub fn clients(&self) -> &[Client] {
        &self.clients
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// The names of all things of the given kinds, oldest first within a kind.
    pub fn names(&self, kinds: &[Kind]) -> Vec<Name> {
        let mut names = Vec::new();
        for kind in kinds {
            match kind {
                Kind::Topic => names.extend(self.topics.iter().map(|topic| topic.name.clone())),
                Kind::Queue => names.extend(self.queues.iter().map(|queue| queue.name.clone())),
                Kind::Group => names.extend(self.groups.iter().map(|group| group.name.clone())),
                Kind::Service => names.extend(self.services().iter().map(|service| service.name.clone())),
                Kind::Database => names.extend(self.databases().iter().map(|database| database.name.clone())),
                Kind::ShareGroup => names.extend(self.shares.names()),
                _ => names.extend(self.clients.iter().filter(|c| c.kind() == *kind).map(|c| c.name.clone())),
            }
        }
        names
    }

    /// Which of `kinds` has a thing called `name`.
    pub fn kind_of(&self, name: &Name, kinds: &[Kind]) -> Option<Kind> {
        kinds.iter().copied().find(|kind| self.names(&[*kind]).contains(name))
    }

    /// Refuses a new name that one of `rivals` has, since later commands could not tell them apart.
    pub(super) fn check_free(&self, name: &Name, rivals: &[Kind], place: Place) -> Result<(), Refusal> {
        match self.kind_of(name, rivals) {
            Some(by) => Err(Cause::Taken { name: name.clone(), by }.at(place)),
            None => Ok(()),
        }
    }
}
