//! `task`, with and without arguments.

use super::behavior::{Behavior, tick_methods_from_run};
use super::env::{Env, Reporter};
use super::{Branch, Variables};
use crate::schedule::Schedule;
use crate::{Status, Task};

/// Which method of a task to call. Only the status of `Tick` is read.
#[derive(Clone, Copy)]
pub enum TaskCall<'s> {
    Start(&'s Variables<'s>),
    Tick(&'s Variables<'s>),
    Halt,
    Schedule(&'s Schedule),
}

pub fn task<'a, C: ?Sized, T: Task<C> + Send + Sync + 'a>(
    make: impl FnMut(&C, &Variables<'_>) -> T + Send + Sync + 'a,
) -> Branch<'a, C> {
    task_leaf(
        make,
        #[inline(always)]
        |task, ctx, call| call_plain_task(task, ctx, call),
    )
}

pub fn task_with<'a, T: Default + Send + Sync + 'a, C: ?Sized>(
    call: impl FnMut(&mut T, &mut C, TaskCall<'_>) -> Status + Send + Sync + 'a,
) -> Branch<'a, C> {
    task_leaf(|_, _| T::default(), call)
}

pub(in crate::dynamic) fn task_leaf<'a, C: ?Sized, T: Send + Sync + 'a>(
    make: impl FnMut(&C, &Variables<'_>) -> T + Send + Sync + 'a,
    call: impl FnMut(&mut T, &mut C, TaskCall<'_>) -> Status + Send + Sync + 'a,
) -> Branch<'a, C> {
    let mut branch = Branch::leaf(TaskLeaf {
        make,
        call,
        task: None,
    });
    branch.contents.makes_way = true;
    branch
}

#[allow(clippy::inline_always)] // Each caller passes one variant, so the `match` disappears.
#[inline(always)]
fn call_plain_task<C: ?Sized>(task: &mut impl Task<C>, ctx: &mut C, call: TaskCall<'_>) -> Status {
    match call {
        TaskCall::Start(_) => task.start(ctx),
        TaskCall::Tick(_) => return task.tick(ctx),
        TaskCall::Halt => task.halt(ctx),
        TaskCall::Schedule(schedule) => schedule.ask(task.next_tick_due(ctx)),
    }
    Status::Running
}

struct TaskLeaf<M, F, T> {
    make: M,
    call: F,
    task: Option<T>,
}

impl<M, F, T> TaskLeaf<M, F, T> {
    fn run<C: ?Sized>(&mut self, env: impl Env<C>, ctx: &mut C) -> Status
    where
        M: FnMut(&C, &Variables<'_>) -> T,
        F: FnMut(&mut T, &mut C, TaskCall<'_>) -> Status,
    {
        let task = if let Some(task) = &mut self.task {
            task
        } else {
            env.make_way(ctx);
            let task = self.task.insert((self.make)(ctx, env.variables()));
            (self.call)(task, ctx, TaskCall::Start(env.variables()));
            task
        };
        let status = (self.call)(task, ctx, TaskCall::Tick(env.variables()));
        if status != Status::Running {
            self.task = None;
        } else if let Some(schedule) = env.schedule() {
            (self.call)(task, ctx, TaskCall::Schedule(schedule));
        }
        status
    }
}

impl<C: ?Sized, M, F, T: Send + Sync> Behavior<C> for TaskLeaf<M, F, T>
where
    M: FnMut(&C, &Variables<'_>) -> T + Send + Sync,
    F: FnMut(&mut T, &mut C, TaskCall<'_>) -> Status + Send + Sync,
{
    tick_methods_from_run!();

    fn has_effect(&self) -> bool {
        self.task.is_none()
    }

    fn halt(&mut self, _: Option<&Reporter<'_>>, ctx: &mut C) {
        // Taken first, so that a task whose `halt` panics is dropped and never halted again.
        if let Some(mut task) = self.task.take() {
            (self.call)(&mut task, ctx, TaskCall::Halt);
        }
    }
}
