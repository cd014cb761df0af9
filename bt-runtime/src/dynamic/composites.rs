//! The builders of nodes that tick several children in turn.

use alloc::string::ToString;

use super::boxed;
use super::outline::short_name;
use super::{BuildErrorKind, Node};
use crate::Control;
use crate::inspect::Kind;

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

/// A [`memory_sequence`] that keeps its position through a halt or a Failure, and next begins with
/// that child. Success forgets the position, and so does the end of a variable around it, unless
/// that has a fixed or default value and nothing passes it as mutable.
#[track_caller]
pub fn resume_sequence<'a, C: ?Sized + 'a>(
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C> {
    Node::composite(Kind::ResumeSequence, children, boxed::resume_sequence)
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
    mut make: impl FnMut() -> T + Send + Sync + 'a,
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C>
where
    T: Control<C> + Send + Sync + 'a,
{
    custom_from(move |_| make(), children)
}

/// A [`custom`] whose value is made from the context.
#[track_caller]
pub fn custom_from<'a, C: ?Sized + 'a, T>(
    mut make: impl FnMut(&C) -> T + Send + Sync + 'a,
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C>
where
    T: Control<C> + Send + Sync + 'a,
{
    let make_branch = |all| boxed::custom(move |ctx, _| make(ctx), all);
    Node::composite(Kind::Custom, children, make_branch).named(short_name::<T>())
}
