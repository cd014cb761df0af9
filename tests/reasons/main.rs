//! The reasons, values and hints that a `Recorder` gives.

mod cases;
mod model;
mod plan;
mod random;
mod reloads;
mod values;
