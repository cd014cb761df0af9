//! The builders of nodes without children.

use core::time::Duration;

use super::outline::{function_name, short_name};
use super::{Node, Value, boxed};
use crate::inspect::Kind;
use crate::{Clock, Outcome, Task};

/// Succeeds if `holds` gives true, and fails otherwise.
#[track_caller]
pub fn cond<'a, C: ?Sized, F>(holds: F) -> Node<'a, C>
where
    F: FnMut(&C) -> bool + Send + Sync + 'a,
{
    Node::leaf(Kind::Cond, function_name::<F>(), boxed::cond(holds))
}

/// Calls `step` at each tick, and answers with its [`Outcome`].
///
/// It has no hooks, and what it displaces is halted only after it has answered. So command an
/// output that some `halt` writes from a [`task`].
#[track_caller]
pub fn act<'a, C: ?Sized, R: Outcome, F>(step: F) -> Node<'a, C>
where
    F: FnMut(&mut C) -> R + Send + Sync + 'a,
{
    Node::leaf(Kind::Act, function_name::<F>(), boxed::act(step))
}

/// Runs a [`Task`], which `make` gives each time that the node starts.
#[track_caller]
pub fn task<'a, C: ?Sized, T>(make: impl FnMut(&C) -> T + Send + Sync + 'a) -> Node<'a, C>
where
    T: Task<C> + Send + Sync + 'a,
{
    Node::leaf(Kind::Task, short_name::<T>(), boxed::task(make))
}

/// Always succeeds.
#[track_caller]
pub fn success<'a, C: ?Sized>() -> Node<'a, C> {
    Node::leaf(Kind::Success, "", boxed::success())
}

/// Always fails.
#[track_caller]
pub fn failure<'a, C: ?Sized>() -> Node<'a, C> {
    Node::leaf(Kind::Failure, "", boxed::failure())
}

/// Never finishes.
#[track_caller]
pub fn running<'a, C: ?Sized>() -> Node<'a, C> {
    Node::leaf(Kind::Running, "", boxed::running())
}

/// Runs until `duration` has elapsed since its first tick, and then succeeds.
#[track_caller]
pub fn wait<'a, C: Clock + ?Sized + 'a>(
    duration: impl Into<Value<'a, C, Duration>>,
) -> Node<'a, C> {
    let duration = duration.into();
    let parameter = duration.text();
    Node::leaf(Kind::Wait, "", boxed::wait(duration.source)).with_parameter(parameter)
}
