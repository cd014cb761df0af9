//! The builders of nodes with one child.

use core::fmt;
use core::time::Duration;

use super::boxed::{self, Branch};
use super::{BuildErrorKind, Node, Value};
use crate::Clock;
use crate::inspect::Kind;

/// Swaps the child's Success and Failure.
#[track_caller]
pub fn invert<'a, C: ?Sized + 'a>(child: Node<'a, C>) -> Node<'a, C> {
    Node::decorator(Kind::Invert, child, boxed::invert)
}

/// Succeeds however the child finishes.
#[track_caller]
pub fn force_success<'a, C: ?Sized + 'a>(child: Node<'a, C>) -> Node<'a, C> {
    Node::decorator(Kind::ForceSuccess, child, boxed::force_success)
}

/// Fails however the child finishes.
#[track_caller]
pub fn force_failure<'a, C: ?Sized + 'a>(child: Node<'a, C>) -> Node<'a, C> {
    Node::decorator(Kind::ForceFailure, child, boxed::force_failure)
}

/// Runs the child, one round a tick at most, until it has succeeded `count` times or fails.
#[track_caller]
pub fn repeat<'a, C: ?Sized + 'a>(
    count: impl Into<Value<'a, C, u32>>,
    child: Node<'a, C>,
) -> Node<'a, C> {
    with_count(Kind::Repeat, count.into(), child, |count, child| {
        boxed::repeat(Some(count), child)
    })
}

/// Runs the child, one round a tick at most, until it fails.
#[track_caller]
pub fn repeat_forever<'a, C: ?Sized + 'a>(child: Node<'a, C>) -> Node<'a, C> {
    Node::decorator(Kind::Repeat, child, |child| boxed::repeat(None, child))
}

/// Runs the child, one attempt a tick at most, until it succeeds or has failed `count` times.
#[track_caller]
pub fn retry<'a, C: ?Sized + 'a>(
    count: impl Into<Value<'a, C, u32>>,
    child: Node<'a, C>,
) -> Node<'a, C> {
    with_count(Kind::Retry, count.into(), child, |count, child| {
        boxed::retry(Some(count), child)
    })
}

/// Runs the child, one attempt a tick at most, until it succeeds.
#[track_caller]
pub fn retry_forever<'a, C: ?Sized + 'a>(child: Node<'a, C>) -> Node<'a, C> {
    Node::decorator(Kind::Retry, child, |child| boxed::retry(None, child))
}

/// Keeps the child's first result until the tree is reset.
#[track_caller]
pub fn once<'a, C: ?Sized + 'a>(child: Node<'a, C>) -> Node<'a, C> {
    Node::decorator(Kind::Once, child, boxed::once)
}

/// Halts the child and fails once `duration` has elapsed since its first tick.
#[track_caller]
pub fn timeout<'a, C: Clock + ?Sized + 'a>(
    duration: impl Into<Value<'a, C, Duration>>,
    child: Node<'a, C>,
) -> Node<'a, C> {
    with_value(Kind::Timeout, duration.into(), child, boxed::timeout)
}

/// After the child succeeds, fails without ticking it until `duration` has elapsed.
#[track_caller]
pub fn cooldown<'a, C: Clock + ?Sized + 'a>(
    duration: impl Into<Value<'a, C, Duration>>,
    child: Node<'a, C>,
) -> Node<'a, C> {
    with_value(Kind::Cooldown, duration.into(), child, boxed::cooldown)
}

#[track_caller]
fn with_count<'a, C: ?Sized>(
    kind: Kind,
    count: Value<'a, C, u32>,
    child: Node<'a, C>,
    make: fn(boxed::Value<'a, C, u32>, Branch<'a, C>) -> Branch<'a, C>,
) -> Node<'a, C> {
    if matches!(count.source, boxed::Value::Fixed(0)) {
        return Node::invalid(BuildErrorKind::ZeroCount, kind);
    }
    with_value(kind, count, child, make)
}

#[track_caller]
fn with_value<'a, C: ?Sized, V: fmt::Debug>(
    kind: Kind,
    value: Value<'a, C, V>,
    child: Node<'a, C>,
    make: fn(boxed::Value<'a, C, V>, Branch<'a, C>) -> Branch<'a, C>,
) -> Node<'a, C> {
    let parameter = value.text();
    Node::decorator(kind, child, |child| make(value.source, child)).with_parameter(parameter)
}
