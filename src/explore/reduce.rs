//! Partial-order reduction: of moves that cannot affect each other, one order is enough.
//!
//! In a state where some service is busy, only the moves of a few actors are tried. The few include a busy service,
//! and with each actor every other that could, before the clock moves, touch what that actor's next moves touch.
//!
//! Nothing is missed (this is Godefroid's persistent set). Take any execution from here to rest. The clock cannot move
//! and nothing can rest while the busy service has a move to make, and only the few can take that move away. So one of
//! the few makes a move before the clock does. Those before it are made by others and touch nothing that it does, so it
//! can be made first: the same moves, with as many faults, reach the same end. By induction on its length every end
//! is reached, by a path as short as any. An end is all that is judged, since damage is never undone. A state from
//! which no end can be reached is kept too, or else one like it (Valmari's AG EF termination).
//!
//! One poll is moved although it does not commute. A reader that commits each batch before the next, and that no fault
//! can strike any more, handles each record once and in order however the records are cut into batches. Nothing reads
//! what it writes, so it polls at once. Only its last commit can differ, by a marker, which counts when lag is asked about.
//! If such readers are all there are and order is not asked about, the relays' sends need no order either: each
//! new record is handled once wherever it stands in the log.
//!
//! "The same end" is up to the values of ids, and up to a step that finds its row still locked. `tests.rs` checks the
//! argument by walking at random through all moves.

use super::judge::Property;
use super::model::{Model, Move, Set, State};
use super::route::{Entrance, may_fence, outputs, uses_outbox};
use crate::sim::apps::{Duty, Service, Step, Thread};
use crate::sim::fingerprint::Focus;
use crate::sim::settings::Key;
use crate::sim::{Name, TxnId, World};

/// Shared things, one bit each. Two that get the same bit are only treated with more care than they need.
#[derive(Clone, Copy, Default)]
struct Touch {
    reads: u64,
    writes: u64,
}

impl Touch {
    fn writing(writes: u64) -> Touch {
        Touch { reads: 0, writes }
    }

    fn and(self, other: Touch) -> Touch {
        Touch { reads: self.reads | other.reads, writes: self.writes | other.writes }
    }

    fn clashes_with(self, other: Touch) -> bool {
        self.writes & (other.reads | other.writes) != 0 || self.reads & other.writes != 0
    }
}

/// The order in which records arrive and get their ids and versions.
const ARRIVALS: u64 = 1;
/// All queues, since one may hand a message to another.
const QUEUES: u64 = 2;
const OUTBOXES: u64 = 4;

/// What an actor can touch. The actors are the services, and after them whoever writes to the other entrances.
#[derive(Clone, Copy, Default)]
pub struct Reach {
    ever: Touch,
    /// Its group with that group's tables, or the like.
    home: u64,
    inputs: u64,
    outputs: u64,
    /// All copies of an event, and all events of a key, are in one partition.
    has_one_lane_per_key: bool,
    /// Its whole group, if every service in that reads simply.
    pub simple_group: Option<Set>,
    /// Whether its last commit passes a marker may depend on when it polls.
    may_stop_at_marker: bool,
    /// No guard of its own goes by which of two different events comes first.
    ignores_order: bool,
    /// For a relay: those before it that differ from it in nothing but their names.
    pub twins: Set,
}

