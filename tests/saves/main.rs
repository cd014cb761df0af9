//! Which saves fit which trees, and which readers and writers a save survives.
#![warn(clippy::pedantic)]

mod carriers;
mod edits;
mod identity;
mod patches;
mod world;
