//! A named tree's state in serde's data model. `docs/reference/save-format.md` describes it.
//!
//! Every later release must open what this one writes, so the format speaks only of nodes, by
//! their number in pre-order, and never of places or regions.
#![allow(missing_docs, clippy::missing_errors_doc, clippy::must_use_candidate)]

#[cfg(feature = "alloc")]
pub(crate) mod carry;
mod checksum;
mod compare;
pub(crate) mod earlier;
pub(crate) mod fingerprint;
mod mark;
mod members;
mod number;
mod open;
mod read;
pub(crate) mod strict;
pub(crate) mod subject;
pub(crate) mod write;

pub use serde::de::{IgnoredAny, SeqAccess};
pub use serde::ser::SerializeSeq;
pub use serde::{Deserialize, Serialize};

pub use fingerprint::{Called, Fingerprint, Fingerprinted, hash_nodes, number_calls};
pub use number::Count;
pub use read::{Load, Source, load_inside};
pub use write::{Save, Sink, Summarize, Summary, is_running, running_row};

pub use crate::identity::{Number, Record};

const FORMAT: u32 = 3;
