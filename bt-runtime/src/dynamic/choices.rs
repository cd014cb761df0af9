//! The builders of nodes that choose among their children.

use alloc::string::ToString;
use alloc::vec::Vec;

use super::arm::{Arm, with_arms};
use super::boxed::{self, Branch, MAX_RANDOM_ORDER, Variables};
use super::outline::function_name;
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
    with_condition(Kind::IfElse, [condition, then, otherwise], boxed::if_else)
}

/// An [`if_else`] that asks only when it starts.
#[track_caller]
pub fn memory_if_else<'a, C: ?Sized + 'a>(
    condition: Node<'a, C>,
    then: Node<'a, C>,
    otherwise: Node<'a, C>,
) -> Node<'a, C> {
    with_condition(Kind::MemoryIfElse, [condition, then, otherwise], boxed::memory_if_else)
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
    with_cases::<C, _, EVERY_TICK>(function_name::<F>(), move |ctx, ()| pick(ctx), (), cases)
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
    with_cases::<C, _, EVERY_TICK>(function_name::<F>(), pick, args, cases)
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
    with_cases::<C, _, WHEN_IDLE>(function_name::<F>(), move |ctx, ()| pick(ctx), (), cases)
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
    with_cases::<C, _, WHEN_IDLE>(function_name::<F>(), pick, args, cases)
}

/// Ticks the child with the highest [`score`](super::score) at each tick, after halting any other
/// that is running. A tie goes to the running child, else to the leftmost. If all are NaN it fails.
#[track_caller]
pub fn utility<'a, C: ?Sized + 'a>(arms: impl IntoIterator<Item = Arm<'a, C, f32>>) -> Node<'a, C> {
    with_arms(Kind::Utility, arms, boxed::score, |all| Ok(boxed::utility(all)))
}

/// A [`utility`] that chooses only when it starts.
#[track_caller]
pub fn memory_utility<'a, C: ?Sized + 'a>(
    arms: impl IntoIterator<Item = Arm<'a, C, f32>>,
) -> Node<'a, C> {
    with_arms(Kind::MemoryUtility, arms, boxed::score, |all| Ok(boxed::memory_utility(all)))
}

/// Draws a child by [`weight`](super::weight) when it starts, and stays with it. If all are 0 it
/// fails.
#[track_caller]
pub fn random<'a, C: Random + ?Sized + 'a>(
    arms: impl IntoIterator<Item = Arm<'a, C, u16>>,
) -> Node<'a, C> {
    with_arms(Kind::Random, arms, boxed::weight, |all| Ok(boxed::random(all)))
}

/// A [`memory_selector`](super::memory_selector) that draws each next child by
/// [`weight`](super::weight), among those not yet tried. It takes up to 64, and skips a weight of 0.
#[track_caller]
pub fn random_selector<'a, C: Random + ?Sized + 'a>(
    arms: impl IntoIterator<Item = Arm<'a, C, u16>>,
) -> Node<'a, C> {
    in_random_order(Kind::RandomSelector, arms, boxed::random_selector)
}

/// A [`memory_sequence`](super::memory_sequence) that draws each next child by
/// [`weight`](super::weight), among those not yet tried. It takes up to 64, and skips a weight of 0.
#[track_caller]
pub fn random_sequence<'a, C: Random + ?Sized + 'a>(
    arms: impl IntoIterator<Item = Arm<'a, C, u16>>,
) -> Node<'a, C> {
    in_random_order(Kind::RandomSequence, arms, boxed::random_sequence)
}

#[track_caller]
fn with_condition<'a, C: ?Sized>(
    kind: Kind,
    children: [Node<'a, C>; 3],
    make: impl FnOnce(Vec<Branch<'a, C>>) -> Branch<'a, C>,
) -> Node<'a, C> {
    let is_cond = children[0].is(Kind::Cond);
    Node::checked(kind, children, |all| {
        is_cond.then(|| make(all)).ok_or(BuildErrorKind::NotACondition)
    })
}

// When a switch picks.
const EVERY_TICK: bool = false;
const WHEN_IDLE: bool = true;

#[track_caller]
fn with_cases<'a, C: ?Sized + 'a, A: SharedArguments<'a, C>, const PICKS: bool>(
    name: &str,
    mut pick: impl FnMut(&C, A::Passed<'_>) -> usize + Send + Sync + 'a,
    args: A,
    cases: impl IntoIterator<Item = Node<'a, C>>,
) -> Node<'a, C> {
    let (mut args, operands) = args.__prepare();
    let pick = move |ctx: &C, variables: &Variables<'_>| args.call(ctx, variables, &mut pick);
    let numbered = cases.into_iter().enumerate();
    let cases = numbered.map(|(index, case)| case.with_default_arm(index.to_string()));
    let node = if PICKS == WHEN_IDLE {
        Node::composite(Kind::MemorySwitch, cases, |all| boxed::memory_switch(pick, all))
    } else {
        Node::composite(Kind::Switch, cases, |all| boxed::switch(pick, all))
    };
    node.with_operands(operands.read_by(name))
}

#[track_caller]
fn in_random_order<'a, C: ?Sized>(
    kind: Kind,
    arms: impl IntoIterator<Item = Arm<'a, C, u16>>,
    make: impl FnOnce(Vec<boxed::Arm<'a, C, u16>>) -> Branch<'a, C>,
) -> Node<'a, C> {
    with_arms(kind, arms, boxed::weight, |all| {
        (all.len() <= MAX_RANDOM_ORDER)
            .then(|| make(all))
            .ok_or(BuildErrorKind::TooManyRandomChildren)
    })
}
