//! Leaves with arguments in the inline form, whose machine sees its leaves through traits.

use core::marker::PhantomData;

use super::arguments::Type;
use super::inline::{Checked, Context, Named, TaskType};
use super::leaf::DefaultTask;
use super::parameters::{ArgumentsOf, HasParameters};
use super::storage::{Machine, RootOf};
use super::subtree::{Guest, subtree_with};
use super::watch::{Watch, schedule_after};
use super::way::MakeWay;
use crate::schedule::Schedule;
use crate::{Control, Status, Task, TaskWith};

/// An `Option` that holds a clean-up, which is moved into the state because a halt gets no leaves.
pub trait Optional {
    type Inner;

    fn take_value(&mut self) -> Option<Self::Inner>;
}

impl<T> Optional for Option<T> {
    type Inner = T;

    fn take_value(&mut self) -> Option<T> {
        self.take()
    }
}

/// A leaf that stands for a type of the user's.
pub trait Names {
    type Type;
}

impl<T> Names for Named<T> {
    type Type = T;
}

/// A leaf that makes a task or a control from the variables `V`.
pub trait Makes<C: ?Sized, V>: Names {
    fn make(&mut self, ctx: &C, variables: V) -> Self::Type;
}

pub trait HaltsTask<C: ?Sized>: Names<Type: Default> {
    fn halt(task: &mut Self::Type, ctx: &mut C);
    fn schedule(task: &Self::Type, ctx: &C, schedule: &Schedule);
}

/// A leaf that calls a [`TaskWith`], given the variables `V`.
pub trait CallsTask<C: ?Sized, V>: HaltsTask<C> {
    fn call(&mut self, ctx: &mut C, task: &mut Self::Type, is_start: bool, variables: V) -> Status;
}

#[inline(always)]
pub fn tick_held_task<C: ?Sized, V, L: CallsTask<C, V>>(
    leaf: &mut L,
    task: &mut L::Type,
    watch: impl Watch,
    ctx: &mut C,
    variables: V,
) -> Status {
    let status = leaf.call(ctx, task, false, variables);
    if let Some(schedule) = schedule_after(status, &watch) {
        L::schedule(task, ctx, schedule);
    }
    status
}

/// A closure that makes or calls the task or control `T`. `A` are the arguments of a [`TaskWith`].
pub struct Leaf<T, F, A = ()>(F, Type<(T, A)>);

impl<T, F, A> Names for Leaf<T, F, A> {
    type Type = T;
}

impl<C: ?Sized, V, T, F: FnMut(&C, V) -> T> Makes<C, V> for Leaf<T, F> {
    #[inline]
    fn make(&mut self, ctx: &C, variables: V) -> T {
        (self.0)(ctx, variables)
    }
}

impl<C: ?Sized, T: TaskWith<C, A> + Default, F, A> HaltsTask<C> for Leaf<T, F, A> {
    #[inline(always)]
    fn halt(task: &mut T, ctx: &mut C) {
        task.halt(ctx);
    }

    #[inline(always)]
    fn schedule(task: &T, ctx: &C, schedule: &Schedule) {
        schedule.ask(task.next_tick_due(ctx));
    }
}

impl<C: ?Sized, V, T: TaskWith<C, A> + Default, F, A> CallsTask<C, V> for Leaf<T, F, A>
where
    F: FnMut(&mut C, &mut T, bool, V) -> Status,
{
    #[inline(always)]
    fn call(&mut self, ctx: &mut C, task: &mut T, is_start: bool, variables: V) -> Status {
        (self.0)(ctx, task, is_start, variables)
    }
}

/// A leaf that is a subtree, given the variables `V`.
pub trait TicksSubtree<C: ?Sized, V>: Names<Type: HasParameters<C>> {
    fn tick<K: MakeWay<C> + ?Sized, W: Watch>(
        guest: Guest<'_, RootOf<Self::Type>, K, W>,
        ctx: &mut C,
        variables: V,
    ) -> Status;
}

impl<C: ?Sized, V: ArgumentsOf<N, C>, N: HasParameters<C>> TicksSubtree<C, V> for Named<N> {
    #[inline(always)]
    fn tick<K: MakeWay<C> + ?Sized, W: Watch>(
        guest: Guest<'_, N::Root, K, W>,
        ctx: &mut C,
        variables: V,
    ) -> Status {
        subtree_with::<N, C, K, W>(guest, ctx, variables)
    }
}

pub struct MakesTaskWith<T>(T);
pub struct MakesControl<T>(T);
pub struct TakesArguments<T, A>(T, A);
pub struct SubtreeWith<N, A>(N, A);

impl<T, C: ?Sized> TaskType<T, C> {
    #[inline(always)]
    pub fn made_with<F>(self, make: F) -> Checked<MakesTaskWith<T>, C, F> {
        Checked::new(make)
    }
}

impl<C: ?Sized> Context<C> {
    #[inline(always)]
    pub fn control<T: Control<C>, F>(self, make: F) -> Checked<MakesControl<T>, C, F> {
        Checked::new(make)
    }

    #[inline(always)]
    pub fn task_with<T: DefaultTask, F, A>(
        self,
        leaf: (F, Type<A>),
    ) -> Checked<TakesArguments<T, A>, C, F> {
        Checked::new(leaf.0)
    }

    /// `check` passes the arguments to [`Self::arguments_of`]. It is not called.
    #[inline(always)]
    pub fn subtree_with<N: HasParameters<C>, A>(
        self,
        _check: impl FnOnce(),
    ) -> Checked<SubtreeWith<N, A>, C, ()> {
        Checked::new(())
    }

    pub fn arguments_of<N: Machine>(self, _: impl ArgumentsOf<N, C>) {}
}

impl<C: ?Sized, T: Task<C>, F> Checked<MakesTaskWith<T>, C, F> {
    #[inline(always)]
    pub fn leaf(self) -> Leaf<T, F> {
        Leaf(self.0, PhantomData)
    }
}

impl<C: ?Sized, T: Control<C>, F> Checked<MakesControl<T>, C, F> {
    #[inline(always)]
    pub fn leaf(self) -> Leaf<T, F> {
        Leaf(self.0, PhantomData)
    }
}

impl<C: ?Sized, T: TaskWith<C, A> + Default, F, A> Checked<TakesArguments<T, A>, C, F> {
    #[inline(always)]
    pub fn leaf(self) -> Leaf<T, F, A> {
        Leaf(self.0, PhantomData)
    }
}

impl<C: ?Sized, N: HasParameters<C>, A: ArgumentsOf<N, C>> Checked<SubtreeWith<N, A>, C, ()> {
    #[inline(always)]
    pub fn leaf(self) -> Named<N> {
        Named(PhantomData)
    }
}
