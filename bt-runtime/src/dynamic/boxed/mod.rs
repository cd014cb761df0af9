//! The boxed nodes, and functions that put them together without checking or describing them.
//!
//! `bt_dyn!` calls those directly, since it has done both at compile time. The nodes share no logic
//! with `machine`, on purpose: the tests check each against the other.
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

pub use branch::Branch;
pub use choice::{if_else, random, score, switch, utility, weight};
pub use concurrent::{custom, parallel, parallel_at_least, race};
pub use decorator::{
    force_failure, force_success, invert, once, repeat, repeat_forever, retry, retry_forever,
};
pub use leaf::{act, cond, failure, running, success, task};
pub use ordered::{memory_selector, memory_sequence, selector, sequence};
pub use subtree::subtree;
pub use timed::{cooldown, timeout, wait};
