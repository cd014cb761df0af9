//! A world whose leaves follow a script and write down every call, and trees to run in it.

pub mod journal;
mod leaves;
mod script;
#[macro_use]
mod trees;

pub use leaves::*;
pub use script::{Order, Step, World, script};
pub use trees::{Errand, Haul, Nested, Remembers, Ritual, Tower};
