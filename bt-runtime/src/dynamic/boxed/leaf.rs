//! `cond`, `act`, `task` and the constant leaves.

use super::Branch;
use super::behavior::{Behavior, tick_methods_from_run};
use super::env::{Env, Reporter};
use crate::status::sealed::IntoStatus;
use crate::{Outcome, Status, Task};

pub fn cond<'a, C: ?Sized>(mut holds: impl FnMut(&C) -> bool + Send + Sync + 'a) -> Branch<'a, C> {
    Branch::leaf(StatelessLeaf(move |ctx: &mut C| holds(ctx).into_status()))
}

pub fn act<'a, C: ?Sized, R: Outcome>(
    mut step: impl FnMut(&mut C) -> R + Send + Sync + 'a,
) -> Branch<'a, C> {
    Branch::leaf(StatelessLeaf(move |ctx: &mut C| step(ctx).into_status()))
}

pub fn task<'a, C: ?Sized, T>(make: impl FnMut(&C) -> T + Send + Sync + 'a) -> Branch<'a, C>
where
    T: Task<C> + Send + Sync + 'a,
{
    let mut branch = Branch::leaf(TaskLeaf { make, task: None });
    branch.holds_task = true;
    branch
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

impl<C: ?Sized, F: FnMut(&mut C) -> Status + Send + Sync> Behavior<C> for StatelessLeaf<F> {
    fn tick(&mut self, ctx: &mut C) -> Status {
        (self.0)(ctx)
    }
}

struct TaskLeaf<F, T> {
    make: F,
    task: Option<T>,
}

impl<F, T> TaskLeaf<F, T> {
    fn run<C: ?Sized>(&mut self, env: impl Env<C>, ctx: &mut C) -> Status
    where
        F: FnMut(&C) -> T,
        T: Task<C>,
    {
        let task = if let Some(task) = &mut self.task {
            task
        } else {
            env.make_way(ctx);
            let task = self.task.insert((self.make)(ctx));
            task.start(ctx);
            task
        };
        let status = task.tick(ctx);
        if status != Status::Running {
            self.task = None;
        }
        status
    }
}

impl<C: ?Sized, F, T> Behavior<C> for TaskLeaf<F, T>
where
    F: FnMut(&C) -> T + Send + Sync,
    T: Task<C> + Send + Sync,
{
    tick_methods_from_run!();

    fn halt(&mut self, _: Option<&Reporter<'_>>, ctx: &mut C) {
        // Taken first, so that a task whose `halt` panics is dropped and never halted again.
        if let Some(mut task) = self.task.take() {
            task.halt(ctx);
        }
    }
}
