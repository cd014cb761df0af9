//! Tests a tree from its shape alone, without a context and without calling its leaves.
//!
//! A [`Script`] makes one run. [`never()`] and [`Runs`] try them all.
//!
//! ```
//! use bt_runtime::testing::{Tick, never};
//! use bt_runtime::{Status, bt, inspect::Inspect};
//!
//! fn is_faulted(degrees: &u32) -> bool {
//!     *degrees > 60
//! }
//!
//! let is_bad = |tick: &Tick| {
//!     tick.is_running("heat") && tick.answer("is_faulted") != Some(Status::Failure)
//! };
//! let safe = bt!(selector<cond(is_faulted), heat: running>);
//! never(safe.shape(), is_bad).unwrap();
//!
//! let asks_once = bt!(memory_selector<cond(is_faulted), heat: running>);
//! let unproved = never(asks_once.shape(), is_bad).unwrap_err();
//! assert_eq!(unproved.counterexample().unwrap().ticks(), 2);
//! ```
//!
//! A *name* is a [label](crate::inspect::Node::label), or the
//! [function or type](crate::inspect::Node::name) of a leaf as the tree spells it. It stands for
//! every node that has it.

mod controls;
mod counterexample;
mod host;
mod log;
mod model;
mod paths;
mod results;
mod runs;
mod script;
mod search;
mod tick;

pub use counterexample::Counterexample;
pub use results::{Proof, Unproved};
pub use runs::{Runs, never};
pub use script::Script;
pub use tick::Tick;

type Map<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;
type Set<K> = indexmap::IndexSet<K, foldhash::fast::RandomState>;
