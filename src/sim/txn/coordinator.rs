//! The broker's side: epochs, the decision and the markers (Kafka's `TransactionCoordinator`).

use super::markers::Marker;
use crate::sim::client::Client;
use crate::sim::fingerprint::Print;
use crate::sim::log::Writer;
use crate::sim::sending::SendingEvent;
use crate::sim::settings::Key;
use crate::sim::shared_vec::SharedVec;
use crate::sim::timers::TRANSACTION_SWEEP;
use crate::sim::{
    Ending, Epoch, Event, Instant, Millis, Name, ProducerId, TopicPartition, Trace, TxnId, Verdict, World,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coordinator {
    pub(super) ids: Vec<Registration>,
    /// Which producer ran each transaction. A transaction's id is its place here, counting from 1.
    owners: SharedVec<Name>,
    pub(super) owed: Vec<Marker>,
}

/// What the coordinator keeps for one `transactional.id`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Registration {
    pub transactional_id: Name,
    pub producer_id: ProducerId,
    pub epoch: Epoch,
    pub timeout: Millis,
    pub open: Option<Transaction>,
    /// The epoch before this one, if a time-out ended it. Its producer may still abort and go on.
    pub timed_out: Option<Epoch>,
}

/// It exists on the broker from its first record or offset, not from `beginTransaction()`.
#[derive(Clone, Debug, PartialEq)]
pub struct Transaction {
    pub id: TxnId,
    pub producer: Name,
    /// From when the coordinator's sweep will abort it.
    pub expiry: Instant,
    pub partitions: Vec<TopicPartition>,
    pub groups: Vec<Name>,
}

impl Coordinator {
    pub(super) fn find(&self, transactional_id: &Name) -> Option<usize> {
        self.ids.iter().position(|known| known.transactional_id == *transactional_id)
    }

    /// The registration's open transaction, which starts now if it has none.
    pub(super) fn touch(&mut self, registration: usize, producer: &Name, now: Instant) -> &mut Transaction {
        let Registration { open, timeout, .. } = &mut self.ids[registration];
        open.get_or_insert_with(|| {
            self.owners.push(producer.clone());
            let (id, expiry) = (TxnId(self.owners.len() as u32), now.beyond(*timeout));
            Transaction { id, producer: producer.clone(), expiry, partitions: Vec::new(), groups: Vec::new() }
        })
    }
}

impl World {
    pub fn open_transactions(&self) -> impl Iterator<Item = &Transaction> {
        self.transactions.ids.iter().filter_map(|registration| registration.open.as_ref())
    }

    pub fn transaction_owner(&self, TxnId(id): TxnId) -> Option<&Name> {
        self.transactions.owners.get(id as usize - 1)
    }

    /// Epochs are only ever compared, so a producer's counts by how far the coordinator is ahead of it.
    pub(in crate::sim) fn print_producer(&self, client: &Client, print: &mut Print) {
        let producer = client.producer();
        producer.outbox.print(producer.epoch, print);
        let id = client.settings.text(Key::TransactionalId);
        let Some(known) = id.and_then(|id| self.transactions.find(id)) else { return };
        print.add((producer.phase as u8, producer.ending, producer.error, producer.started, &producer.partitions));
        let Registration { epoch, open, timed_out, .. } = &self.transactions.ids[known];
        print.add(client.is_running().then(|| (*epoch == producer.epoch, *timed_out == Some(producer.epoch))));
        print.each(open, |print, Transaction { producer, expiry, partitions, groups, id: _ }| {
            print.add((producer, partitions, groups));
            print.until(*expiry);
        });
        print.add((self.transactions.owes_markers(known), self.now.0 % TRANSACTION_SWEEP.period));
    }

    pub(in crate::sim) fn time_out_transaction(&mut self, id: TxnId, out: &mut Trace) {
        let holds_it = |known: &Registration| known.open.as_ref().is_some_and(|open| open.id == id);
        if let Some(registration) = self.transactions.ids.iter().position(holds_it) {
            self.finish(registration, Verdict::Abort, Ending::TimedOut, out);
        }
    }

    /// Moves to the next epoch and, if a transaction is open, logs the verdict and writes one marker
    /// to each partition that it touched.
    pub(super) fn finish(&mut self, registration: usize, verdict: Verdict, why: Ending, out: &mut Trace) {
        // librdkafka speaks the older protocol, in which a transaction that its producer ends keeps its epoch.
        let owner = self.transactions.ids[registration].open.as_ref().and_then(|open| self.client(&open.producer));
        let keeps_epoch = why == Ending::Asked && owner.is_some_and(|owner| owner.settings.is_librdkafka());
        let registration = &mut self.transactions.ids[registration];
        registration.timed_out = (why == Ending::TimedOut).then_some(registration.epoch);
        registration.epoch.0 += u32::from(!keeps_epoch);
        let Some(Transaction { id: txn, producer, partitions, groups, .. }) = registration.open.take() else { return };
        let writer = Writer { id: registration.producer_id, epoch: registration.epoch, txn: Some(txn), sequence: -1 };
        out.emit(Event::TxnDecided {
            producer: producer.clone(),
            verdict,
            why,
            markers: partitions.len() + groups.len(),
        });
        for at in partitions {
            out.beat(self);
            let marker = Marker { at: at.clone(), verdict, writer, txn, producer: producer.clone(), written: None };
            if !self.write_marker(marker, out) {
                out.emit(SendingEvent::MarkerWaits { at });
            }
        }
        for group in groups {
            out.beat(self);
            self.settle_commits(&group, writer, verdict, &producer, out);
        }
    }
}
