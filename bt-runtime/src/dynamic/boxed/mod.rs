//! The boxed nodes, and functions that put them together without checking or describing them.
//!
//! `bt_dyn!` calls those directly, since it has done both at compile time. The nodes share no logic
//! with `machine`, on purpose: the tests check each against the other.
//!
//! There is one function for each keyword, so that a generator can print them all alike. Its
//! operands come first, an optional one as an `Option`. Then a decorator takes one `Branch`, and a
//! composite a `Vec` of them, or of what `score` or `weight` makes of them.
#![allow(missing_docs, clippy::must_use_candidate)]

pub(super) mod behavior;
mod branch;
mod choice;
mod concurrent;
mod decorator;
pub(super) mod env;
mod leaf;
mod ordered;
mod subtree;
mod timed;
mod value;

pub use branch::Branch;
pub use choice::{Arm, if_else, random, score, switch, utility, weight};
pub use concurrent::{custom, parallel, race};
pub(super) use decorator::pass_through;
pub use decorator::{force_failure, force_success, invert, once, repeat, retry};
pub use leaf::{act, cond, failure, running, success, task};
pub use ordered::{memory_selector, memory_sequence, selector, sequence};
pub use subtree::subtree;
pub use timed::{cooldown, timeout, wait};
pub use value::{Value, fixed, from};
