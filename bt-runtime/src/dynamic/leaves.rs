//! The builders of nodes without children.

use core::time::Duration;

use super::outline::{function_name, short_name};
use super::{BuildErrorKind, Node, Value, boxed};
use crate::inspect::Kind;
use crate::machine::storage::Generated;
use crate::{Clock, Outcome, Task};

/// Succeeds if `holds` gives true, and fails otherwise.
#[track_caller]
pub fn cond<'a, C: ?Sized, F>(holds: F) -> Node<'a, C>
where
    F: FnMut(&C) -> bool + Send + Sync + 'a,
{
    Node::leaf(Kind::Cond, function_name::<F>(), boxed::cond(holds))
}

/// Calls `step` at each tick, and answers with its [`Outcome`].
///
/// It has no hooks, and what it displaces is halted only after it has answered. So command an
/// output that some `halt` writes from a [`task`].
#[track_caller]
pub fn act<'a, C: ?Sized, R: Outcome, F>(step: F) -> Node<'a, C>
where
    F: FnMut(&mut C) -> R + Send + Sync + 'a,
{
    Node::leaf(Kind::Act, function_name::<F>(), boxed::act(step))
}

/// Runs a [`Task`], which `make` gives each time that the node starts.
#[track_caller]
pub fn task<'a, C: ?Sized, T>(make: impl FnMut(&C) -> T + Send + Sync + 'a) -> Node<'a, C>
where
    T: Task<C> + Send + Sync + 'a,
{
    Node::leaf(Kind::Task, short_name::<T>(), boxed::task(make))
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
pub fn wait<'a, C: Clock + ?Sized + 'a>(
    duration: impl Into<Value<'a, C, Duration>>,
) -> Node<'a, C> {
    let duration = duration.into();
    let parameter = duration.text();
    Node::leaf(Kind::Wait, "", boxed::wait(duration.source)).with_parameter(parameter)
}

/// A tree from [`bt!`](crate::bt), named or inline, which behaves as if it were written here.
///
/// Its tasks displace the branches around it, and observers see its nodes. It must be idle.
///
/// ```
/// use bt_runtime::dynamic::{DynTree, memory_sequence, subtree};
/// use bt_runtime::prelude::*;
///
/// bt!(type AddOne: Tree<u32> = act(|level| *level += 1););
///
/// let double = bt!(for u32: act(|level| *level *= 2));
/// let mut tree = DynTree::new(memory_sequence([subtree(AddOne::new()), subtree(double)]))?;
/// let mut level = 2;
/// tree.tick(&mut level);
/// assert_eq!(level, 6);
/// # Ok::<(), bt_runtime::dynamic::BuildError>(())
/// ```
#[track_caller]
pub fn subtree<'a, C: ?Sized, T>(tree: T) -> Node<'a, C>
where
    T: Generated<C> + Send + Sync + 'a,
{
    let mut is_running = false;
    tree.__visit_running(&mut |_| is_running = true);
    if is_running {
        return Node::invalid(BuildErrorKind::RunningSubtree, Kind::Subtree);
    }
    Node::leaf(Kind::Subtree, short_name::<T>(), boxed::subtree(tree)).with_subtree(T::TABLE)
}
