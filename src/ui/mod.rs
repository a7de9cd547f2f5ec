//! The Leptos components. Signals hold the script and the reader's place in it. All else is derived, and no rule lives here.
//!
//! `view!` builds a nested element whose attributes and text are all literals with `innerHTML`, which Trusted Types
//! forbid. So each has at least one expression in it. The browser tests go through a figure under that policy.

mod browser;
mod dialogs;
mod dock;
mod lab;
mod question;
mod shell;
mod side;
mod stage;
mod task;
mod widgets;
mod worker;

pub use crate::timeline::Address;
pub use browser::report_panics;
pub use lab::{Controls, Lab, LabView};
pub use shell::{Playground, Start};
