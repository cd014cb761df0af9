//! `cond`, `act` and the constant leaves.

use super::behavior::{Behavior, tick_methods_from_run};
use super::env::Env;
use super::{Branch, Variables};
use crate::Status;
use crate::status::sealed::IntoStatus;

pub fn cond<'a, C: ?Sized>(
    mut holds: impl FnMut(&C, &Variables<'_>) -> bool + Send + Sync + 'a,
) -> Branch<'a, C> {
    let step = move |ctx: &mut C, variables: &Variables<'_>| holds(ctx, variables).into_status();
    Branch::leaf(StatelessLeaf::<_, false>(step))
}

pub fn act<'a, C: ?Sized>(
    step: impl FnMut(&mut C, &Variables<'_>) -> Status + Send + Sync + 'a,
) -> Branch<'a, C> {
    Branch::leaf(StatelessLeaf::<_, true>(step))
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

struct StatelessLeaf<F, const HAS_EFFECT: bool>(F);

impl<F, const HAS_EFFECT: bool> StatelessLeaf<F, HAS_EFFECT> {
    #[inline]
    fn run<C: ?Sized>(&mut self, env: impl Env<C>, ctx: &mut C) -> Status
    where
        F: FnMut(&mut C, &Variables<'_>) -> Status,
    {
        (self.0)(ctx, env.variables())
    }
}

impl<C: ?Sized, F, const HAS_EFFECT: bool> Behavior<C> for StatelessLeaf<F, HAS_EFFECT>
where
    F: FnMut(&mut C, &Variables<'_>) -> Status + Send + Sync,
{
    tick_methods_from_run!();

    fn has_effect(&self) -> bool {
        HAS_EFFECT
    }
}
