//! Trees that are put together at run time, and interpreted.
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
//! | `name: T` | [`Variable::<T>::new("name")`](Variable) |
//! | `&a, &mut b, 1.5` | the [`Arguments`] `(&a, b.mutable(), Value::from(1.5))` |
//! | `with<x: T, v, a>`, `with<x: T, a>` | [`with(&x, v, a)`](with), [`with_default(&x, a)`](with_default) |
//! | `with_some<x: T, from(f, args..), a>` | [`with_some(&x, f, args, a)`](with_some), and [`for_each`] alike |
//! | `act(f, args..)` | [`act_with(f, args)`](act_with), and [`cond_with`], [`from_with`] and [`switch_with`] alike |
//! | `task(T, args..)`, `task(T, f, args..)` | [`task_with(T::default, args)`](task_with), [`task_from(f, args)`](task_from) |
//! | `subtree(N, args..)` | [`subtree_with(N::new(), args)`](subtree_with) |
//! | `finally<a, act(f, args..)>` | [`finally(a, f, args)`](finally) |
//! | `custom<control(T, f), ..>` | [`custom_from(f, [..])`](custom_from) |
//!
//! Any tree becomes part of a dynamic one through [`subtree`], and a dynamic tree becomes
//! a leaf of a generated one through [`TreeTask`](crate::TreeTask).

mod arguments;
mod arm;
mod assemble;
mod choices;
mod composites;
mod decorators;
mod depth;
mod duration;
mod error;
#[doc(hidden)]
pub mod expansion;
mod leaves;
mod names;
mod node;
mod parts;
mod scopes;
mod subtree;
mod supplier;
mod tree;
mod value;
mod variable;
mod variables;
mod written;

pub use arguments::{
    Arguments, CleanUpArguments, SharedArguments, SubtreeArguments, TaskArguments,
};
pub use arm::{Arm, score, weight};
pub use choices::{
    if_else, memory_if_else, memory_switch, memory_switch_with, memory_utility, random,
    random_selector, random_sequence, switch, switch_with, utility, utility_selector,
};
pub use composites::{
    custom, custom_from, memory_selector, memory_sequence, parallel, parallel_at_least, race,
    resume_sequence, selector, sequence,
};
pub use decorators::{
    cooldown, finally, force_failure, force_success, fresh, interruptible, invert, limit, once,
    repeat, repeat_forever, resume_repeat, retry, retry_forever, timeout, uninterruptible,
};
pub use duration::{Between, TimerDuration, between};
pub use error::{BuildError, BuildErrorKind};
pub use leaves::{
    act, act_with, cond, cond_with, failure, running, success, task, task_from, task_with, wait,
};
pub use node::Node;
pub use scopes::{for_each, resume_for_each, with, with_default, with_latest, with_some};
pub use subtree::{IntoSubtree, subtree, subtree_with};
pub use tree::DynTree;
pub use value::{Value, from, from_with};
pub use variable::{Mutable, Variable};
