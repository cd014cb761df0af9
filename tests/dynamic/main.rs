//! Trees from the `dynamic` builders.

mod choices;
mod faults;
mod generated;
mod interruptions;
mod subtrees;
mod variables;
mod world;
