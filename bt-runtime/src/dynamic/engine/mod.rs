//! What runs every tree that is not generated: a [`Program`] that never changes, and a [`State`].
//!
//! A *region* is a part of a tree in which one node runs at a time. Its sequences, selectors and
//! result maps leave nothing to run: every other node is a *step*, which knows where Success and
//! Failure lead. Each child of a step begins a region of its own.
//!
//! The engine knows none of the user's types, and asks a [`Host`] for all that involves them. It
//! shares no logic with `machine`, on purpose: the tests check each against the other.
#![allow(missing_docs, clippy::must_use_candidate)]

mod choices;
mod ending;
mod guest;
mod host;
mod lanes;
mod plain;
mod program;
mod protection;
mod region;
mod root;
mod state;
mod steps;
mod timers;
mod variables;

pub use guest::{Guest, SubtreeEnv, guest_hook};
pub use host::{AnyChildren, Hook, Host, Inside, Number, Reporter, Store, with_taken};
pub use program::{NONE, Node, Operands, Positions, Program, Value};
pub use region::Tick;
pub use state::State;
pub use variables::Variables;
