//! The producer's side of a transaction (Kafka's `TransactionManager`).

use super::coordinator::Registration;
use crate::sim::client::Client;
use crate::sim::log::Writer;
use crate::sim::sending::Sender;
use crate::sim::settings::Key;
use crate::sim::{Ending, Epoch, Event, Failure, Kind, Name, Place, ProducerId, Refusal, TopicPartition};
use crate::sim::{Trace, Verdict, World};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Producer {
    pub sender: Sender,
    pub epoch: Epoch,
    pub phase: Phase,
    /// It has sent something in this transaction. Otherwise ending it takes no request.
    started: bool,
    /// What every further call fails with, other than the abort that [`Phase::MustAbort`] allows.
    error: Option<Failure>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    /// It has no `transactional.id`.
    #[default]
    Plain,
    Ready,
    InTransaction,
    /// A call in this transaction failed, so it can only be aborted.
    MustAbort,
    /// It has learnt that its epoch is over. Only a new process can go on.
    Fenced,
}

impl Producer {
    fn fail_from_now_on(&mut self, phase: Phase, error: Failure) {
        (self.phase, self.error) = (phase, Some(error));
    }

    /// Whether the client lets a call through that needs the given phase.
    fn check(&self, needed: Phase) -> Result<(), Failure> {
        match (self.error, self.phase) {
            (Some(error), _) => Err(error),
            (_, phase) if phase == needed => Ok(()),
            (_, Phase::Plain) => Err(Failure::NOT_TRANSACTIONAL),
            (_, Phase::Ready) => Err(Failure::NO_TRANSACTION),
            _ => Err(Failure::ALREADY_BEGUN),
        }
    }
}

impl World {
    /// Gets a producer id and, with a `transactional.id`, fences whoever had that id before.
    pub(in crate::sim) fn init_producer(&mut self, client: usize, out: &mut Trace) {
        let settings = self.clients[client].settings.clone();
        let fresh_id = ProducerId(self.serial.next());
        let Some(transactional_id) = settings.text(Key::TransactionalId).cloned() else {
            self.clients[client].producer_mut().sender =
                Sender::new(settings.flag(Key::EnableIdempotence).then_some(fresh_id));
            return;
        };
        let timeout = settings.millis(Key::TransactionTimeoutMs);
        let known = self.transactions.find(&transactional_id);
        match known {
            Some(registration) => self.finish(registration, Verdict::Abort, Ending::Fenced, out),
            None => {
                let (producer_id, epoch) = (fresh_id, Epoch(0));
                let fresh = Registration { transactional_id, producer_id, epoch, timeout, open: None, timed_out: None };
                self.transactions.ids.push(fresh);
            }
        }
        let registration = known.unwrap_or(self.transactions.ids.len() - 1);
        let registration = &mut self.transactions.ids[registration];
        registration.timeout = timeout;
        let sender = Sender::new(Some(registration.producer_id));
        *self.clients[client].producer_mut() =
            Producer { sender, epoch: registration.epoch, phase: Phase::Ready, started: false, error: None };
    }

    /// Whether the coordinator has moved past this producer's epoch, though the producer may not know it yet.
    pub fn is_superseded(&self, client: &Client) -> bool {
        self.registration(client).is_some_and(|index| self.transactions.ids[index].epoch != client.producer().epoch)
    }

    fn registration(&self, client: &Client) -> Option<usize> {
        self.transactions.find(client.settings.text(Key::TransactionalId)?)
    }

    /// Sends a record or offsets in the transaction. An old epoch gets `when_stale` and leads to `then`.
    fn reach_coordinator(&mut self, client: usize, when_stale: Failure, then: Phase) -> Result<usize, Failure> {
        self.clients[client].producer().check(Phase::InTransaction)?;
        let registration = self.registration(&self.clients[client]).ok_or(Failure::NOT_TRANSACTIONAL)?;
        let superseded = self.is_superseded(&self.clients[client]);
        let producer = self.clients[client].producer_mut();
        producer.started = true;
        if superseded {
            producer.fail_from_now_on(then, when_stale);
            return Err(when_stale);
        }
        Ok(registration)
    }

    /// The producer fields of a batch for `at`. A transactional one adds the partition to its transaction.
    pub(in crate::sim) fn sign(&mut self, client: usize, at: &TopicPartition) -> Result<Option<Writer>, Failure> {
        let mut txn = None;
        if self.clients[client].producer().phase != Phase::Plain {
            let registration = self.reach_coordinator(client, Failure::OLD_EPOCH, Phase::MustAbort)?;
            let open = self.transactions.touch(registration, &self.clients[client].name, self.now);
            if !open.partitions.contains(at) {
                open.partitions.push(at.clone());
            }
            txn = Some(open.id);
        }
        let producer = self.clients[client].producer();
        Ok(producer.sender.id.map(|id| Writer { id, epoch: producer.epoch, txn, sequence: 0 }))
    }

