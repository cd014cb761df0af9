//! The builders of nodes that choose among their children.

use alloc::string::ToString;

use bt_kinds::limits::MAX_ORDERED_CHILDREN;

use super::arm::{Arm, with_arms};
use super::names::function_name;
use super::node::{Operand, Unresolved};
use super::parts::on_read;
use super::supplier::Supplier;
use super::{BuildErrorKind, Node, SharedArguments};
use crate::Random;
use crate::inspect::Kind;

/// Asks `condition`, which must be a [`cond`](super::cond), at each tick. Halts the other branch
/// if it is running, and ticks `then` or `otherwise`.
#[track_caller]
pub fn if_else<'a, C: ?Sized + 'a>(
    condition: Node<'a, C>,
    then: Node<'a, C>,
    otherwise: Node<'a, C>,
) -> Node<'a, C> {
    with_condition(Kind::IfElse, [condition, then, otherwise])
}

/// An [`if_else`] that asks only when it starts.
#[track_caller]
pub fn memory_if_else<'a, C: ?Sized + 'a>(
    condition: Node<'a, C>,
    then: Node<'a, C>,
    otherwise: Node<'a, C>,
) -> Node<'a, C> {
    with_condition(Kind::MemoryIfElse, [condition, then, otherwise])
}

/// Ticks the case whose index `pick` gives at each tick, after halting any other that is running.
/// An index past the end fails.
#[track_caller]
pub fn switch<'a, C: ?Sized + 'a, F>(
    mut pick: F,
    cases: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C>
where
    F: FnMut(&C) -> usize + Send + Sync + 'a,
{
    with_cases::<C, _>(Kind::Switch, function_name::<F>(), move |ctx, ()| pick(ctx), (), cases)
}

/// A [`switch`] whose function takes [arguments](super::Arguments).
#[track_caller]
pub fn switch_with<'a, C: ?Sized + 'a, A, F>(
    pick: F,
    args: A,
    cases: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C>
where
    A: SharedArguments<'a, C>,
    F: FnMut(&C, A::Passed<'_>) -> usize + Send + Sync + 'a,
{
    with_cases::<C, _>(Kind::Switch, function_name::<F>(), pick, args, cases)
}

/// A [`switch`] that picks only when it starts.
#[track_caller]
pub fn memory_switch<'a, C: ?Sized + 'a, F>(
    mut pick: F,
    cases: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C>
where
    F: FnMut(&C) -> usize + Send + Sync + 'a,
{
    with_cases::<C, _>(
        Kind::MemorySwitch,
        function_name::<F>(),
        move |ctx, ()| pick(ctx),
        (),
        cases,
    )
}

/// A [`memory_switch`] whose function takes [arguments](super::Arguments).
#[track_caller]
pub fn memory_switch_with<'a, C: ?Sized + 'a, A, F>(
    pick: F,
    args: A,
    cases: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C>
where
    A: SharedArguments<'a, C>,
    F: FnMut(&C, A::Passed<'_>) -> usize + Send + Sync + 'a,
{
    with_cases::<C, _>(Kind::MemorySwitch, function_name::<F>(), pick, args, cases)
}

/// Ticks the child with the highest [`score`](super::score) at each tick, after halting any other
/// that is running. A tie goes to the running child, else to the leftmost. If all are NaN it fails.
#[track_caller]
pub fn utility<'a, C: ?Sized + 'a>(arms: impl IntoIterator<Item = Arm<'a, C, f32>>) -> Node<'a, C> {
    with_arms(Kind::Utility, arms)
}

/// A [`utility`] that chooses only when it starts.
#[track_caller]
pub fn memory_utility<'a, C: ?Sized + 'a>(
    arms: impl IntoIterator<Item = Arm<'a, C, f32>>,
) -> Node<'a, C> {
    with_arms(Kind::MemoryUtility, arms)
}

/// A [`selector`](super::selector) that tries its children from the highest
/// [`score`](super::score) down. Ties go as in [`utility`], and a child that scores NaN is left out.
/// It takes up to 64.
#[track_caller]
pub fn utility_selector<'a, C: ?Sized + 'a>(
    arms: impl IntoIterator<Item = Arm<'a, C, f32>>,
) -> Node<'a, C> {
    with_arms(Kind::UtilitySelector, arms).in_an_order()
}

/// Draws a child by [`weight`](super::weight) when it starts, and stays with it. If all are 0 it
/// fails.
#[track_caller]
pub fn random<'a, C: Random + ?Sized + 'a>(
    arms: impl IntoIterator<Item = Arm<'a, C, u16>>,
) -> Node<'a, C> {
    with_arms(Kind::Random, arms).drawing()
}

/// A [`memory_selector`](super::memory_selector) that draws each next child by
/// [`weight`](super::weight), among those not yet tried. It takes up to 64, and skips a weight of 0.
#[track_caller]
pub fn random_selector<'a, C: Random + ?Sized + 'a>(
    arms: impl IntoIterator<Item = Arm<'a, C, u16>>,
) -> Node<'a, C> {
    with_arms(Kind::RandomSelector, arms).drawing().in_an_order()
}

/// A [`memory_sequence`](super::memory_sequence) that draws each next child by
/// [`weight`](super::weight), among those not yet tried. It takes up to 64, and skips a weight of 0.
#[track_caller]
pub fn random_sequence<'a, C: Random + ?Sized + 'a>(
    arms: impl IntoIterator<Item = Arm<'a, C, u16>>,
) -> Node<'a, C> {
    with_arms(Kind::RandomSequence, arms).drawing().in_an_order()
}

#[track_caller]
fn with_condition<C: ?Sized>(kind: Kind, children: [Node<'_, C>; 3]) -> Node<'_, C> {
    Node::parent(kind, children)
        .require(|all| all[0].shape.kind == Kind::Cond, BuildErrorKind::NotACondition)
}

#[track_caller]
fn with_cases<'a, C: ?Sized + 'a, A: SharedArguments<'a, C>>(
    kind: Kind,
    name: &str,
    mut pick: impl FnMut(&C, A::Passed<'_>) -> usize + Send + Sync + 'a,
    args: A,
    cases: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C> {
    let (mut args, written) = args.__prepare();
    let part = on_read(move |variables, ctx| args.call(ctx, variables, &mut pick).into());
    let (written, numbered) = (written.read_by(name), cases.into_iter().enumerate());
    let cases = numbered.map(|(index, case)| case.with_default_arm(index.to_string()));
    let read = Unresolved { part, mentions: written.mentions };
    Node::parent(kind, cases).with_operand(Operand { read, text: written.text, fixed: None })
}

impl<C: ?Sized> Node<'_, C> {
    fn in_an_order(self) -> Self {
        self.require(|all| all.len() <= MAX_ORDERED_CHILDREN, BuildErrorKind::TooManyRandomChildren)
    }
}

impl<C: Random + ?Sized> Node<'_, C> {
    fn drawing(self) -> Self {
        self.edit(|draft| draft.clock_and_random.draw = Some(C::next_u32))
    }
}
