//! The builders of nodes that declare a variable.

use alloc::boxed::Box;
use alloc::format;
use core::fmt::Debug;

use super::node::Declaration;
use super::parts::{Mentioned, Part, Slot, value_in};
use super::supplier::Supplier;
use super::value::Source;
use super::variable::Show;
use super::variables::{Access, Mention};
use super::written::Written;
use super::{Node, SharedArguments, Value, Variable};
use crate::Status;
use crate::engine::{Request, held};
use crate::inspect::Kind;

/// Reads `value` into `variable` when it starts, and runs the child. The variable is dropped when
/// the node finishes or is halted, after the child.
///
/// For a type that is not `Clone`, use [`with_default`] or [`with_some`].
///
/// ```
/// use bt_runtime::dynamic::{DynTree, Variable, act_with, sequence, with};
/// use bt_runtime::prelude::*;
///
/// let stride = Variable::<i32>::new("stride");
/// let steps = sequence([
///     act_with(|_, stride| *stride *= 2, stride.mutable()),
///     act_with(|position: &mut i32, stride| *position += stride, &stride),
/// ]);
/// let mut tree = DynTree::new(with(&stride, 3, steps))?;
/// let mut position = 0;
/// tree.tick(&mut position);
/// assert_eq!(position, 6);
/// # Ok::<(), bt_runtime::dynamic::BuildError>(())
/// ```
#[track_caller]
pub fn with<'a, C: ?Sized + 'a, T: Clone + Send + Sync + 'static>(
    variable: &Variable<T>,
    value: impl Into<Value<'a, C, T>>,
    child: Node<'a, C>,
) -> Node<'a, C> {
    let Value { mut source, written } = value.into();
    let is_fixed = matches!(source, Source::Fixed(_));
    declare(
        Node::parent(Kind::With, [child]),
        variable,
        written,
        is_fixed,
        move |variables, ctx, _| Some(source.get(variables, ctx)),
    )
}

/// A [`with`] whose variable begins as `T::default()`.
#[track_caller]
pub fn with_default<'a, C: ?Sized + 'a, T: Default + Send + Sync + 'static>(
    variable: &Variable<T>,
    child: Node<'a, C>,
) -> Node<'a, C> {
    let node = Node::parent(Kind::With, [child]);
    declare(node, variable, Written::default(), true, |_, _, _| Some(T::default()))
}

/// A [`with`] whose value `read` gives, and which fails if that is `None`. `args` may be `()`.
#[track_caller]
pub fn with_some<'a, C: ?Sized + 'a, T: Send + Sync + 'static, A: SharedArguments<'a, C>>(
    variable: &Variable<T>,
    mut read: impl FnMut(&C, A::Passed<'_>) -> Option<T> + Send + Sync + 'a,
    args: A,
    child: Node<'a, C>,
) -> Node<'a, C> {
    let ((mut args, written), node) = (args.__prepare(), Node::parent(Kind::WithSome, [child]));
    declare(node, variable, written, false, move |variables, ctx, _| {
        args.call(ctx, variables, &mut read)
    })
}

/// A [`with_some`] that reads at each tick. A value that differs halts the child, which then starts
/// afresh with that. The variable cannot be passed as mutable.
#[track_caller]
pub fn with_latest<'a, C: ?Sized + 'a, T, A: SharedArguments<'a, C>>(
    variable: &Variable<T>,
    mut read: impl FnMut(&C, A::Passed<'_>) -> Option<T> + Send + Sync + 'a,
    args: A,
    child: Node<'a, C>,
) -> Node<'a, C>
where
    T: PartialEq + Send + Sync + 'static,
{
    let ((mut args, written), node) = (args.__prepare(), Node::parent(Kind::WithLatest, [child]));
    let read = move |variables: Mentioned<'_>, ctx: &C| args.call(ctx, variables, &mut read);
    declare_with(node, variable, written, false, Latest { read, next: None, show: variable.show })
}

/// Runs the child, one round a tick at most, with each item that `item` gives for the indices
/// from 0. It succeeds at the first `None`, and fails if the child does. `args` may be `()`.
#[track_caller]
pub fn for_each<'a, C: ?Sized + 'a, T: Send + Sync + 'static, A: SharedArguments<'a, C>>(
    variable: &Variable<T>,
    item: impl FnMut(&C, usize, A::Passed<'_>) -> Option<T> + Send + Sync + 'a,
    args: A,
    child: Node<'a, C>,
) -> Node<'a, C> {
    with_items::<C, T, A>(Kind::ForEach, variable, item, args, child)
}

