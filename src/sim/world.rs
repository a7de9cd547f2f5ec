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
use super::txn::Coordinator;
use super::{Cause, Command, Event, Failure, Instant, Kind, Name, Place, Refusal, Trace};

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

impl World {
    pub fn apply(&mut self, command: &Command) -> Result<Vec<Event>, Refusal> {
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
        Ok(world.cut_into_beats(trace))
    }

    /// This world is the one at the end of `trace`, whose events the ledger has not seen yet.
    pub(super) fn cut_into_beats(self, trace: Trace) -> Vec<Beat> {
        let (mut pauses, count) = (trace.pauses.unwrap_or_default(), trace.events.len());
        pauses.push((self, count));
        let (mut beats, mut events) = (Vec::<Beat>::new(), trace.events.into_iter());
        for (mut world, seen) in pauses {
            let shown = count - events.len();
            let events: Vec<_> = events.by_ref().take(seen - shown).collect();
            let earlier = beats.last().and_then(|Beat { world: earlier, .. }| {
                world.ledger = earlier.ledger.clone();
                earlier.failure
            });
            world.account(&events);
            world.failure = world.failure.or(earlier);
            beats.push(Beat { world, events });
        }
        beats
    }

    fn account(&mut self, events: &[Event]) {
        self.failure = None;
        for event in events {
            self.ledger.watch(event);
            if let Event::Failed { failure, .. } = event {
                self.failure = Some(*failure);
            }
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
            Command::Wait { duration } => self.wait(*duration, out),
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
