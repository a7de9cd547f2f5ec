//! The end of a unit of work, which spans all of its connection's queues.

use super::{Hold, Message, Product, QueueEvent, Removal, Settling, Slot};
use crate::sim::{Name, Trace, Verdict, World};

impl World {
    pub(super) fn end_unit_of_work(&mut self, client: usize, verdict: Verdict, how: Settling, out: &mut Trace) {
        let connection = self.clients[client].name.clone();
        let mut puts = self.settle_puts(&connection, verdict);
        let (mut gets, mut moves, mut returns) = (Vec::new(), Vec::new(), Vec::new());
        // Only the end of its connection makes a consumer of Classic give up what it has kept.
        let is_leaving = !matches!(how, Settling::Call | Settling::Acknowledgement);
        for (name, last) in self.clients[client].connection().inputs.clone() {
            let Some(queue) = self.queues.iter().position(|queue| queue.name == name) else { continue };
            let is_held =
                |hold: &Hold| hold.reader() == Some(&connection) && (is_leaving || matches!(hold, Hold::GotBy(_)));
            let slots = in_order_taken(self.queues[queue].take(&mut |slot| is_held(&slot.hold)));
            for slot in slots.iter().filter(|slot| !slot.is_stale) {
                // The get and the put of one message are the two halves of a move to the backout queue.
                match puts.iter().position(|(_, put)| put.id == slot.message.id).map(|index| puts.remove(index)) {
                    Some((to, message)) if verdict == Verdict::Commit => moves.push(QueueEvent::Removed {
                        queue: name.clone(),
                        messages: vec![message],
                        why: Removal::Poison,
                        to: Some(to),
                    }),
                    _ if verdict == Verdict::Commit => gets.push((name.clone(), slot.message.clone())),
                    _ => {}
                }
            }
            if verdict == Verdict::Abort && !slots.is_empty() {
                let plan = self.plan_return(client, queue, slots, last, how);
                gets.extend(plan.back.iter().map(|slot| (name.clone(), slot.message.clone())));
                returns.push((queue, plan));
            }
        }
        let deferred = std::mem::take(&mut self.clients[client].connection_mut().deferred);
        puts.extend(deferred.iter().filter_map(|deferred| deferred.as_put()));
        if gets.len() + puts.len() > 0 || moves.len() + returns.len() == 0 {
            out.emit(QueueEvent::UnitEnded { connection, verdict, how, gets, puts });
        }
        moves.into_iter().for_each(|event| out.emit(event));
        for (queue, plan) in returns {
            self.carry_out_return(queue, plan, out);
        }
        if verdict == Verdict::Commit {
            deferred.into_iter().for_each(|deferred| self.complete_publication(deferred, out));
        }
        self.notice_expiries(out);
    }

    /// MQ gave each message its place at the put. The others give it one at the commit.
    fn settle_puts(&mut self, connection: &Name, verdict: Verdict) -> Vec<(Name, Message)> {
        let (keeps_place, hold, mut puts) =
            (self.product() == Product::IbmMq, Hold::PutBy(connection.clone()), Vec::new());
        for queue in 0..self.queues.len() {
            for slot in self.queues[queue].take(&mut |slot| slot.hold == hold) {
                puts.push((self.queues[queue].name.clone(), slot.message.clone()));
                match verdict {
                    Verdict::Commit if keeps_place => self.queues[queue].file(Slot { hold: Hold::Available, ..slot }),
                    Verdict::Commit => self.admit(queue, slot.message, Hold::Available, None),
                    Verdict::Abort => {}
                }
            }
        }
        puts
    }
}

fn in_order_taken(mut slots: Vec<Slot>) -> Vec<Slot> {
    slots.sort_by_key(|slot| slot.taken);
    slots
}
