//! Trees from the `dynamic` builders.

mod subtrees;
mod world;
