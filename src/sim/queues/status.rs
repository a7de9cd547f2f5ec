//! What an operator sees of a queue.

use super::{Hold, Product, Queue};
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
        queue.slots.iter().filter(|slot| counts(&slot.hold)).count()
    }

    pub fn queue_status(&self, queue: &Queue) -> Status {
        let (mut readers, mut writers) = (0, 0);
        for client in &self.clients {
            if let Role::Connection(connection) = &client.role {
                readers += connection.inputs.iter().filter(|(name, _)| *name == queue.name).count();
                writers += usize::from(connection.outputs.contains(&queue.name));
            }
        }
        let on_queue = queue.slots.iter().filter(|slot| slot.hold.reader().is_none());
        Status {
            depth: self.depth(queue),
            uncommitted: queue.slots.iter().filter(|slot| matches!(slot.hold, Hold::GotBy(_) | Hold::PutBy(_))).count(),
            readers,
            writers,
            oldest_age: on_queue.map(|slot| self.now - slot.since).max(),
            last_put: queue.last_put,
            last_get: queue.last_get,
        }
    }
}
