//! A share consumer's calls to the broker: `poll()`, `commitSync()` and `close()`.

use super::acquire::Request;
use super::consumer::{Acks, Delivery};
use super::{Ack, Found, Lock, Settlement, ShareConsumer, ShareEvent, SharePartition};
use crate::limits::work::{self, Cost};
use crate::sim::log::{Batch, Body, Log};
use crate::sim::reading::Fetched;
use crate::sim::settings::Key;
use crate::sim::{Failure, MemberId, Name, Offset, Refusal, TopicPartition, Trace, World};

impl World {
    pub(in crate::sim) fn poll_share(&mut self, client: usize, out: &mut Trace) -> Result<(), Refusal> {
        let name = self.clients[client].name.clone();
        self.clients[client].accept_if_implicit();
        if self.clients[client].share_consumer().marks.iter().any(|mark| mark.ack.is_none()) {
            out.fail(&name, Failure::SHARE_UNACKNOWLEDGED);
            return Ok(());
        }
        self.join_share_group(client);
        let (records, found) = self.gather_share(client, out);
        let consumer = self.clients[client].share_consumer_mut();
        consumer.hand_out(&records);
        let (group, records, ahead) = (consumer.group.clone(), consumer.polled.clone(), consumer.ahead().cloned());
        out.emit(ShareEvent::Polled { consumer: name, group, records, ahead: ahead.collect(), found });
        Ok(())
    }

    /// Whether a poll now would do no more than put off `max.poll.interval.ms`.
    pub fn would_poll_share_in_vain(&self, name: &Name) -> bool {
        let Some(index) = self.clients.iter().position(|client| client.name == *name) else { return true };
        let (client, lock) = (&self.clients[index], self.new_lock(index));
        let consumer = client.share_consumer();
        let Some(group) = self.share_group(&consumer.group) else { return true };
        let stays_as_it_is = |log: &Log| match group.partition(&log.at) {
            None => group.first_start(log, self.now).is_none(),
            Some(partition) => {
                let mut copy = partition.clone();
                _ = copy.acquire(log, &Request::new(client, &lock, &group.settings, 0), &mut Trace::default());
                copy == *partition
            }
        };
        self.share_poll_expiry(client).is_some()
            && !consumer.has_unsettled()
            && !consumer.has_unsent_acks()
            && consumer.acked_alone.is_empty()
            && consumer.session == self.share_assignment(name)
            && self.served_logs(consumer).all(stays_as_it_is)
    }

    fn served_logs<'a>(&'a self, consumer: &'a ShareConsumer) -> impl Iterator<Item = &'a Log> {
        work::each(Cost::Event, &consumer.served).filter(|at| self.is_online(at)).filter_map(|at| self.log(at))
    }

    fn gather_share(&mut self, client: usize, out: &mut Trace) -> (Vec<Delivery>, Found) {
        let most = self.clients[client].settings.number(Key::MaxPollRecords) as usize;
        let consumer = self.clients[client].share_consumer_mut();
        let (mut acks, mut renewed) = (consumer.take_acks(), std::mem::take(&mut consumer.renewed));
        let renews = acks.iter().any(|(_, acks)| acks.iter().any(|(_, ack)| *ack == Ack::Renew));
        // While it has renewals the client fetches nothing new.
        if renews || !renewed.is_empty() {
            let fetching = renews.then(|| self.partitions_to_fetch(client));
            self.send_acks(client, &std::mem::take(&mut acks), fetching.as_ref(), out);
            self.finish_storing(client, out);
            if renewed.is_empty() {
                renewed = std::mem::take(&mut self.clients[client].share_consumer_mut().renewed);
            }
            if !renewed.is_empty() {
                return (renewed, Found::Renewals);
            }
        }
        loop {
            let records = self.clients[client].share_consumer_mut().collect(most);
            if !records.is_empty() {
                self.send_acks(client, &acks, None, out);
                self.finish_storing(client, out);
                return (records, Found::Records);
            }
            self.flush_acks(client, out);
            let before = self.shares.open(&self.clients[client].share_consumer().group).partitions.clone();
            let is_last_round = self.clients[client].share_consumer().acked_alone.is_empty();
            let fetching = self.partitions_to_fetch(client);
            // The fetch carries the acknowledgements, and is served before they are stored.
            self.send_acks(client, &std::mem::take(&mut acks), Some(&fetching), out);
            let found = self.fetch_share(client, out);
            self.finish_storing(client, out);
            if is_last_round && self.shares.open(&self.clients[client].share_consumer().group).partitions == before {
                return (Vec::new(), found);
            }
        }
    }

