//! Which saves fit which trees, and which readers and writers a save survives.
#![warn(clippy::pedantic)]

mod carriers;
mod identity;
mod world;
