//! The nodes that have children and a value of the user's: a control, a variable or a clean-up.

use alloc::borrow::Cow;
use alloc::vec;
use alloc::vec::Vec;
use core::fmt::Debug;

use super::host::Boxed;
use super::{Branch, SubtreeEnv, Variables};
use crate::dynamic::engine::{Hook, Positions};
use crate::inspect::Kind;
use crate::{Control, Status};

pub fn custom<'a, C: ?Sized + 'a, T: Control<C> + Send + Sync + 'a>(
    make: impl FnMut(&C, &Variables<'_>) -> T + Send + Sync + 'a,
    children: Vec<Branch<'a, C>>,
) -> Branch<'a, C> {
    Branch::new(Kind::Custom, children).holding(Custom { make, control: None })
}

struct Custom<F, T> {
    make: F,
    control: Option<T>,
}

impl<C: ?Sized, F, T: Control<C> + Send + Sync> Boxed<C> for Custom<F, T>
where
    F: FnMut(&C, &Variables<'_>) -> T + Send + Sync,
{
    fn make(&mut self, _: usize, variables: &Variables<'_>, ctx: &C) -> bool {
        self.control = Some((self.make)(ctx, variables));
        true
    }

    fn hook(&mut self, hook: Hook<'_>, _: &Variables<'_>, ctx: &mut C) -> Status {
        match (hook, &mut self.control) {
            (Hook::Halt(_), Some(control)) => control.halt(ctx),
            (Hook::Schedule(schedule), Some(control)) => schedule.ask(control.next_tick_due(ctx)),
            _ => self.control = None,
        }
        Status::Running
    }

    fn tick_inside(&mut self, env: SubtreeEnv<'_, C>, _: &Variables<'_>, ctx: &mut C) -> Status {
        let tick = |control: &mut T| control.tick(&mut env.into_children(), ctx);
        self.control.as_mut().map_or(Status::Failure, tick)
    }
}

/// Gives a variable as an observer sees it.
pub type Show<T> = fn(&T) -> Option<&dyn Debug>;

pub fn with<'a, C: ?Sized + 'a, T: Send + Sync + 'static>(
    name: impl Into<Cow<'static, str>>,
    mut read: impl FnMut(&C, &Variables<'_>) -> T + Send + Sync + 'a,
    show: Show<T>,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    scope(Kind::With, name.into(), move |ctx, _, variables| Some(read(ctx, variables)), show, child)
}

/// Says of a `with` whether its variable is the same in every run.
pub fn constant<C: ?Sized>(mut with: Branch<'_, C>, is_constant: bool) -> Branch<'_, C> {
    if is_constant {
        with.0.positions = Positions::Kept;
    }
    with
}

pub fn with_some<'a, C: ?Sized + 'a, T: Send + Sync + 'static>(
    name: impl Into<Cow<'static, str>>,
    mut read: impl FnMut(&C, &Variables<'_>) -> Option<T> + Send + Sync + 'a,
    show: Show<T>,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    scope(Kind::WithSome, name.into(), move |ctx, _, variables| read(ctx, variables), show, child)
}

pub fn for_each<'a, C: ?Sized + 'a, T: Send + Sync + 'static>(
    name: impl Into<Cow<'static, str>>,
    read: impl FnMut(&C, usize, &Variables<'_>) -> Option<T> + Send + Sync + 'a,
    show: Show<T>,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    scope(Kind::ForEach, name.into(), read, show, child)
}

fn scope<'a, C: ?Sized, T: Send + Sync + 'static>(
    kind: Kind,
    name: Cow<'static, str>,
    read: impl FnMut(&C, usize, &Variables<'_>) -> Option<T> + Send + Sync + 'a,
    show: Show<T>,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    Branch::new(kind, vec![child]).holding(Scope { name, read, show, value: None })
}

struct Scope<F, T> {
    name: Cow<'static, str>,
    /// Gives the item that has an index.
    read: F,
    show: Show<T>,
    value: Option<T>,
}

impl<C: ?Sized, F, T: Send + Sync + 'static> Boxed<C> for Scope<F, T>
where
    F: FnMut(&C, usize, &Variables<'_>) -> Option<T> + Send + Sync,
{
    fn make(&mut self, index: usize, variables: &Variables<'_>, ctx: &C) -> bool {
        self.value = (self.read)(ctx, index, variables);
        self.value.is_some()
    }

    fn hook(&mut self, _: Hook<'_>, _: &Variables<'_>, _: &mut C) -> Status {
        self.value = None;
        Status::Running
    }

    fn lend(
        &mut self,
        outer: &Variables<'_>,
        run: &mut dyn FnMut(&Variables<'_>) -> Status,
    ) -> Status {
        self.value.as_mut().map_or(Status::Failure, |value| outer.with(&self.name, value, run))
    }

    fn shown(&self) -> Option<&dyn Debug> {
        (self.show)(self.value.as_ref()?)
    }
}

/// `save` copies the arguments of `clean_up` when the node starts.
pub fn finally<'a, C: ?Sized + 'a, S: Send + Sync + 'a>(
    save: impl FnMut(&C, &Variables<'_>) -> S + Send + Sync + 'a,
    clean_up: impl FnMut(&mut C, &S) + Send + Sync + 'a,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    Branch::new(Kind::Finally, vec![child]).holding(Finally { save, clean_up, saved: None })
}

struct Finally<F, G, S> {
    save: F,
    clean_up: G,
    saved: Option<S>,
}

impl<C: ?Sized, F, G, S: Send + Sync> Boxed<C> for Finally<F, G, S>
where
    F: FnMut(&C, &Variables<'_>) -> S + Send + Sync,
    G: FnMut(&mut C, &S) + Send + Sync,
{
    fn make(&mut self, _: usize, variables: &Variables<'_>, ctx: &C) -> bool {
        self.saved = Some((self.save)(ctx, variables));
        true
    }

    fn hook(&mut self, _: Hook<'_>, _: &Variables<'_>, ctx: &mut C) -> Status {
        if let Some(saved) = self.saved.take() {
            (self.clean_up)(ctx, &saved);
        }
        Status::Running
    }
}
