//! Behavior trees that compile to flat, allocation-free state machines.
//!
//! ```
//! use bt_runtime::prelude::*;
//!
//! struct Enemy {
//!     distance: f32,
//!     blows: u32,
//! }
//!
//! bt!(
//!     type Brain: Tree<Enemy> = selector<
//!         sequence<cond(|enemy| enemy.distance < 2.0), act(|enemy| enemy.blows += 1)>,
//!         running,
//!     >;
//! );
//!
//! let mut enemy = Enemy { distance: 1.5, blows: 0 };
//! let mut brain = Brain::new();
//! assert_eq!(brain.tick(&mut enemy), Status::Success);
//! assert_eq!((enemy.blows, size_of::<Brain>()), (1, 1));
//! ```
//!
//! Start at [`bt!`]. A tree is run through [`Tree`], its long-lived work is a [`Task`], and
//! [`inspect`] shows what it is doing.
//!
//! # Features
//!
//! None is on by default, and the default build needs neither `std` nor an allocator.
//!
//! | Feature | Adds |
//! |---|---|
//! | `alloc` | `bt_dyn!` and `dynamic`: the same trees, interpreted. With atomic compare-and-swap, also `AsyncTask`: a future as a leaf, without a `Runner`. |
//! | `crowd` | `crowd::Scheduler`, which ticks only the agents that are due or woken. Needs an allocator. |
//! | `defmt` | `defmt::Format` for the public types and for named trees, and `inspect::DefmtObserver` |
//! | `files` | `bt_registry!` and `files`: loads `.bt` files at run time. Turns on `alloc`, and needs `std`. |
//! | `live` | `replay::Live`, which serves the replay page from the running program. Turns on `replay`, and needs `std`. |
//! | `replay` | `replay`: records ticks, tells why each node ran or did not, and writes a web page that plays them back. Turns on `alloc`, and needs atomic compare-and-swap. |
//! | `testing` | `testing`: scripted runs without leaves, and proofs of what a tree never does. Turns on `replay`, and needs `std`. |
//! | `tracing` | `inspect::TracingObserver`, which logs through `tracing`. That crate needs an allocator and atomic compare-and-swap. |
//! | `serde` | serde's derives on a named tree, which save it in mid-action. Also saves the clocks. With `alloc`, `CarriedOver` loads a save into an edited tree. |
//! | `watch` | `files::TreeFile`, which reloads a file or a folder when it is edited. Turns on `files`. |
#![no_std]
// A new kind of node must not fall into an arm that was written for others.
#![deny(clippy::wildcard_enum_match_arm)]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(any(feature = "alloc", feature = "crowd"))]
extern crate alloc;
#[cfg(any(feature = "files", feature = "live", feature = "testing"))]
extern crate std;

#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
mod async_task;
mod control;
#[cfg(feature = "crowd")]
pub mod crowd;
#[cfg(feature = "defmt")]
mod defmt_format;
#[cfg(feature = "alloc")]
pub mod dynamic;
#[cfg(feature = "alloc")]
mod engine;
#[cfg(feature = "files")]
pub mod files;
#[cfg(any(feature = "files", feature = "serde"))]
mod identity;
pub mod inspect;
mod machine;
mod macros;
#[cfg(feature = "alloc")]
mod number;
mod random;
mod reading;
#[cfg(feature = "replay")]
pub mod replay;
mod runner;
#[cfg(feature = "serde")]
mod saved;
mod schedule;
mod shape;
mod status;
mod task;
#[cfg(feature = "testing")]
pub mod testing;
mod time;
mod tree;

#[doc(hidden)]
pub mod expansion;

#[cfg(all(feature = "alloc", target_has_atomic = "ptr"))]
pub use async_task::{AgentWaker, AsyncTask, Await};
pub use control::{Children, Control};
pub use machine::Subtree;
pub use random::Random;
pub use runner::{Runnable, Runner};
#[cfg(all(feature = "serde", feature = "alloc"))]
pub use saved::carry::{CarriedOver, Dropped, DroppedKind};
pub use schedule::{NextTick, TickScheduled};
pub use status::{Outcome, Status};
pub use task::{Task, TaskWith, TreeTask};
pub use time::{Clock, CounterClock, ResumableClock};
pub use tree::Tree;

/// What nearly every user of a tree needs: `use bt_runtime::prelude::*`.
pub mod prelude {
    pub use crate::{Status, Task, Tree, bt};
}
