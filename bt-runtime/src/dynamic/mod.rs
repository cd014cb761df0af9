//! Trees that are put together at run time, from boxed nodes.
//!
//! Each node of [`bt!`](crate::bt) is a function here, with the same meaning. They return a
//! [`Node`], and [`DynTree::new`] checks the root and makes it a tree. Building allocates;
//! ticking, halting and resetting do not.
//!
//! ```
//! use bt_runtime::dynamic::{DynTree, act, cond, retry, selector, sequence};
//! use bt_runtime::inspect::Inspect;
//! use bt_runtime::prelude::*;
//!
//! // Read from a file, say.
//! let doors = [("kitchen", 3), ("garden", 7)];
//!
//! let branches = doors.map(|(room, key)| {
//!     sequence([
//!         cond(move |held: &u32| *held == key),
//!         retry(2, act(|_| false).name("push")),
//!     ])
//!     .label(room)
//! });
//! let mut tree = DynTree::new(selector(branches))?;
//!
//! assert_eq!(tree.tick(&mut 7), Status::Running);
//! assert_eq!(tree.running().to_string(), "garden > retry");
//! # Ok::<(), bt_runtime::dynamic::BuildError>(())
//! ```
//!
//! | In `bt!` | Here |
//! |---|---|
//! | `label: node` | [`node.label("label")`](Node::label) |
//! | `task(T)`, `task(T, f)` | [`task(\|_\| T::default())`](task), `task(f)` |
//! | `subtree(N)` | [`subtree(N::new())`](subtree) |
//! | `parallel<k, ..>` | [`parallel_at_least(k, [..])`](parallel_at_least) |
//! | `switch<from(f), case<PATTERN, a>, ..>` | [`switch(f, [a, ..])`](switch), where `f` gives an index |
//! | `custom<T, ..>` | [`custom(T::default, [..])`](custom) |
//! | `repeat<a>`, `retry<a>` | [`repeat_forever(a)`](repeat_forever), [`retry_forever(a)`](retry_forever) |
//! | `3`, `500ms`, `from(f)` | `3`, `Duration::from_millis(500)`, [`from(f)`](from) |
//!
//! Any tree becomes part of a dynamic one through [`subtree`], and a dynamic tree becomes
//! a leaf of a generated one through [`TreeTask`](crate::TreeTask).

mod boxed;
mod composites;
mod decorators;
mod depth;
mod error;
pub(crate) mod expansion;
mod leaves;
mod node;
mod outline;
mod subtree;
mod tree;
mod value;

pub use composites::{
    Arm, custom, if_else, memory_selector, memory_sequence, parallel, parallel_at_least, race,
    random, score, selector, sequence, switch, utility, weight,
};
pub use decorators::{
    cooldown, force_failure, force_success, invert, once, repeat, repeat_forever, retry,
    retry_forever, timeout,
};
pub use error::{BuildError, BuildErrorKind};
pub use leaves::{act, cond, failure, running, success, task, wait};
pub use node::Node;
pub use subtree::{IntoSubtree, subtree};
pub use tree::DynTree;
pub use value::{Value, from};