pub fn reaches(
    world: &World,
    focus: &Focus,
    entrances: &[Entrance],
    loses_leader: &dyn Fn(&Service) -> bool,
) -> Vec<Reach> {
    let bit = |index: usize| 8u64 << (index % 61);
    let channel = |name: &Name| match focus.channels.iter().position(|known| known == name) {
        Some(index) if world.topic(name).is_some() => bit(index),
        _ => QUEUES,
    };
    let all = |names: &[Name]| names.iter().fold(0, |set, name| set | channel(name));
    let services = || focus.services.iter().map(|index| &world.services()[*index]);
    let has_markers = services().any(Service::is_transactional) || world.transaction_owner(TxnId(1)).is_some();
    let is_unused =
        |service: &Service| service.requests.is_empty() && service.threads.iter().all(|thread| thread.jobs.is_empty());
    let has_fresh_ids =
        world.databases().iter().all(|database| database.outbox.is_empty()) && services().all(is_unused);
    let reach = |service: &Service| {
        let (inputs, outputs) = (all(service.inputs()), all(&outputs(world, service)));
        let home = match service.duty {
            Duty::Consumer { .. } | Duty::ShareConsumer { .. } => {
                bit(focus.channels.len() + focus.books.iter().take_while(|book| *book != service.book()).count())
            }
            Duty::QueueReader { .. } => QUEUES,
            Duty::Source => ARRIVALS,
            Duty::Relay => OUTBOXES,
        };
        let outputs = if service.duty == Duty::Source && uses_outbox(service) { OUTBOXES } else { outputs };
        let fences = |other: &Service| other.name != service.name && may_fence(service, other);
        // A broker that fails takes every partition that it leads with it.
        let is_entangled = loses_leader(service) || world.services().iter().any(fences);
        let ever = Touch { reads: inputs, writes: if is_entangled { u64::MAX } else { home | outputs } };
        let has_one_lane_per_key = matches!(service.inputs(), [only] if keeps_keys_together(world, focus, only));
        let group = || (0u32..).zip(services()).filter(|(_, other)| other.book() == service.book());
        let is_simple = |(_, other): (_, &Service)| world.reads_simply(other) && other.inputs() == service.inputs();
        let is_simple = has_one_lane_per_key && !focus.is_exact && group().all(is_simple);
        let simple_group = is_simple.then(|| group().fold(0, |set, (place, _)| set | 1 << place));
        let commits_position = |(_, other): (_, &Service)| !other.is_spring() && other.commits() != "after-record";
        let may_stop_at_marker = has_markers && group().any(commits_position);
        let is_twin = |other: &Service| {
            (&other.duty, &other.settings, &other.database) == (&Duty::Relay, &service.settings, &service.database)
        };
        let is_anonymous = service.duty == Duty::Relay
            && service.settings.word(Key::ClaimRule) != "after-last-id"
            && focus.channels.iter().all(|topic| keeps_keys_together(world, focus, topic));
        let before = (0u32..).zip(services()).take_while(|(_, other)| other.name != service.name);
        let twins =
            before.filter(|(_, other)| is_anonymous && is_twin(other)).fold(0, |set, (place, _)| set | 1 << place);
        let ignores_order = has_fresh_ids && service.settings.word(Key::OrderGuard) == "off";
        Reach {
            ignores_order,
            twins,
            ever,
            home,
            inputs,
            outputs,
            has_one_lane_per_key,
            simple_group,
            may_stop_at_marker,
        }
    };
    let written = entrances.iter().fold(0, |set, entrance| match entrance {
        Entrance::Channel(name) => set | channel(name) | ARRIVALS,
        Entrance::Source(_) => set,
    });
    let outside = Reach { ever: Touch::writing(written), ..Reach::default() };
    services().map(reach).chain([outside]).collect()
}

/// With one partition that is plain. With more, it is so if the search brings in every record, each with its key,
/// and one partitioner places them all.
fn keeps_keys_together(world: &World, focus: &Focus, topic: &Name) -> bool {
    let topics = || focus.channels.iter().filter_map(|name| world.topic(name));
    let is_fresh = |service: &Service| {
        !service.settings.is_librdkafka()
            && !service.reads_queue()
            && service.dead_letters_of(topic).is_none()
            && service.requests.is_empty()
            && service.threads.iter().all(|thread| thread.jobs.is_empty())
    };
    world.topic(topic).is_some_and(|topic| topic.logs.len() == 1)
        || (topics().flat_map(|topic| &topic.logs).all(|log| log.log_end().0 == 0)
            && world.databases().iter().all(|database| database.outbox.is_empty())
            && focus.services.iter().all(|index| is_fresh(&world.services()[*index])))
}

impl Model {
    /// Who brings in the records of an entrance.
    pub fn actor_at(&self, entrance: usize) -> usize {
        if let Entrance::Source(place) = self.entrances[entrance] { place } else { self.focus.services.len() }
    }

    /// The actors whose moves are enough. `duties` are those of the `busy` services.
    pub fn independent_few(&self, state: &State, busy: Set, duties: &[Move]) -> u64 {
        let (world, outside) = (&state.world, self.focus.services.len());
        let is_spent = usize::from(state.arrived) == self.arrivals.len();
        let is_out = |actor: usize| match actor == outside {
            true => is_spent,
            false => {
                let service = self.service(world, actor as u8);
                let is_done = service.duty == Duty::Source
                    && is_spent
                    && busy >> actor & 1 == 0
                    && service.threads.iter().all(|thread| thread.plan.is_empty());
                is_done || state.away >> actor & 1 == 1
            }
        };
        let actors = (0..=outside).filter(|actor| !is_out(*actor)).fold(0u64, |set, actor| set | 1 << actor);
        // Each is worked out when it is first needed.
        let mut rivals: [Option<u64>; Set::BITS as usize + 1] = [None; Set::BITS as usize + 1];
        let mut best = (usize::MAX, u64::MAX);
        // Downstream first: those are defined later, and finishing their work early keeps the fewest states apart.
        for seed in (0..outside).rev().filter(|seed| busy >> seed & 1 == 1) {
            let (mut few, mut asked) = (1u64 << seed, 0u64);
            while few != asked {
                let actor = (few & !asked).trailing_zeros() as usize;
                asked |= 1 << actor;
                few |= *rivals[actor].get_or_insert_with(|| {
                    let next =
                        if actor == outside { self.reaches[actor].ever } else { self.touched_next(state, actor as u8) };
                    let clashing = (0..=outside).filter(|other| next.clashes_with(self.reaches[*other].ever));
                    clashing.fold(0, |set, other| set | 1 << other) & actors
                });
            }
            if few.count_ones() == 1 {
                return few;
            }
            let is_among =
                |step: &&Move| matches!(step, Move::Step { place, .. } | Move::Restart(place) if few >> place & 1 == 1);
            best = best.min((duties.iter().filter(is_among).count(), few));
        }
        best.1
    }

