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

pub use hashes::{Hashes, fold, mix};
#[cfg(feature = "alloc")]
pub use matching::Matching;
pub use outline::{Member, Outline, ancestors, has_memory, is_same_holder, scope_of};
#[cfg(feature = "alloc")]
pub use placing::{Placed, place};
pub use record::{Entry, Number, Record, Tag};

#[cfg(feature = "serde")]
pub use outline::ending_key;
#[cfg(feature = "files")]
pub use {hashes::hash_text, outline::is_waited_after};
