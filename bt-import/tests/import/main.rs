//! Runs the command, and compiles and ticks what it printed for the fixtures.
//!
//! `BLESS=1 cargo test -p bt-import` writes those outputs anew.

/// Hides the standard macro from the imported modules, so that the tests play their stubs.
macro_rules! todo {
    ($name:literal) => {
        crate::stubs::call($name)
    };
}

#[allow(missing_docs)]
#[path = "../fixtures/awkward.rs"]
pub mod awkward;
#[allow(missing_docs)]
#[path = "../fixtures/entries.rs"]
pub mod entries;
#[allow(missing_docs)]
#[path = "../fixtures/nodes.rs"]
pub mod nodes;

mod command;
mod meaning;
mod stubs;