    fn partitions_to_fetch(&mut self, client: usize) -> Vec<TopicPartition> {
        let mut partitions = std::mem::take(&mut self.clients[client].share_consumer_mut().acked_alone);
        let assigned = self.share_assignment(&self.clients[client].name).unwrap_or_default();
        partitions.extend(assigned);
        partitions.into_iter().collect()
    }

    /// Fills the buffer. Gives the best reason for a poll that stays empty.
    fn fetch_share(&mut self, client: usize, out: &mut Trace) -> Found {
        let lock = self.new_lock(client);
        let (mut buffer, mut found) = (Vec::new(), Found::Nothing);
        // Taken out, so that it can change while the logs are read.
        let mut shares = std::mem::take(&mut self.shares);
        let group = shares.open(&self.clients[client].share_consumer().group);
        for log in self.served_logs(self.clients[client].share_consumer()) {
            if group.partition(&log.at).is_none() {
                let Some(start) = group.first_start(log, self.now) else {
                    found = Found::NothingRecent;
                    continue;
                };
                group.partitions.push(SharePartition::new(&group.name, &log.at, start));
                out.emit(ShareEvent::Began { group: group.name.clone(), at: log.at.clone(), start });
            }
            let request = Request::new(&self.clients[client], &lock, &group.settings, buffer.len());
            let Some(partition) =
                work::each(Cost::Glance, &mut group.partitions).find(|partition| partition.at == log.at)
            else {
                continue;
            };
            match partition.acquire(log, &request, out) {
                Ok((offsets, read)) => buffer.extend(offsets.iter().map(|offset| partition.deliver(*offset, &read))),
                Err(Found::Nothing) => {}
                Err(obstacle) => found = obstacle,
            }
        }
        self.shares = shares;
        self.clients[client].share_consumer_mut().buffer = buffer;
        found
    }

    fn new_lock(&self, client: usize) -> Lock {
        let (holder, consumer) = (self.clients[client].name.clone(), self.clients[client].share_consumer());
        let time = self.share_group(&consumer.group).map(|group| group.settings.millis(Key::ShareLockMs));
        Lock { member: consumer.member.unwrap_or(MemberId(0)), holder, until: self.now + time.unwrap_or_default() }
    }

    /// With `fetching` they ride on a fetch of those partitions. Alone, they need their partition in the session.
    fn send_acks(&mut self, client: usize, acks: &Acks, fetching: Option<&Vec<TopicPartition>>, out: &mut Trace) {
        let lock = self.new_lock(client);
        let consumer = self.clients[client].share_consumer_mut();
        let group = self.shares.open(&consumer.group);
        for (at, acks) in acks.iter() {
            let acks: Vec<_> = acks.iter().map(|(offset, ack)| (*offset, *ack)).collect();
            let has_session = consumer.session.iter().flatten().any(|partition| partition == at);
            match fetching {
                Some(_) => _ = consumer.served.insert(at.clone()),
                None if has_session => _ = consumer.acked_alone.insert(at.clone()),
                None => {}
            }
            let partition = group.partitions.iter_mut().find(|partition| partition.at == *at);
            let outcome = match partition.filter(|_| has_session || fetching.is_some()) {
                Some(partition) => partition.acknowledge(&acks, &lock, &group.settings, out),
                None => Err(Failure::SHARE_NO_SESSION),
            };
            match outcome {
                Ok(()) => consumer.keep_renewed(at, &acks),
                Err(failure) => out.fail(&lock.holder, failure),
            }
        }
        if let Some(partitions) = fetching {
            consumer.session.iter().flatten().for_each(|at| _ = consumer.served.remove(at));
            consumer.served.extend(partitions.iter().cloned());
            consumer.session = Some(partitions.clone());
        }
    }

