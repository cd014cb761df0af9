//! Trees whose functions and values are boxed, put together without checking or describing them.
//!
//! `bt_dyn!` calls these functions directly, since it has done both at compile time.
//!
//! There is one function for each keyword, so that a generator can print them all alike. Its
//! operands come first, an optional one as an `Option`. Then a decorator takes one `Branch`, and a
//! composite a `Vec` of them, or of what `score` or `weight` makes of them. Each of the
//! user's functions gets the [`Variables`] in scope as its last argument.
#![allow(missing_docs, clippy::must_use_candidate)]

mod branch;
mod holders;
pub(super) mod host;
mod leaves;
mod parents;
mod value;

pub use super::engine::{SubtreeEnv, Variables};
pub use branch::Branch;
pub use holders::*;
pub use leaves::*;
pub use parents::*;
pub use value::{Between, DurationSource, Value, between, fixed, from};

/// The most children that `random_sequence` and `random_selector` take.
pub(super) const MAX_RANDOM_ORDER: usize = u64::BITS as usize;
