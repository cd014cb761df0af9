//! Every benchmark tree, built each way that is compared, and the loop that ticks them all.
#![allow(
    clippy::must_use_candidate,
    clippy::inline_always,
    reason = "baselines get their best, and nothing here is an API"
)]

#[macro_use]
mod interpreted;

pub mod boxed;
pub mod builder;
pub mod catalogue;
pub mod chores;
pub mod contender;
pub mod courier;
#[cfg(feature = "full")]
pub mod crowd;
pub mod field;
pub mod hand;
pub mod lanes;
pub mod probe;
pub mod robot;
pub mod route;
pub mod soldier;
pub mod survey;
pub mod world;

/// A module for each tree of `bt-shapes`, written by `build.rs`.
#[allow(missing_docs, clippy::wildcard_imports)]
pub mod trees {
    use crate::builder::{Builder, Kind};
    use crate::world::*;
    use bt_runtime::prelude::*;

    include!(concat!(env!("OUT_DIR"), "/trees.rs"));
}
