//! `cond`, `act` and the constant leaves.

use super::behavior::{Behavior, tick_methods_from_run};
use super::env::Env;
use super::{Branch, Variables};
use crate::Status;
use crate::status::sealed::IntoStatus;

pub fn cond<'a, C: ?Sized>(
    mut holds: impl FnMut(&C, &Variables<'_>) -> bool + Send + Sync + 'a,
) -> Branch<'a, C> {
    act(move |ctx, variables| holds(ctx, variables).into_status())
}

pub fn act<'a, C: ?Sized>(
    step: impl FnMut(&mut C, &Variables<'_>) -> Status + Send + Sync + 'a,
) -> Branch<'a, C> {
    Branch::leaf(StatelessLeaf(step))
}

pub fn success<'a, C: ?Sized>() -> Branch<'a, C> {
    Branch::leaf(Status::Success)
}

pub fn failure<'a, C: ?Sized>() -> Branch<'a, C> {
    Branch::leaf(Status::Failure)
}

pub fn running<'a, C: ?Sized>() -> Branch<'a, C> {
    Branch::leaf(Status::Running)
}

impl<C: ?Sized> Behavior<C> for Status {
    fn tick(&mut self, _: &mut C) -> Status {
        *self
    }
}

struct StatelessLeaf<F>(F);

impl<F> StatelessLeaf<F> {
    #[inline]
    fn run<C: ?Sized>(&mut self, env: impl Env<C>, ctx: &mut C) -> Status
    where
        F: FnMut(&mut C, &Variables<'_>) -> Status,
    {
        (self.0)(ctx, env.variables())
    }
}

impl<C: ?Sized, F> Behavior<C> for StatelessLeaf<F>
where
    F: FnMut(&mut C, &Variables<'_>) -> Status + Send + Sync,
{
    tick_methods_from_run!();
}
