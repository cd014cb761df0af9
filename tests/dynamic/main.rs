//! Trees from the `dynamic` builders.

mod choices;
mod faults;
mod interruptions;
mod subtrees;
mod variables;
mod world;
