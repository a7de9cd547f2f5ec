//! The producer's side of a transaction (Kafka's `TransactionManager`).

use super::coordinator::Registration;
use crate::sim::client::Client;
use crate::sim::log::{Sender, Writer};
use crate::sim::settings::Key;
use crate::sim::{Ending, Epoch, Event, Failure, Kind, Name, Place, ProducerId, Refusal, TopicPartition};
use crate::sim::{Trace, Verdict, World};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Producer {
    pub sender: Sender,
    pub epoch: Epoch,
    pub phase: Phase,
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
                let fresh =
                    Registration { transactional_id, producer_id: fresh_id, epoch: Epoch(0), timeout, open: None };
                self.transactions.ids.push(fresh);
            }
        }
        let registration = known.unwrap_or(self.transactions.ids.len() - 1);
        let registration = &mut self.transactions.ids[registration];
        registration.timeout = timeout;
        let sender = Sender::new(Some(registration.producer_id));
        *self.clients[client].producer_mut() = Producer { sender, epoch: registration.epoch, phase: Phase::Ready };
    }

    /// Whether the coordinator has moved past this producer's epoch, though the producer may not know it yet.
    pub fn is_superseded(&self, client: &Client) -> bool {
        self.registration(client).is_some_and(|index| self.transactions.ids[index].epoch != client.producer().epoch)
    }

    fn registration(&self, client: &Client) -> Option<usize> {
        self.transactions.find(client.settings.text(Key::TransactionalId)?)
    }

    /// Checks a call that belongs inside a transaction. `when_stale` is what the broker answers to an old epoch.
    fn inside_transaction(&mut self, client: usize, aborting: bool, when_stale: Failure) -> Result<usize, Failure> {
        let registration = self.registration(&self.clients[client]).ok_or(Failure::NOT_TRANSACTIONAL)?;
        match self.clients[client].producer().phase {
            Phase::Plain | Phase::Ready => return Err(Failure::NO_TRANSACTION),
            Phase::Fenced => return Err(Failure::FENCED),
            Phase::MustAbort if !aborting => return Err(Failure::MUST_ABORT),
            Phase::MustAbort | Phase::InTransaction => {}
        }
        if self.is_superseded(&self.clients[client]) {
            self.clients[client].producer_mut().phase =
                if when_stale == Failure::FENCED { Phase::Fenced } else { Phase::MustAbort };
            return Err(when_stale);
        }
        Ok(registration)
    }

    /// The producer fields of a batch for `at`. A transactional one adds the partition to its transaction.
    pub(in crate::sim) fn sign(&mut self, client: usize, at: &TopicPartition) -> Result<Option<Writer>, Failure> {
        let mut txn = None;
        if self.clients[client].producer().phase != Phase::Plain {
            let registration = self.inside_transaction(client, false, Failure::OLD_EPOCH)?;
            let open = self.transactions.touch(registration, &self.clients[client].name, self.now);
            if !open.partitions.contains(at) {
                open.partitions.push(at.clone());
            }
            txn = Some(open.id);
        }
        let producer = self.clients[client].producer();
        Ok(producer.sender.id.map(|id| Writer { id, epoch: producer.epoch, txn }))
    }

    pub(in crate::sim) fn doom_transaction(&mut self, client: usize) {
        let producer = self.clients[client].producer_mut();
        if producer.phase == Phase::InTransaction {
            producer.phase = Phase::MustAbort;
        }
    }

    /// `beginTransaction()` sends nothing to the broker.
    pub(in crate::sim) fn begin(&mut self, name: &Name, out: &mut Trace) -> Result<(), Refusal> {
        let client = self.find_running(name, &[Kind::Producer], Place::Word(0))?;
        let producer = self.clients[client].producer_mut();
        match producer.phase {
            Phase::Plain => out.fail(name, Failure::NOT_TRANSACTIONAL),
            Phase::InTransaction => out.fail(name, Failure::ALREADY_BEGUN),
            Phase::MustAbort => out.fail(name, Failure::MUST_ABORT),
            Phase::Fenced => out.fail(name, Failure::FENCED),
            Phase::Ready => {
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
        let name = self.clients[client].name.clone();
        let registration = match self.inside_transaction(client, verdict == Verdict::Abort, Failure::FENCED) {
            Ok(registration) => registration,
            Err(failure) => return out.fail(&name, failure),
        };
        let producer = self.clients[client].producer_mut();
        producer.phase = Phase::Ready;
        if self.transactions.ids[registration].open.is_some() {
            producer.epoch.0 += 1;
            self.finish(registration, verdict, Ending::Asked, out);
        } else {
            out.emit(Event::TxnDecided { producer: name, verdict, why: Ending::Asked, markers: 0 });
        }
    }

    /// An orderly close aborts the transaction under way.
    pub(in crate::sim) fn close_producer(&mut self, client: usize, out: &mut Trace) {
        if let Ok(registration) = self.inside_transaction(client, true, Failure::FENCED) {
            self.clients[client].producer_mut().epoch.0 += 1;
            self.finish(registration, Verdict::Abort, Ending::Closed, out);
        }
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
        let registration = self.inside_transaction(client, false, Failure::FENCED)?;
        let (producer, consumer) = (self.clients[client].name.clone(), self.clients[reader].consumer());
        let (group, offsets) = (consumer.group.clone(), consumer.positions());
        if !offsets.is_empty() {
            let is_member = self.membership(consumer).is_some();
            let open = self.transactions.touch(registration, &producer, self.now);
            if !open.groups.contains(&group) {
                open.groups.push(group.clone());
            }
            let txn = open.id;
            if !is_member {
                self.doom_transaction(client);
                return Err(Failure::NOT_A_MEMBER);
            }
            let index = self.open_group(&group);
            self.groups[index].hold(txn, &offsets);
        }
        out.emit(Event::OffsetsSent { producer, group, offsets });
        Ok(())
    }
}
