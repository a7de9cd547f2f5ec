//! Work in the background that belongs to a component.

use futures::future::{AbortHandle, Abortable, LocalBoxFuture};
use leptos::prelude::*;

struct AbortOnDrop(AbortHandle);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// At most one future. It is dropped when another is started, when it is cancelled, and when the component goes.
#[derive(Clone, Copy)]
pub struct Task(StoredValue<Option<AbortOnDrop>>);

impl Task {
    pub fn new() -> Task {
        Task(StoredValue::new(None))
    }

    pub fn start(self, work: impl Future<Output = ()> + 'static) {
        self.start_boxed(Box::pin(work));
    }

    fn start_boxed(self, work: LocalBoxFuture<'static, ()>) {
        let (handle, registration) = AbortHandle::new_pair();
        self.0.set_value(Some(AbortOnDrop(handle)));
        leptos::task::spawn_local(async move { _ = Abortable::new(work, registration).await });
    }

    pub fn cancel(self) {
        self.0.set_value(None);
    }
}
