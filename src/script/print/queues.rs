use super::*;
use crate::sim::queues::{QueueCommand as C, QueueQuery as Q};

pub(super) fn command(command: &C) -> Words {
    match command {
        C::Queue { name, settings } => line("queue", &[name]).settings(settings),
        C::Connection { name } => line("connection", &[name]),
        C::AlterQueue { queue, settings } => line("alter-queue", &[queue]).settings(settings),
        C::Put { queue, values, by } => {
            line("put", &[queue]).all(values.iter().map(|value| quote(value))).option("by", by.as_deref().map(quote))
        }
        C::Get { connection, queue, syncpoint } => {
            line("get", &[connection, queue]).option("syncpoint", (!syncpoint).then_some(false))
        }
        C::Browse { connection, queue, first } => {
            line("browse", &[connection, queue]).all(first.then(|| "first".into()))
        }
        C::Rollback { connection } => line("rollback", &[connection]),
    }
}

pub(super) fn query(query: &Q) -> Words {
    match query {
        Q::Got { connection } => line("got", &[connection]),
        Q::BackoutCount { connection } => line("backout-count", &[connection]),
        Q::Depth { queue } => line("depth", &[queue]),
    }
}
