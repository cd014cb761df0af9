//! The builders of nodes without children.

use super::boxed;
use super::outline::{function_name, short_name};
use super::supplier::Supplier;
use super::{Arguments, Node, SharedArguments, TaskArguments, TimerDuration};
use crate::inspect::Kind;
use crate::{Clock, Outcome, Task};

/// Succeeds if `holds` gives true, and fails otherwise.
#[track_caller]
pub fn cond<'a, C: ?Sized, F>(mut holds: F) -> Node<'a, C>
where
    F: FnMut(&C) -> bool + Send + Sync + 'a,
{
    Node::leaf(Kind::Cond, function_name::<F>(), boxed::cond(move |ctx, _| holds(ctx)))
}

/// A [`cond`] whose function takes [arguments](Arguments).
#[track_caller]
pub fn cond_with<'a, C: ?Sized, A, F>(mut holds: F, args: A) -> Node<'a, C>
where
    A: SharedArguments<'a, C>,
    F: FnMut(&C, A::Passed<'_>) -> bool + Send + Sync + 'a,
{
    let (mut args, operands) = args.__prepare();
    let branch = boxed::cond(move |ctx, variables| args.call(ctx, variables, &mut holds));
    Node::leaf(Kind::Cond, function_name::<F>(), branch).with_operands(operands)
}

/// Calls `step` at each tick, and answers with its [`Outcome`].
///
/// It has no hooks, and what it displaces is halted only after it has answered. So command an
/// output that some `halt` writes from a [`task`].
#[track_caller]
pub fn act<'a, C: ?Sized, R: Outcome, F>(mut step: F) -> Node<'a, C>
where
    F: FnMut(&mut C) -> R + Send + Sync + 'a,
{
    Node::leaf(Kind::Act, function_name::<F>(), boxed::act(move |ctx, _| step(ctx).into_status()))
}

/// An [`act`] whose function takes [arguments](Arguments).
#[track_caller]
pub fn act_with<'a, C: ?Sized, R: Outcome, A, F>(mut step: F, args: A) -> Node<'a, C>
where
    A: Arguments<'a, C>,
    F: FnMut(&mut C, A::Passed<'_>) -> R + Send + Sync + 'a,
{
    let (mut args, operands) = args.__prepare();
    let branch =
        boxed::act(move |ctx, variables| args.call(ctx, variables, &mut step).into_status());
    Node::leaf(Kind::Act, function_name::<F>(), branch).with_operands(operands)
}

/// Runs a [`Task`], which `make` gives each time that the node starts.
#[track_caller]
pub fn task<'a, C: ?Sized, T>(mut make: impl FnMut(&C) -> T + Send + Sync + 'a) -> Node<'a, C>
where
    T: Task<C> + Send + Sync + 'a,
{
    Node::leaf(Kind::Task, short_name::<T>(), boxed::task(move |ctx, _| make(ctx)))
}

/// A [`task`] that is made from [arguments](Arguments). Only `make` gets them.
#[track_caller]
pub fn task_from<'a, C: ?Sized, T, A: Arguments<'a, C>>(
    mut make: impl FnMut(&C, A::Passed<'_>) -> T + Send + Sync + 'a,
    args: A,
) -> Node<'a, C>
where
    T: Task<C> + Send + Sync + 'a,
{
    let (mut args, operands) = args.__prepare();
    let branch = boxed::task(move |ctx, variables| args.call(ctx, variables, &mut make));
    Node::leaf(Kind::Task, short_name::<T>(), branch).with_operands(operands)
}

/// Runs a [`TaskWith`](crate::TaskWith), which `make` gives each time that the node starts. The task gets the
/// [arguments](Arguments) at every call.
#[track_caller]
pub fn task_with<'a, C: ?Sized, T: Send + Sync + 'a, A: TaskArguments<'a, C, T>>(
    mut make: impl FnMut() -> T + Send + Sync + 'a,
    args: A,
) -> Node<'a, C> {
    let (mut args, operands) = args.__prepare();
    let branch = boxed::task_leaf(
        move |_, _| make(),
        move |task, ctx, call| A::__call_task(&mut args, task, ctx, call),
    );
    Node::leaf(Kind::Task, short_name::<T>(), branch).with_operands(operands)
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
pub fn wait<'a, C: Clock + ?Sized + 'a>(duration: impl TimerDuration<'a, C>) -> Node<'a, C> {
    let (duration, operands) = duration.__prepare();
    Node::leaf(Kind::Wait, "", boxed::wait(duration)).with_operands(operands)
}