    pub(in crate::sim) fn doom_transaction(&mut self, client: usize) {
        let producer = self.clients[client].producer_mut();
        if producer.phase == Phase::InTransaction {
            producer.fail_from_now_on(Phase::MustAbort, Failure::MUST_ABORT);
        }
    }

    /// `beginTransaction()` sends nothing to the broker.
    pub(in crate::sim) fn begin(&mut self, name: &Name, out: &mut Trace) -> Result<(), Refusal> {
        let client = self.find_running(name, &[Kind::Producer], Place::Word(0))?;
        let producer = self.clients[client].producer_mut();
        match producer.check(Phase::Ready) {
            Err(failure) => out.fail(name, failure),
            Ok(()) => {
                producer.phase = Phase::InTransaction;
                out.emit(Event::TxnBegan { producer: name.clone() });
            }
        }
        Ok(())
    }

    pub(in crate::sim) fn abort(&mut self, name: &Name, out: &mut Trace) -> Result<(), Refusal> {
        let client = self.find_running(name, &[Kind::Producer], Place::Word(0))?;
        self.end_transaction(client, Verdict::Abort, out);
        Ok(())
    }

    pub(in crate::sim) fn end_transaction(&mut self, client: usize, verdict: Verdict, out: &mut Trace) {
        let producer = self.clients[client].name.clone();
        let was_started = self.clients[client].producer().started;
        match self.ask_to_end(client, verdict) {
            Ok(Some(registration)) => self.finish(registration, verdict, Ending::Asked, out),
            // Nothing is left to end if nothing was sent, or if a time-out has already aborted it.
            Ok(None) => {
                let why = if was_started { Ending::TimedOut } else { Ending::Asked };
                out.emit(Event::TxnDecided { producer, verdict, why, markers: 0 });
            }
            Err(failure) => out.fail(&producer, failure),
        }
    }

    /// An orderly close aborts the transaction under way.
    pub(in crate::sim) fn close_producer(&mut self, client: usize, out: &mut Trace) {
        if let Ok(Some(registration)) = self.ask_to_end(client, Verdict::Abort) {
            self.finish(registration, Verdict::Abort, Ending::Closed, out);
        }
    }

    /// The EndTxn request. It gives the registration if the coordinator has a transaction to finish.
    fn ask_to_end(&mut self, client: usize, verdict: Verdict) -> Result<Option<usize>, Failure> {
        let index = self.registration(&self.clients[client]).ok_or(Failure::NOT_TRANSACTIONAL)?;
        let (known, producer) = (&self.transactions.ids[index], self.clients[client].producer_mut());
        if (producer.phase, verdict) != (Phase::MustAbort, Verdict::Abort) {
            producer.check(Phase::InTransaction)?;
        }
        let is_open = producer.started && producer.epoch == known.epoch;
        // To the coordinator, an abort after a time-out looks like a retry of its own.
        let is_retry = verdict == Verdict::Abort && known.timed_out == Some(producer.epoch);
        if producer.started && !is_open && !is_retry {
            producer.fail_from_now_on(Phase::Fenced, Failure::FENCED);
            return Err(Failure::FENCED);
        }
        producer.epoch.0 += u32::from(producer.started);
        (producer.phase, producer.started, producer.error) = (Phase::Ready, false, None);
        Ok(is_open.then_some(index))
    }

    pub(in crate::sim) fn send_offsets(
        &mut self,
        producer: &Name,
        consumer: &Name,
        out: &mut Trace,
    ) -> Result<(), Refusal> {
        let client = self.find_running(producer, &[Kind::Producer], Place::Word(0))?;
        let reader = self.find_running(consumer, &[Kind::Consumer], Place::Word(1))?;
        if let Err(failure) = self.hold_offsets(client, reader, out) {
            out.fail(producer, failure);
        }
        Ok(())
    }

    fn hold_offsets(&mut self, client: usize, reader: usize, out: &mut Trace) -> Result<(), Failure> {
        let (producer, consumer) = (self.clients[client].name.clone(), self.clients[reader].consumer());
        let (group, offsets) = (consumer.group.clone(), consumer.positions());
        // Given no offsets, the client checks only that it has a transaction manager at all.
        self.clients[client].producer().sender.id.ok_or(Failure::NOT_TRANSACTIONAL)?;
        if !offsets.is_empty() {
            let (commits, allowed) = (consumer.commits(), self.check_transactional_commit(reader));
            let registration = self.reach_coordinator(client, Failure::FENCED, Phase::Fenced)?;
            let open = self.transactions.touch(registration, &producer, self.now);
            if !open.groups.contains(&group) {
                open.groups.push(group.clone());
            }
            let txn = open.id;
            allowed.inspect_err(|_| self.doom_transaction(client))?;
            let Registration { producer_id: id, epoch, .. } = self.transactions.ids[registration];
            self.hold_commits(&group, Writer { id, epoch, txn: Some(txn), sequence: 0 }, commits, out);
        }
        out.emit(Event::OffsetsSent { producer, group, offsets });
        Ok(())
    }
}
