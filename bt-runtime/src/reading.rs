//! The values that a node works with, as an observer hears them.

use core::fmt;

/// A value that a node has just read or worked out, for
/// [`Observer::reading`](crate::inspect::Observer::reading).
///
/// Times are in microseconds, as a [`Clock`](crate::Clock) gives them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Reading<'a> {
    /// What the clock told this node.
    Clock(u64),
    /// How long the timer of a `wait`, `timeout` or `cooldown` has run.
    Elapsed(u64),
    /// How long that timer is to run.
    Period(u64),
    /// The rounds of a counted `repeat`, `resume_repeat` or `retry` that are over, the finished runs
    /// of a `limit`, or the index of the item of a `for_each` or `resume_for_each`.
    Count(u64),
    /// The score of this child of a `utility` or a `utility_selector`.
    Score(f32),
    /// The weight of this child in a draw.
    Weight(u16),
    /// The variable that the node declares, if its type is known to implement `Debug`.
    Variable(&'a dyn fmt::Debug),
}