/// A [`for_each`] that remembers its index through a halt or a Failure.
#[track_caller]
pub fn resume_for_each<'a, C: ?Sized + 'a, T: Send + Sync + 'static, A: SharedArguments<'a, C>>(
    variable: &Variable<T>,
    item: impl FnMut(&C, usize, A::Passed<'_>) -> Option<T> + Send + Sync + 'a,
    args: A,
    child: Node<'a, C>,
) -> Node<'a, C> {
    with_items::<C, T, A>(Kind::ResumeForEach, variable, item, args, child)
}

#[track_caller]
fn with_items<'a, C: ?Sized + 'a, T: Send + Sync + 'static, A: SharedArguments<'a, C>>(
    kind: Kind,
    variable: &Variable<T>,
    mut item: impl FnMut(&C, usize, A::Passed<'_>) -> Option<T> + Send + Sync + 'a,
    args: A,
    child: Node<'a, C>,
) -> Node<'a, C> {
    let ((mut args, written), node) = (args.__prepare(), Node::parent(kind, [child]));
    declare(node, variable, written, kind == Kind::ResumeForEach, move |variables, ctx, index| {
        args.call(ctx, variables, |ctx, args| item(ctx, index, args))
    })
}

/// Makes `node` declare `variable`. `read` gives its value, and gets the index of a `for_each`.
/// `is_fixed` says that the value is the same in every run.
fn declare<'a, C: ?Sized, T: Send + Sync + 'static>(
    node: Node<'a, C>,
    variable: &Variable<T>,
    arguments: Written,
    is_fixed: bool,
    read: impl FnMut(Mentioned<'_>, &C, usize) -> Option<T> + Send + Sync + 'a,
) -> Node<'a, C> {
    declare_with(node, variable, arguments, is_fixed, Fills { read, show: variable.show })
}

fn declare_with<'a, C: ?Sized, T: Send + Sync + 'static>(
    node: Node<'a, C>,
    variable: &Variable<T>,
    arguments: Written,
    is_fixed: bool,
    part: impl Part<C> + 'a,
) -> Node<'a, C> {
    let (mention, slot) = (Mention::new(variable, Access::Read), Box::new(None::<T>));
    node.holding(Box::new(part), arguments)
        .with_parameter(format!("{variable:?}"))
        .edit(|draft| draft.declaration = Some(Declaration { variable: mention, slot, is_fixed }))
}

struct Fills<F, T> {
    read: F,
    show: Show<T>,
}

impl<C: ?Sized, F, T: 'static> Part<C> for Fills<F, T>
where
    F: FnMut(Mentioned<'_>, &C, usize) -> Option<T> + Send + Sync,
{
    fn request(
        &mut self,
        request: Request<'_>,
        mut variables: Mentioned<'_>,
        ctx: &mut C,
    ) -> Status {
        let mut value = None;
        let read = |index| (self.read)(variables.skip(0), ctx, index);
        let status = held::variable(&mut value, request, read);
        *variables.own() = value;
        status
    }

    fn shown<'s>(&self, slot: &'s Slot) -> Option<&'s dyn Debug> {
        (self.show)(value_in(slot)?)
    }
}

struct Latest<F, T> {
    read: F,
    next: Option<T>,
    show: Show<T>,
}

impl<C: ?Sized, F, T: PartialEq + Send + Sync + 'static> Part<C> for Latest<F, T>
where
    F: FnMut(Mentioned<'_>, &C) -> Option<T> + Send + Sync,
{
    fn request(
        &mut self,
        request: Request<'_>,
        mut variables: Mentioned<'_>,
        ctx: &mut C,
    ) -> Status {
        let read = matches!(request, Request::Compare).then(|| (self.read)(variables.skip(0), ctx));
        held::latest([variables.own(), &mut self.next], request, read.flatten(), T::eq)
    }

    fn shown<'s>(&self, slot: &'s Slot) -> Option<&'s dyn Debug> {
        (self.show)(value_in(slot)?)
    }
}
