//! One file, compiled and loaded.
#![warn(clippy::pedantic)]

#[allow(clippy::used_underscore_binding)] // A random tree may or may not use a variable.
mod alike;
mod colony;
mod edited;
mod errors;
mod folders;
mod leaves;
mod patterns;
mod random;
#[allow(clippy::used_underscore_binding)]
mod released;
mod reloading;
mod size;
#[allow(dead_code)] // These tests need only a part.
#[path = "../behaviour/scripted"]
mod scripted {
    pub mod journal;
    pub mod leaves;
    pub mod script;
    pub use script::World;
}
