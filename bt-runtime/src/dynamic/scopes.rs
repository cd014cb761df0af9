//! The builders of nodes that declare a variable.

use alloc::{format, vec};

use super::boxed::{self, Branch, Variables};
use super::mentions::{Access, Mention};
use super::outline::Text;
use super::supplier::Supplier;
use super::{Node, SharedArguments, Value, Variable};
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
    let Value { mut source, operands } = value.into();
    let is_fixed = matches!(source, boxed::Value::Fixed(_));
    let read = move |ctx: &C, variables: &Variables<'_>| source.get(ctx, variables);
    declare_with(variable, read, is_fixed, child).mentioning(operands.mentions)
}

/// A [`with`] whose variable begins as `T::default()`.
#[track_caller]
pub fn with_default<'a, C: ?Sized + 'a, T: Default + Send + Sync + 'static>(
    variable: &Variable<T>,
    child: Node<'a, C>,
) -> Node<'a, C> {
    declare_with(variable, |_, _| T::default(), true, child)
}

/// `is_fixed` says that `read` gives the same value each time.
#[track_caller]
fn declare_with<'a, C: ?Sized + 'a, T: Send + Sync + 'static>(
    variable: &Variable<T>,
    read: impl FnMut(&C, &Variables<'_>) -> T + Send + Sync + 'a,
    is_fixed: bool,
    child: Node<'a, C>,
) -> Node<'a, C> {
    let is_constant =
        is_fixed && matches!(&*child.0, Ok(valid) if !valid.outline.writes_to(&variable.name));
    declare(Kind::With, variable, child, |name, child| {
        boxed::constant(boxed::with(name, read, variable.show, child), is_constant)
    })
}

/// A [`with`] whose value `read` gives, and which fails if that is `None`. `args` may be `()`.
#[track_caller]
pub fn with_some<'a, C: ?Sized + 'a, T: Send + Sync + 'static, A: SharedArguments<'a, C>>(
    variable: &Variable<T>,
    mut read: impl FnMut(&C, A::Passed<'_>) -> Option<T> + Send + Sync + 'a,
    args: A,
    child: Node<'a, C>,
) -> Node<'a, C> {
    let (mut args, operands) = args.__prepare();
    let node = declare(Kind::WithSome, variable, child, |name, child| {
        boxed::with_some(
            name,
            move |ctx, variables| args.call(ctx, variables, &mut read),
            variable.show,
            child,
        )
    });
    node.mentioning(operands.mentions)
}

/// Runs the child, one round a tick at most, with each item that `item` gives for the indices
/// from 0. It succeeds at the first `None`, and fails if the child does. `args` may be `()`.
#[track_caller]
pub fn for_each<'a, C: ?Sized + 'a, T: Send + Sync + 'static, A: SharedArguments<'a, C>>(
    variable: &Variable<T>,
    mut item: impl FnMut(&C, usize, A::Passed<'_>) -> Option<T> + Send + Sync + 'a,
    args: A,
    child: Node<'a, C>,
) -> Node<'a, C> {
    let (mut args, operands) = args.__prepare();
    let node = declare(Kind::ForEach, variable, child, |name, child| {
        boxed::for_each(
            name,
            move |ctx, index, variables| {
                args.call(ctx, variables, |ctx, args| item(ctx, index, args))
            },
            variable.show,
            child,
        )
    });
    node.mentioning(operands.mentions)
}

#[track_caller]
fn declare<'a, C: ?Sized, T: 'static>(
    kind: Kind,
    variable: &Variable<T>,
    child: Node<'a, C>,
    make: impl FnOnce(Text, Branch<'a, C>) -> Branch<'a, C>,
) -> Node<'a, C> {
    Node::decorator(kind, child, |child| make(variable.name.clone(), child))
        .with_parameter(format!("{variable:?}"))
        .mentioning(vec![Mention::new(variable, Access::Declare)])
}