    /// What its next move may touch, with any fault. For a thread that waits, that is also what could wake it.
    fn touched_next(&self, state: &State, place: u8) -> Touch {
        let (world, reach) = (&state.world, &self.reaches[usize::from(place)]);
        let service = self.service(world, place);
        let writing = Touch::writing(reach.ever.writes);
        if reach.ever.writes == u64::MAX || service.reads_queue() {
            return reach.ever;
        } else if !service.is_running() {
            // To start aborts an open transaction, or takes up a request. Otherwise nothing shows before the first step.
            return if service.is_transactional() || service.duty == Duty::Source { writing } else { Touch::default() };
        }
        let can_fail = state.faults < self.max_faults && self.spared >> place & 1 == 0;
        let home = Touch::writing(reach.home);
        let touched = |thread: &Thread| match (&service.duty, thread.next_step()) {
            // Only the clock or the end of a transaction in its own tables lets it go on.
            _ if thread.is_blocked() => home,
            (Duty::Source, None | Some(Step::Write | Step::Begin)) if !world.has_unsent(service) => home,
            (Duty::Source, _) => writing,
            (Duty::Relay, Some(Step::Send)) if self.is_order_moot(state) => Touch::default(),
            (Duty::Relay, Some(Step::Send)) => Touch::writing(reach.outputs),
            // A row that is locked, leased or published is equally out of reach. A crash would unlock it.
            (Duty::Relay, Some(Step::Save)) if !can_fail && world.holds_rows_alone(service) => Touch::default(),
            (Duty::Relay, Some(Step::Mark))
                if thread.done.iter().all(|(_, sent)| *sent) && world.holds_rows_alone(service) =>
            {
                Touch::default()
            }
            (Duty::Relay, _) => home,
            // The acknowledgement waits in the client. A crash would release the record.
            (Duty::ShareConsumer { .. }, Some(Step::Ack)) if !can_fail => Touch::default(),
            (_, Some(Step::Poll)) if self.reads_steadily(state, place) => Touch::default(),
            (_, Some(Step::Poll)) if world.is_locked_out(service) => home,
            (_, Some(Step::Poll)) => Touch { reads: reach.inputs, ..home },
            (
                _,
                None
                | Some(Step::Check | Step::Work | Step::Mark | Step::Save | Step::HandOff | Step::Ack | Step::Commit),
            ) => {
                // The rest of its group then works on other keys, and a rebalance waits for its next poll.
                if reach.has_one_lane_per_key && self.has_partners(place) && world.holds_partitions_alone(service) {
                    Touch::default()
                } else {
                    home
                }
            }
            (_, Some(Step::Begin | Step::SendOffsets | Step::FixOffsets)) => home,
            _ => writing,
        };
        service.threads.iter().map(touched).fold(Touch::default(), Touch::and)
    }

    fn reads_steadily(&self, state: &State, place: u8) -> bool {
        let reach = &self.reaches[usize::from(place)];
        let is_safe =
            |group: Set| group & state.away == 0 && (state.faults == self.max_faults || group & !self.spared == 0);
        reach.simple_group.is_some_and(is_safe)
            && !(reach.may_stop_at_marker && self.asks & Property::LagReachesZero.bit() != 0)
            && state.world.is_untroubled(self.service(&state.world, place).book())
    }

    fn is_order_moot(&self, state: &State) -> bool {
        let is_indifferent = |(place, reach): (u8, &Reach)| {
            let service = self.service(&state.world, place);
            // A group's only reader may also be away or recovering: what it has in hand is settled by now.
            let is_alone = reach.simple_group == Some(1 << place)
                && service.threads.len() <= 1
                && service.faults.is_empty()
                && service.settings.number(Key::Concurrency) == 1
                && !reach.may_stop_at_marker;
            !service.reads() || (reach.ignores_order && (is_alone || self.reads_steadily(state, place)))
        };
        state.faults == self.max_faults
            && self.asks & Property::OrderKept.bit() == 0
            && (0..self.focus.services.len() as u8).zip(&self.reaches).all(is_indifferent)
    }

    fn has_partners(&self, place: u8) -> bool {
        self.reaches.iter().filter(|other| other.home == self.reaches[usize::from(place)].home).count() > 1
    }
}
