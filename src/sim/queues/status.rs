//! What an operator sees of a queue.

use super::{Connection, Hold, Product, Queue};
use crate::limits::work::{self, Cost};
use crate::sim::client::Role;
use crate::sim::{Instant, Millis, World};

/// The attributes of `DISPLAY QSTATUS`.
#[derive(Clone, Debug, PartialEq)]
pub struct Status {
    /// CURDEPTH.
    pub depth: usize,
    /// UNCOM.
    pub uncommitted: usize,
    /// IPPROCS. A program has a queue open from its first call until it disconnects.
    pub readers: usize,
    /// OPPROCS.
    pub writers: usize,
    /// MSGAGE.
    pub oldest_age: Option<Millis>,
    pub last_put: Option<Instant>,
    pub last_get: Option<Instant>,
}

impl World {
    /// The product's own count. CURDEPTH has uncommitted puts and leaves out uncommitted gets, so a commit never
    /// changes it. The others count a message from the commit of its send to that of its receive.
    pub fn depth(&self, queue: &Queue) -> usize {
        let product = self.product();
        let counts = |hold: &Hold| match hold {
            Hold::PutBy(_) => product == Product::IbmMq,
            Hold::GotBy(_) => product != Product::IbmMq,
            Hold::Delayed(_) => product != Product::Ems,
            Hold::Available | Hold::KeptBy(..) => true,
        };
        work::each(Cost::Glance, &queue.slots).filter(|slot| counts(&slot.hold) && !slot.is_stale).count()
    }

    fn count_programs(&self, wanted: &dyn Fn(&Connection) -> bool) -> usize {
        self.clients.iter().filter(|client| matches!(&client.role, Role::Connection(its) if wanted(its))).count()
    }

    pub(super) fn readers(&self, queue: &Queue) -> usize {
        self.count_programs(&|its| its.inputs.iter().any(|(name, _)| *name == queue.name))
    }

    pub fn queue_status(&self, queue: &Queue) -> Status {
        let on_queue = queue.slots.iter().filter(|slot| slot.hold.reader().is_none());
        Status {
            depth: self.depth(queue),
            uncommitted: queue.slots.iter().filter(|slot| matches!(slot.hold, Hold::GotBy(_) | Hold::PutBy(_))).count(),
            readers: self.readers(queue),
            writers: self.count_programs(&|its| its.outputs.contains(&queue.name)),
            oldest_age: on_queue.map(|slot| self.now - slot.since).max(),
            last_put: queue.last_put,
            last_get: queue.last_get,
        }
    }
}
