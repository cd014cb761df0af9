//! The boxed nodes, and functions that put them together without checking or describing them.
//!
//! `bt_dyn!` calls those directly, since it has done both at compile time. The nodes share no logic
//! with `machine`, on purpose: the tests check each against the other.
//!
//! There is one function for each keyword, so that a generator can print them all alike. Its
//! operands come first, an optional one as an `Option`. Then a decorator takes one `Branch`, and a
//! composite a `Vec` of them, or of what `score` or `weight` makes of them. Each of the
//! user's functions gets the [`Variables`] in scope as its last argument.
#![allow(missing_docs, clippy::must_use_candidate)]

mod arm;
pub(super) mod behavior;
mod branch;
mod choice;
mod concurrent;
mod decorator;
mod duration;
pub(super) mod env;
mod finally;
mod interruption;
mod leaf;
mod mapped;
mod memory;
mod ordered;
mod reordered;
mod rounds;
mod scope;
mod subtree;
mod task;
mod timed;
mod value;
mod variables;

pub use arm::{Arm, score, weight};
pub use branch::Branch;
pub use choice::{if_else, memory_if_else, memory_switch, memory_utility, random, switch, utility};
pub use concurrent::{custom, parallel, race};
pub use duration::{Between, DurationSource, between};
pub use finally::finally;
pub use interruption::{interruptible, uninterruptible};
pub use leaf::{act, cond, failure, running, success};
pub(super) use mapped::pass_through;
pub use mapped::{force_failure, force_success, invert};
pub use memory::{fresh, limit, once};
pub use ordered::{memory_selector, memory_sequence, selector, sequence};
pub(super) use reordered::MAX_RANDOM_ORDER;
pub use reordered::{random_selector, random_sequence, resume_sequence};
pub use rounds::{repeat, retry};
pub use scope::{for_each, with, with_some};
pub use subtree::{SubtreeEnv, subtree, subtree_with};
pub(super) use task::task_leaf;
pub use task::{TaskCall, task, task_with};
pub use timed::{cooldown, timeout, wait};
pub use value::{Value, fixed, from};
pub use variables::Variables;
