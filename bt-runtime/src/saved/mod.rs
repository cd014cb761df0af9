//! A named tree's state in serde's data model. `docs/reference/save-format.md` describes it.
//!
//! Every later release must open what this one writes, so the format speaks only of nodes, by
//! their number in pre-order, and never of places or regions.
#![allow(missing_docs, clippy::missing_errors_doc, clippy::must_use_candidate)]

#[cfg(feature = "alloc")]
pub(crate) mod carry;
pub(crate) mod checksum;
pub(crate) mod fingerprint;
mod format_1;
mod mark;
mod number;
pub(crate) mod open;
pub(crate) mod outline;
mod read;
pub(crate) mod subject;
pub(crate) mod write;

pub use serde::de::{IgnoredAny, SeqAccess};
pub use serde::ser::SerializeSeq;
pub use serde::{Deserialize, Serialize};

pub use fingerprint::{Fingerprint, Fingerprinted};
pub use number::{Count, Number};
pub use read::{Load, Source, load_inside};
pub use write::{Save, Sink, Summarize, Summary, is_running, running_row};

use crate::Status;

const FORMAT: u32 = 2;

/// One thing that is so of one node. The names and the order of the variants are format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record<T> {
    Running,
    Task(T),
    Since(Number),
    Rounds(u32),
    Child(u32, Status),
    Cooling(Number),
    Once(Status),
    Control(T),
    Variable(T),
    Item(Number),
    Tried(Number),
    /// No tick makes it, but an old save may hold it.
    Held(Status),
    Drawn(Number, Number),
    CoolingDrawn(Number, Number),
    Position(u32),
    Runs(u32),
    /// A protected child has ended, and its parent goes on at the next tick.
    Ended,
}

#[cfg(feature = "alloc")]
impl<T> Record<T> {
    fn into_data(self) -> Option<T> {
        let (Self::Task(data) | Self::Control(data) | Self::Variable(data)) = self else {
            return None;
        };
        Some(data)
    }
}
