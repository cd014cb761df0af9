//! The nodes without children.

use alloc::vec::Vec;

use super::host::Boxed;
use super::{Branch, SubtreeEnv, Variables};
use crate::dynamic::engine::{Guest, Hook, guest_hook};
use crate::inspect::Kind;
use crate::machine::halt::Halt;
use crate::machine::storage::{Generated, Machine};
use crate::schedule::Schedule;
use crate::shape::Shape;
use crate::status::sealed::IntoStatus;
use crate::{Status, Task};

pub fn success<'a, C: ?Sized>() -> Branch<'a, C> {
    Branch::new(Kind::Success, Vec::new())
}

pub fn failure<'a, C: ?Sized>() -> Branch<'a, C> {
    Branch::new(Kind::Failure, Vec::new())
}

pub fn running<'a, C: ?Sized>() -> Branch<'a, C> {
    Branch::new(Kind::Running, Vec::new())
}

pub fn cond<'a, C: ?Sized>(
    mut holds: impl FnMut(&C, &Variables<'_>) -> bool + Send + Sync + 'a,
) -> Branch<'a, C> {
    let poll = move |ctx: &mut C, variables: &Variables<'_>| holds(ctx, variables).into_status();
    Branch::new(Kind::Cond, Vec::new()).holding(Polled(poll))
}

pub fn act<'a, C: ?Sized>(
    step: impl FnMut(&mut C, &Variables<'_>) -> Status + Send + Sync + 'a,
) -> Branch<'a, C> {
    Branch::new(Kind::Act, Vec::new()).holding(Polled(step))
}

struct Polled<F>(F);

impl<C: ?Sized, F: FnMut(&mut C, &Variables<'_>) -> Status + Send + Sync> Boxed<C> for Polled<F> {
    fn poll(&mut self, variables: &Variables<'_>, ctx: &mut C) -> Status {
        (self.0)(ctx, variables)
    }
}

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
    task_leaf(make, |task, ctx, call| {
        match call {
            TaskCall::Start(_) => task.start(ctx),
            TaskCall::Tick(_) => return task.tick(ctx),
            TaskCall::Halt => task.halt(ctx),
            TaskCall::Schedule(schedule) => schedule.ask(task.next_tick_due(ctx)),
        }
        Status::Running
    })
}

pub fn task_with<'a, T: Default + Send + Sync + 'a, C: ?Sized>(
    call: impl FnMut(&mut T, &mut C, TaskCall<'_>) -> Status + Send + Sync + 'a,
) -> Branch<'a, C> {
    task_leaf(|_, _| T::default(), call)
}

pub fn task_leaf<'a, C: ?Sized, T: Send + Sync + 'a>(
    make: impl FnMut(&C, &Variables<'_>) -> T + Send + Sync + 'a,
    call: impl FnMut(&mut T, &mut C, TaskCall<'_>) -> Status + Send + Sync + 'a,
) -> Branch<'a, C> {
    Branch::new(Kind::Task, Vec::new()).holding(TaskLeaf { make, call, task: None })
}

struct TaskLeaf<M, F, T> {
    make: M,
    call: F,
    task: Option<T>,
}

impl<C: ?Sized, M, F, T: Send + Sync> Boxed<C> for TaskLeaf<M, F, T>
where
    M: FnMut(&C, &Variables<'_>) -> T + Send + Sync,
    F: FnMut(&mut T, &mut C, TaskCall<'_>) -> Status + Send + Sync,
{
    fn make(&mut self, _: usize, variables: &Variables<'_>, ctx: &C) -> bool {
        self.task = Some((self.make)(ctx, variables));
        true
    }

    fn hook(&mut self, hook: Hook<'_>, variables: &Variables<'_>, ctx: &mut C) -> Status {
        let mut taken;
        let (task, call) = match hook {
            Hook::Start => (&mut self.task, TaskCall::Start(variables)),
            Hook::Tick => (&mut self.task, TaskCall::Tick(variables)),
            Hook::Schedule(schedule) => (&mut self.task, TaskCall::Schedule(schedule)),
            Hook::Halt(_) => {
                taken = self.task.take();
                (&mut taken, TaskCall::Halt)
            }
            Hook::Clear | Hook::EndScope => {
                self.task = None;
                return Status::Running;
            }
        };
        task.as_mut().map_or(Status::Failure, |task| (self.call)(task, ctx, call))
    }
}

pub fn subtree<'a, C: ?Sized, T>(tree: T) -> Branch<'a, C>
where
    T: Generated<C> + Send + Sync + 'a,
{
    subtree_with(tree, |tree, ctx, env, _| env.tick_without_arguments(tree, ctx))
}

/// `tick` borrows the arguments and gives them to [`SubtreeEnv::tick`].
pub fn subtree_with<'a, C: ?Sized, T>(
    tree: T,
    tick: impl FnMut(&mut T, &mut C, SubtreeEnv<'_, C>, &Variables<'_>) -> Status + Send + Sync + 'a,
) -> Branch<'a, C>
where
    T: Machine<Root: Halt<C>> + Send + Sync + 'a,
{
    Branch::guest(GeneratedSubtree { tree, tick }, T::TABLE.describe(0).size, T::CAN_PROTECT)
}

struct GeneratedSubtree<T, F> {
    tree: T,
    tick: F,
}

impl<C: ?Sized, T: Machine<Root: Halt<C>> + Send + Sync, F> Boxed<C> for GeneratedSubtree<T, F>
where
    F: FnMut(&mut T, &mut C, SubtreeEnv<'_, C>, &Variables<'_>) -> Status + Send + Sync,
{
    fn hook(&mut self, hook: Hook<'_>, _: &Variables<'_>, ctx: &mut C) -> Status {
        guest_hook(&mut self.tree, hook, ctx);
        Status::Running
    }

    fn tick_inside(
        &mut self,
        env: SubtreeEnv<'_, C>,
        variables: &Variables<'_>,
        ctx: &mut C,
    ) -> Status {
        (self.tick)(&mut self.tree, ctx, env, variables)
    }

    fn guest(&self) -> Option<&dyn Guest> {
        Some(&self.tree)
    }
}
