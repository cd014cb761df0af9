//! The builders of nodes with several children.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::fmt;

use super::boxed::{self, Branch};
use super::error::MAX_NODES;
use super::outline::{function_name, short_name};
use super::value::reader_text;
use super::{BuildErrorKind, Node, Value};
use crate::inspect::Kind;
use crate::{Control, Random};

/// Ticks its children from the first, at every tick, until one does not succeed.
#[track_caller]
pub fn sequence<'a, C: ?Sized + 'a>(
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C> {
    Node::composite(Kind::Sequence, children, boxed::sequence)
}

/// Ticks its children from the first, at every tick, until one does not fail.
#[track_caller]
pub fn selector<'a, C: ?Sized + 'a>(
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C> {
    Node::composite(Kind::Selector, children, boxed::selector)
}

/// A [`sequence`] whose tick begins at the running child.
#[track_caller]
pub fn memory_sequence<'a, C: ?Sized + 'a>(
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C> {
    Node::composite(Kind::MemorySequence, children, boxed::memory_sequence)
}

/// A [`selector`] whose tick begins at the running child.
#[track_caller]
pub fn memory_selector<'a, C: ?Sized + 'a>(
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C> {
    Node::composite(Kind::MemorySelector, children, boxed::memory_selector)
}

/// Ticks its unfinished children until all have succeeded or one has failed.
#[track_caller]
pub fn parallel<'a, C: ?Sized + 'a>(
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C> {
    Node::composite(Kind::Parallel, children, |all| boxed::parallel(None, all))
}

/// Ticks its unfinished children until `k` have succeeded or that is out of reach.
#[track_caller]
pub fn parallel_at_least<'a, C: ?Sized + 'a>(
    k: usize,
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C> {
    let node = Node::checked(Kind::Parallel, children, |all| {
        if (1..=all.len()).contains(&k) {
            Ok(boxed::parallel(Some(k), all))
        } else {
            Err(BuildErrorKind::ThresholdOutOfRange)
        }
    });
    node.with_parameter(k.to_string())
}

/// Ticks its children until one finishes, and gives that result.
#[track_caller]
pub fn race<'a, C: ?Sized + 'a>(children: impl IntoIterator<Item = Node<'a, C>>) -> Node<'a, C> {
    Node::composite(Kind::Race, children, boxed::race)
}

/// Lets a [`Control`] decide. `make` gives it at the first tick, and again after a reset.
#[track_caller]
pub fn custom<'a, C: ?Sized + 'a, T>(
    make: impl FnMut() -> T + Send + Sync + 'a,
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C>
where
    T: Control<C> + Send + Sync + 'a,
{
    Node::composite(Kind::Custom, children, |all| boxed::custom(make, all)).named(short_name::<T>())
}

/// Asks `condition`, which must be a [`cond`](super::cond), at each tick. Halts the other branch
/// if it is running, and ticks `then` or `otherwise`.
#[track_caller]
pub fn if_else<'a, C: ?Sized + 'a>(
    condition: Node<'a, C>,
    then: Node<'a, C>,
    otherwise: Node<'a, C>,
) -> Node<'a, C> {
    let is_cond = condition.is(Kind::Cond);
    Node::checked(Kind::IfElse, [condition, then, otherwise], |all| {
        if is_cond {
            Ok(boxed::if_else(all))
        } else {
            Err(BuildErrorKind::NotACondition)
        }
    })
}

/// Ticks the case whose index `pick` gives at each tick, after halting any other that is running.
/// An index past the end fails.
#[track_caller]
pub fn switch<'a, C: ?Sized + 'a, F>(
    pick: F,
    cases: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C>
where
    F: FnMut(&C) -> usize + Send + Sync + 'a,
{
    let numbered = cases.into_iter().enumerate();
    let cases = numbered.map(|(index, case)| case.with_default_arm(index.to_string()));
    Node::composite(Kind::Switch, cases, |all| boxed::switch(pick, all))
        .with_parameter(reader_text(function_name::<F>()))
}

/// Ticks the child with the highest [`score`] at each tick, after halting any other that is
/// running. A tie goes to the running child, else to the leftmost. If all are NaN it fails.
#[track_caller]
pub fn utility<'a, C: ?Sized + 'a>(arms: impl IntoIterator<Item = Arm<'a, C, f32>>) -> Node<'a, C> {
    with_arms(Kind::Utility, arms, boxed::score, boxed::utility)
}

/// Draws a child by [`weight`] when it starts, and stays with it. If all are 0 it fails.
#[track_caller]
pub fn random<'a, C: Random + ?Sized + 'a>(
    arms: impl IntoIterator<Item = Arm<'a, C, u16>>,
) -> Node<'a, C> {
    with_arms(Kind::Random, arms, boxed::weight, boxed::random)
}

/// A child with its [`score`] or [`weight`].
#[must_use = "an arm does nothing until it is in a `utility` or a `random`"]
pub struct Arm<'a, C: ?Sized, V> {
    value: Value<'a, C, V>,
    child: Node<'a, C>,
}

impl<C: ?Sized, V: fmt::Debug> fmt::Debug for Arm<'_, C, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Arm")
            .field(&self.value)
            .field(&self.child)
            .finish()
    }
}

/// A child of [`utility`].
pub fn score<'a, C: ?Sized>(
    score: impl Into<Value<'a, C, f32>>,
    child: Node<'a, C>,
) -> Arm<'a, C, f32> {
    Arm {
        value: score.into(),
        child,
    }
}

/// A child of [`random`].
pub fn weight<'a, C: ?Sized>(
    weight: impl Into<Value<'a, C, u16>>,
    child: Node<'a, C>,
) -> Arm<'a, C, u16> {
    Arm {
        value: weight.into(),
        child,
    }
}

#[track_caller]
fn with_arms<'a, C: ?Sized, V: fmt::Debug>(
    kind: Kind,
    arms: impl IntoIterator<Item = Arm<'a, C, V>>,
    make_arm: impl Fn(boxed::Value<'a, C, V>, Branch<'a, C>) -> boxed::Arm<'a, C, V>,
    make: impl FnOnce(Vec<boxed::Arm<'a, C, V>>) -> Branch<'a, C>,
) -> Node<'a, C> {
    // That many are already too many, and an endless iterator must end.
    let arms = arms.into_iter().take(MAX_NODES);
    let (children, values): (Vec<_>, Vec<_>) = arms
        .map(|Arm { value, child }| (child.with_default_arm(value.text()), value))
        .unzip();
    Node::composite(kind, children, |all| {
        let arms = values.into_iter().zip(all);
        make(
            arms.map(|(value, child)| make_arm(value.source, child))
                .collect(),
        )
    })
}