    fn finish_storing(&mut self, client: usize, out: &mut Trace) {
        let group = self.shares.open(&self.clients[client].share_consumer().group);
        group.partitions.iter_mut().for_each(|partition| partition.finish_storing(out));
    }

    fn flush_acks(&mut self, client: usize, out: &mut Trace) {
        let acks = self.clients[client].share_consumer_mut().take_acks();
        self.send_acks(client, &acks, None, out);
        self.finish_storing(client, out);
    }

    pub(in crate::sim) fn commit_share(&mut self, client: usize, out: &mut Trace) {
        self.clients[client].accept_if_implicit();
        let anything = self.clients[client].share_consumer().has_unsent_acks();
        out.emit(ShareEvent::Committed { consumer: self.clients[client].name.clone(), anything });
        self.flush_acks(client, out);
    }

    /// A close accepts nothing by itself. Either way the connection ends, and with it the locks.
    pub(in crate::sim) fn stop_share_consumer(&mut self, client: usize, crashed: bool, out: &mut Trace) {
        let consumer = self.clients[client].share_consumer_mut();
        if !crashed {
            let (acks, session) = (consumer.take_acks(), consumer.session.clone());
            self.send_acks(client, &acks, session.as_ref(), out);
            self.finish_storing(client, out);
        }
        let (name, consumer) = (self.clients[client].name.clone(), self.clients[client].share_consumer_mut());
        let ShareConsumer { group, member, session, served, .. } =
            std::mem::replace(consumer, ShareConsumer::new(&consumer.group, &consumer.topic));
        let is_last = self.share_consumers_of(&group).all(|(_, other)| other.session.is_none());
        let group = self.shares.open(&group);
        group.lose_member(member, crashed, self.now);
        for partition in group.partitions.iter_mut().filter(|partition| served.contains(&partition.at)) {
            partition.unlock(&name, &|lock| Some(lock.member) == member, Settlement::Abandoned, &group.settings, out);
        }
        if is_last && session.is_some() {
            group.unload(&|_| true, out);
        }
    }
}

impl SharePartition {
    fn deliver(&self, offset: Offset, read: &[&Batch]) -> Delivery {
        let rest = &read[read.partition_point(|batch| batch.offset < offset)..];
        match rest.first() {
            Some(batch @ Batch { body: Body::Data(record), .. }) if batch.offset == offset => {
                let fetched = Fetched { at: self.at.clone(), offset, record: record.clone() };
                let last = rest[rest.partition_point(|other| other.bounds() == batch.bounds()) - 1].offset;
                Delivery::Record(fetched, self.slot(offset).map_or(0, |slot| slot.deliveries), last)
            }
            _ => Delivery::Gap(self.at.clone(), offset),
        }
    }
}

impl ShareConsumer {
    fn keep_renewed(&mut self, at: &TopicPartition, acks: &[(Offset, Ack)]) {
        for (fetched, mark) in self.polled.iter().zip(&self.marks).filter(|(_, mark)| mark.ack == Some(Ack::Renew)) {
            if fetched.at == *at && acks.contains(&(fetched.offset, Ack::Renew)) {
                let place = self.renewed.partition_point(|other| other.place() < (at, fetched.offset));
                self.renewed.insert(place, Delivery::Record(fetched.clone(), mark.deliveries, fetched.offset));
            }
        }
    }
}
