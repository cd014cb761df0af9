//! The builders of nodes that tick several children in turn.

use alloc::boxed::Box;

use super::names::short_name;
use super::parts::{Mentioned, Part};
use super::written::Written;
use super::{BuildErrorKind, Node, Value};
use crate::engine::{Lanes, Request, held};
use crate::inspect::Kind;
use crate::{Control, Status};

/// Ticks its children from the first, at every tick, until one does not succeed.
#[track_caller]
pub fn sequence<'a, C: ?Sized + 'a>(
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C> {
    Node::parent(Kind::Sequence, children)
}

/// Ticks its children from the first, at every tick, until one does not fail.
#[track_caller]
pub fn selector<'a, C: ?Sized + 'a>(
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C> {
    Node::parent(Kind::Selector, children)
}

/// A [`sequence`] whose tick begins at the running child.
#[track_caller]
pub fn memory_sequence<'a, C: ?Sized + 'a>(
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C> {
    Node::parent(Kind::MemorySequence, children)
}

/// A [`selector`] whose tick begins at the running child.
#[track_caller]
pub fn memory_selector<'a, C: ?Sized + 'a>(
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C> {
    Node::parent(Kind::MemorySelector, children)
}

/// A [`memory_sequence`] that keeps its position through a halt or a Failure, and next begins with
/// that child. Success forgets the position, and so does the end of a variable around it, unless
/// that has a fixed or default value and nothing passes it as mutable.
#[track_caller]
pub fn resume_sequence<'a, C: ?Sized + 'a>(
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C> {
    Node::parent(Kind::ResumeSequence, children)
}

/// Ticks its unfinished children until all have succeeded or one has failed.
#[track_caller]
pub fn parallel<'a, C: ?Sized + 'a>(
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C> {
    Node::parent(Kind::Parallel, children)
}

/// Ticks its unfinished children until `k` have succeeded or that is out of reach.
#[track_caller]
pub fn parallel_at_least<'a, C: ?Sized + 'a>(
    k: usize,
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C> {
    Node::parent(Kind::Parallel, children)
        .require(|all| (1..=all.len()).contains(&k), BuildErrorKind::ThresholdOutOfRange)
        .with_operand(Value::from(k).into_operand())
}

/// Ticks its children until one finishes, and gives that result.
#[track_caller]
pub fn race<'a, C: ?Sized + 'a>(children: impl IntoIterator<Item = Node<'a, C>>) -> Node<'a, C> {
    Node::parent(Kind::Race, children)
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
    make: impl FnMut(&C) -> T + Send + Sync + 'a,
    children: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C>
where
    T: Control<C> + Send + Sync + 'a,
{
    let part = Box::new(Custom { make, control: None });
    Node::parent(Kind::Custom, children).holding(part, Written::default()).named(short_name::<T>())
}

struct Custom<F, T> {
    make: F,
    control: Option<T>,
}

impl<C: ?Sized, F, T: Control<C> + Send + Sync> Part<C> for Custom<F, T>
where
    F: FnMut(&C) -> T + Send + Sync,
{
    fn request(&mut self, request: Request<'_>, _: Mentioned<'_>, ctx: &mut C) -> Status {
        held::control(&mut self.control, request, ctx, |ctx| Some((self.make)(ctx)))
    }

    fn tick_inside(
        &mut self,
        mut lanes: Lanes<'_, '_, C>,
        _: Mentioned<'_>,
        ctx: &mut C,
    ) -> Status {
        self.control.as_mut().map_or(Status::Failure, |control| control.tick(&mut lanes, ctx))
    }
}
