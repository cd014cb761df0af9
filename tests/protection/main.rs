//! `uninterruptible`, and what a `resume_sequence` keeps, in every form of a tree.
#![warn(clippy::pedantic)]

#[macro_use]
mod forms;
mod positions;
mod rules;
mod saves;
mod world;
