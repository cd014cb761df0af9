//! The parts of a generated state machine that do not depend on the tree.
//!
//! `docs/reference/architecture.md` explains regions, places and scopes.

// These are the statements of a generated `tick`, so they must be inlined at `opt-level` `s` too.
//
// A function that holds a whole state by value is `#[inline]` and never `#[inline(always)]`: a
// debug build would give each copy its own room in the frame of the tick.
#![allow(
    clippy::inline_always,
    clippy::missing_errors_doc,
    clippy::must_use_candidate,
    clippy::new_without_default,
    clippy::unused_self,
    missing_docs
)]

/// Declares a function that few ticks call. On x86-64 its calling convention makes the callee save
/// the registers, so that the other ticks need not.
macro_rules! seldom_called {
    ($($function:tt)*) => {
        #[cfg(target_arch = "x86_64")]
        #[allow(improper_ctypes_definitions)] // Only Rust calls it.
        #[cold]
        #[inline(never)]
        extern "win64-unwind" $($function)*

        #[cfg(not(target_arch = "x86_64"))]
        #[cold]
        #[cfg_attr(not(target_os = "none"), inline(never))]
        $($function)*
    };
}

pub mod arguments;
pub mod custom;
pub mod future;
pub mod gate;
pub mod halt;
pub mod inline;
pub mod inline_arguments;
pub mod leaf;
pub mod nodes;
pub mod parameters;
pub mod pinning;
pub mod readings;
pub mod region;
pub mod state;
pub mod storage;
pub mod subtree;
pub mod task;
pub mod timer;
pub mod unit;
pub mod watch;
pub mod way;

pub use storage::Subtree;
