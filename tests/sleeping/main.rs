//! Trees that sleep: their answers, the runner, and `future` leaves.
#![warn(clippy::pedantic)]

mod answers;
mod executor;
mod futures;
mod same_calls;
mod wake_ups;
