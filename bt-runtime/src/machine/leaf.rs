//! Calling the user's functions and tasks, with errors in the user's terms when they do not fit.

use super::watch::{Watch, note_effect};
use crate::{Outcome, Status};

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

/// Says that `R` is an [`Outcome`]. As a bound on the function, it makes rustc point at that.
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
        watch.result(node, if holds { Status::Success } else { Status::Failure });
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
