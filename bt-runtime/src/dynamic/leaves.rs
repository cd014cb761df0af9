//! The builders of nodes without children.

use super::duration::timer;
use super::names::{function_name, short_name};
use super::parts::{on_poll, on_request};
use super::supplier::Supplier;
use super::{Arguments, Node, SharedArguments, TaskArguments, TimerDuration};
use crate::engine::held;
use crate::inspect::Kind;
use crate::status::sealed::IntoStatus;
use crate::{Clock, Outcome, Task};

/// Succeeds if `holds` gives true, and fails otherwise.
#[track_caller]
pub fn cond<'a, C: ?Sized, F>(mut holds: F) -> Node<'a, C>
where
    F: FnMut(&C) -> bool + Send + Sync + 'a,
{
    cond_with(move |ctx, ()| holds(ctx), ()).named(function_name::<F>())
}

/// A [`cond`] whose function takes [arguments](Arguments).
#[track_caller]
pub fn cond_with<'a, C: ?Sized, A, F>(mut holds: F, args: A) -> Node<'a, C>
where
    A: SharedArguments<'a, C>,
    F: FnMut(&C, A::Passed<'_>) -> bool + Send + Sync + 'a,
{
    let (mut args, written) = args.__prepare();
    let part = on_poll(move |variables, ctx| args.call(&*ctx, variables, &mut holds).into_status());
    Node::leaf(Kind::Cond).holding(part, written).named(function_name::<F>())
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
    act_with(move |ctx, ()| step(ctx), ()).named(function_name::<F>())
}

/// An [`act`] whose function takes [arguments](Arguments).
#[track_caller]
pub fn act_with<'a, C: ?Sized, R: Outcome, A, F>(mut step: F, args: A) -> Node<'a, C>
where
    A: Arguments<'a, C>,
    F: FnMut(&mut C, A::Passed<'_>) -> R + Send + Sync + 'a,
{
    let (mut args, written) = args.__prepare();
    let part = on_poll(move |variables, ctx| args.call(ctx, variables, &mut step).into_status());
    Node::leaf(Kind::Act).holding(part, written).named(function_name::<F>())
}

/// Runs a [`Task`], which `make` gives each time that the node starts.
#[track_caller]
pub fn task<'a, C: ?Sized, T>(mut make: impl FnMut(&C) -> T + Send + Sync + 'a) -> Node<'a, C>
where
    T: Task<C> + Send + Sync + 'a,
{
    task_from(move |ctx, ()| make(ctx), ())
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
    let ((mut args, written), mut task) = (args.__prepare(), None);
    let part = on_request(move |request, variables, ctx| {
        held::task(&mut task, request, ctx, |ctx| Some(args.call(ctx, variables, &mut make)))
    });
    Node::leaf(Kind::Task).holding(part, written).named(short_name::<T>())
}

/// Runs a [`TaskWith`](crate::TaskWith), which `make` gives each time that the node starts. The task gets the
/// [arguments](Arguments) at every call.
#[track_caller]
pub fn task_with<'a, C: ?Sized, T: Send + Sync + 'a, A: TaskArguments<'a, C, T>>(
    mut make: impl FnMut() -> T + Send + Sync + 'a,
    args: A,
) -> Node<'a, C> {
    let ((mut args, written), mut task) = (args.__prepare(), None);
    let part = on_request(move |request, variables, ctx| {
        let call =
            |task: &mut T, ctx: &mut C| A::__call_task(&mut args, task, ctx, request, variables);
        held::any_task(&mut task, request, ctx, |_| Some(make()), call)
    });
    Node::leaf(Kind::Task).holding(part, written).named(short_name::<T>())
}

/// Always succeeds.
#[track_caller]
pub fn success<'a, C: ?Sized>() -> Node<'a, C> {
    Node::leaf(Kind::Success)
}

/// Always fails.
#[track_caller]
pub fn failure<'a, C: ?Sized>() -> Node<'a, C> {
    Node::leaf(Kind::Failure)
}

/// Never finishes.
#[track_caller]
pub fn running<'a, C: ?Sized>() -> Node<'a, C> {
    Node::leaf(Kind::Running)
}

/// Runs until `duration` has elapsed since its first tick, and then succeeds.
#[track_caller]
pub fn wait<'a, C: Clock + ?Sized + 'a>(duration: impl TimerDuration<'a, C>) -> Node<'a, C> {
    timer(Node::leaf(Kind::Wait), duration)
}
