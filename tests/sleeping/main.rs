//! Trees that sleep: their answers, the runner, and leaves that are futures.
#![warn(clippy::pedantic)]

mod answers;
mod async_tasks;
mod executor;
mod futures;
mod runner;
mod same_calls;
mod tree_tasks;
mod wake_ups;
