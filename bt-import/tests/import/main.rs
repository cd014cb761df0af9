//! Runs the command, and compiles and ticks what it printed for the fixtures.
//!
//! `BLESS=1 cargo test -p bt-import` writes those outputs anew.

// A semicolon after the `todo!` below would leave its type open.
#![allow(clippy::semicolon_if_nothing_returned)]

/// Hides the standard macro from the imported modules, so that the tests play their stubs.
macro_rules! todo {
    ($name:literal) => {
        crate::stubs::call($name)
    };
}

#[path = "../fixtures/awkward.rs"]
#[allow(missing_docs)]
pub mod awkward;
#[path = "../fixtures/entries.rs"]
#[allow(missing_docs)]
pub mod entries;
#[path = "../fixtures/nodes/mod.rs"]
#[allow(missing_docs)]
pub mod nodes;

mod command;
mod folder;
mod manual;
mod meaning;
mod messages;
mod nav2;
mod play;
mod program;
mod scripts;
mod stubs;
