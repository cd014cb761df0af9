//! The builders of nodes with one child.

use super::duration::timer;
use super::names::function_name;
use super::parts::on_request;
use super::supplier::CloneSupplier;
use super::value::Source;
use super::{BuildErrorKind, CleanUpArguments, Node, TimerDuration, Value};
use crate::Clock;
use crate::engine::held;
use crate::inspect::Kind;

/// Swaps the child's Success and Failure.
#[track_caller]
pub fn invert<'a, C: ?Sized + 'a>(child: Node<'a, C>) -> Node<'a, C> {
    Node::parent(Kind::Invert, [child])
}

/// Succeeds however the child finishes.
#[track_caller]
pub fn force_success<'a, C: ?Sized + 'a>(child: Node<'a, C>) -> Node<'a, C> {
    Node::parent(Kind::ForceSuccess, [child])
}

/// Fails however the child finishes.
#[track_caller]
pub fn force_failure<'a, C: ?Sized + 'a>(child: Node<'a, C>) -> Node<'a, C> {
    Node::parent(Kind::ForceFailure, [child])
}

/// Runs the child, one round a tick at most, until it has succeeded `count` times or fails.
#[track_caller]
pub fn repeat<'a, C: ?Sized + 'a>(
    count: impl Into<Value<'a, C, u32>>,
    child: Node<'a, C>,
) -> Node<'a, C> {
    with_count(Kind::Repeat, count.into(), child)
}

/// A [`repeat`] that remembers its rounds through a halt or a Failure.
#[track_caller]
pub fn resume_repeat<'a, C: ?Sized + 'a>(
    count: impl Into<Value<'a, C, u32>>,
    child: Node<'a, C>,
) -> Node<'a, C> {
    with_count(Kind::ResumeRepeat, count.into(), child)
}

/// Runs the child, one round a tick at most, until it fails.
#[track_caller]
pub fn repeat_forever<'a, C: ?Sized + 'a>(child: Node<'a, C>) -> Node<'a, C> {
    Node::parent(Kind::Repeat, [child])
}

/// Runs the child, one attempt a tick at most, until it succeeds or has failed `count` times.
#[track_caller]
pub fn retry<'a, C: ?Sized + 'a>(
    count: impl Into<Value<'a, C, u32>>,
    child: Node<'a, C>,
) -> Node<'a, C> {
    with_count(Kind::Retry, count.into(), child)
}

/// Runs the child, one attempt a tick at most, until it succeeds.
#[track_caller]
pub fn retry_forever<'a, C: ?Sized + 'a>(child: Node<'a, C>) -> Node<'a, C> {
    Node::parent(Kind::Retry, [child])
}

/// Keeps the child's first result until the tree is reset.
#[track_caller]
pub fn once<'a, C: ?Sized + 'a>(child: Node<'a, C>) -> Node<'a, C> {
    Node::parent(Kind::Once, [child])
}

/// Fails without ticking the child once that has finished `count` times, until the tree is reset.
#[track_caller]
pub fn limit<'a, C: ?Sized + 'a>(
    count: impl Into<Value<'a, C, u32>>,
    child: Node<'a, C>,
) -> Node<'a, C> {
    with_count(Kind::Limit, count.into(), child)
}

/// Resets the child whenever it finishes or is halted.
#[track_caller]
pub fn fresh<'a, C: ?Sized + 'a>(child: Node<'a, C>) -> Node<'a, C> {
    Node::parent(Kind::Fresh, [child])
}

/// While the child runs, the nodes above ask no guard, choice or timeout. A `parallel`, `race` or
/// `custom` above can still halt it.
///
/// The child's result comes at once. If it took more than one tick, a sequence or selector above
/// waits a tick before its next child, so that the guards are asked first. Nor does the child
/// start in a tick in which those guards were skipped for another lane.
#[track_caller]
pub fn uninterruptible<'a, C: ?Sized + 'a>(child: Node<'a, C>) -> Node<'a, C> {
    Node::parent(Kind::Uninterruptible, [child])
}

/// Keeps an [`uninterruptible`] inside it from holding the nodes above it.
#[track_caller]
pub fn interruptible<'a, C: ?Sized + 'a>(child: Node<'a, C>) -> Node<'a, C> {
    Node::parent(Kind::Interruptible, [child])
}

/// Calls `clean_up` exactly once for each run, after the child has finished or has been halted.
///
/// When it starts it displaces the running branch, as a task does, and clones the variables in
/// `args`, which may be `()`. The child must not pass those as mutable.
#[track_caller]
pub fn finally<'a, C: ?Sized + 'a, A, F>(
    child: Node<'a, C>,
    mut clean_up: F,
    args: A,
) -> Node<'a, C>
where
    A: CleanUpArguments<'a, C>,
    F: FnMut(&mut C, A::Passed<'_>) + Send + Sync + 'a,
{
    let ((args, written), mut clones) = (args.__prepare(), None);
    let part = on_request(move |request, variables, ctx| {
        let clone = || Some(args.clone_values(&variables));
        let call = |clones: &_| clean_up(ctx, A::Supplier::pass_clones(clones));
        held::clean_up(&mut clones, request, clone, call)
    });
    Node::parent(Kind::Finally, [child]).holding(part, written).named(function_name::<F>())
}

/// Halts the child and fails once `duration` has elapsed since its first tick.
#[track_caller]
pub fn timeout<'a, C: Clock + ?Sized + 'a>(
    duration: impl TimerDuration<'a, C>,
    child: Node<'a, C>,
) -> Node<'a, C> {
    timer(Node::parent(Kind::Timeout, [child]), duration)
}

/// After the child succeeds, fails without ticking it until `duration` has elapsed.
#[track_caller]
pub fn cooldown<'a, C: Clock + ?Sized + 'a>(
    duration: impl TimerDuration<'a, C>,
    child: Node<'a, C>,
) -> Node<'a, C> {
    timer(Node::parent(Kind::Cooldown, [child]), duration)
}

#[track_caller]
fn with_count<'a, C: ?Sized + 'a>(
    kind: Kind,
    count: Value<'a, C, u32>,
    child: Node<'a, C>,
) -> Node<'a, C> {
    if matches!(count.source, Source::Fixed(0)) {
        return Node::invalid(BuildErrorKind::ZeroCount, kind);
    }
    Node::parent(kind, [child]).with_operand(count.into_operand())
}
