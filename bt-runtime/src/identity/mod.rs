//! Which node of an edited tree is which. The strict load, `CarriedOver` and `Definition::update`
//! all go by this.
//!
//! An [`Outline`] lists a tree's [`Member`]s. A `Matching` pairs those of an old tree with those of
//! a new one, and `place` then says which node gets each of an agent's records.
#![allow(missing_docs, clippy::must_use_candidate)]

mod hashes;
#[cfg(feature = "alloc")]
mod matching;
mod outline;
#[cfg(feature = "alloc")]
mod pairing;
#[cfg(feature = "alloc")]
mod placing;
mod record;

#[cfg(feature = "files")]
pub use hashes::hash_text;
pub use hashes::{Hashes, fold, mix};
#[cfg(feature = "files")]
pub use outline::is_waited_after;
pub use outline::{Member, Outline, ending_key, has_memory, is_same_holder, scope_of};
#[cfg(all(feature = "alloc", feature = "serde"))]
pub use placing::Placed;
pub use record::{Entry, Number, Record, Tag};
#[cfg(feature = "alloc")]
pub use {matching::Matching, outline::ancestors, placing::place};
