//! Calling the user's functions and tasks, with errors in the user's terms when they do not fit.

use super::home::{Home, MakeWay, displace};
use super::watch::{Watch, note_effect, schedule_after};
use crate::{Outcome, Status, Task};

// Each of these has its `FnMut` as a supertrait, from which closures infer their argument.

#[diagnostic::on_unimplemented(
    message = "this is not a condition for the context `{C}`",
    label = "`cond` needs a function `fn(&{C}) -> bool`",
    note = "a condition cannot change the context: use `act` for a function that takes `&mut`"
)]
pub trait CondFn<C: ?Sized>: FnMut(&C) -> bool {}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, F: FnMut(&C) -> bool> CondFn<C> for F {}

#[diagnostic::on_unimplemented(
    message = "this is not an action for the context `{C}`",
    label = "`act` needs a function `fn(&mut {C})` that returns `Status`, `bool`, `()` or `Option<Status>`",
    note = "use `cond` for a function that takes `&`, and `task` for a type"
)]
pub trait ActFn<C: ?Sized, R>: FnMut(&mut C) -> R {}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, R, F: FnMut(&mut C) -> R> ActFn<C, R> for F {}

/// A bound on the function and not on `R`, so that rustc points at the function.
pub trait Returns<R> {
    fn status(returned: R) -> Status;
}

impl<R: Outcome, F> Returns<R> for F {
    #[inline(always)]
    fn status(returned: R) -> Status {
        returned.into_status()
    }
}

#[diagnostic::on_unimplemented(
    message = "this does not get a value from the context `{C}`",
    label = "this needs a function `fn(&{C}) -> {V}`"
)]
pub trait FromFn<C: ?Sized, V>: FnMut(&C) -> V {}

#[diagnostic::do_not_recommend]
impl<C: ?Sized, V, F: FnMut(&C) -> V> FromFn<C, V> for F {}

#[diagnostic::on_unimplemented(
    message = "the tree cannot make the task `{Self}`",
    label = "this needs `Default`",
    note = "derive `Default`, or say how to make it: `task({Self}, |ctx| ..)`"
)]
pub trait DefaultTask {
    fn make() -> Self;
}

#[diagnostic::do_not_recommend]
impl<T: Default> DefaultTask for T {
    #[inline]
    fn make() -> Self {
        T::default()
    }
}

#[inline(always)]
pub fn cond<C: ?Sized, W: Watch, F: CondFn<C>>(node: u16, watch: W, ctx: &C, mut f: F) -> bool {
    if W::ACTIVE {
        watch.reach(node);
    }
    let holds = f(ctx);
    if W::ACTIVE {
        watch.result(
            node,
            if holds {
                Status::Success
            } else {
                Status::Failure
            },
        );
    }
    holds
}

#[inline(always)]
pub fn act<C: ?Sized, W: Watch, R, F: ActFn<C, R> + Returns<R>>(
    node: u16,
    watch: W,
    ctx: &mut C,
    mut f: F,
) -> Status {
    if W::ACTIVE {
        watch.reach(node);
    }
    note_effect(watch);
    let status = F::status(f(ctx));
    if W::ACTIVE {
        watch.result(node, status);
    }
    status
}

#[inline(always)]
pub fn read<V, C: ?Sized>(ctx: &C, mut f: impl FromFn<C, V>) -> V {
    f(ctx)
}

/// Tells whether the task at `place` is to start, and if so halts what it displaces.
#[inline(always)]
pub fn make_way<C: ?Sized, H: Home<C> + ?Sized, K: MakeWay<C> + ?Sized, W: Watch>(
    node: u16,
    place: u16,
    displaces: bool,
    home: &mut H,
    hook: &mut K,
    watch: W,
    ctx: &mut C,
) -> bool {
    watch.reach(node);
    let starts = home.place() != place;
    if starts {
        note_effect(watch);
        hook.make_way(ctx);
        displace(home, place, displaces, watch, ctx);
    }
    starts
}

/// Ticks a task, or with `HALT` halts it.
///
/// One function does both, so that rustc reports a type that is no task once and not twice.
#[inline(always)]
pub fn task<const HALT: bool, T: Task<C>, C: ?Sized, W: Watch>(
    task: &mut T,
    starts: bool,
    watch: W,
    ctx: &mut C,
) -> Status {
    if HALT {
        task.halt(ctx);
        return Status::Failure;
    }
    if starts {
        task.start(ctx);
    }
    let status = task.tick(ctx);
    if W::MAY_SCHEDULE {
        if let Some(schedule) = schedule_after(status, &watch) {
            schedule.ask(task.next_tick_due(ctx));
        }
    }
    status
}

/// Reports a task's answer, and drops the task if it has finished.
#[inline(always)]
pub fn after_task<C: ?Sized, H: Home<C> + ?Sized, W: Watch>(
    node: u16,
    status: Status,
    home: &mut H,
    watch: W,
) -> Status {
    if !matches!(status, Status::Running) {
        home.clear();
    }
    watch.result(node, status);
    status
}
