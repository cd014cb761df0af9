//! The engine's host for a tree that owns its functions: each is boxed with the value that it makes.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt::Debug;
use core::mem;

use crate::Status;
use crate::dynamic::engine::{
    Guest, Hook, Host, Inside, Number, Reporter, State, Store, SubtreeEnv, Variables, with_taken,
};

/// One of the user's functions or values. It implements the methods of [`Host`] that its node uses.
#[allow(unused_variables)]
pub trait Boxed<C: ?Sized>: Send + Sync {
    fn poll(&mut self, variables: &Variables<'_>, ctx: &mut C) -> Status {
        Status::Failure
    }

    fn read(&mut self, variables: &Variables<'_>, ctx: &C) -> Number {
        Number::Whole(0)
    }

    fn make(&mut self, index: usize, variables: &Variables<'_>, ctx: &C) -> bool {
        false
    }

    fn hook(&mut self, hook: Hook<'_>, variables: &Variables<'_>, ctx: &mut C) -> Status {
        Status::Failure
    }

    fn tick_inside(
        &mut self,
        env: SubtreeEnv<'_, C>,
        variables: &Variables<'_>,
        ctx: &mut C,
    ) -> Status {
        Status::Failure
    }

    fn lend(
        &mut self,
        outer: &Variables<'_>,
        run: &mut dyn FnMut(&Variables<'_>) -> Status,
    ) -> Status {
        run(outer)
    }

    fn guest(&self) -> Option<&dyn Guest> {
        None
    }

    fn shown(&self) -> Option<&dyn Debug> {
        None
    }
}

/// Stands in for one that is taken out. Boxing it allocates nothing.
struct Absent;

impl<C: ?Sized> Boxed<C> for Absent {}

/// The context's `Clock` and `Random`, if a node needs them.
pub struct Sources<C: ?Sized> {
    pub now: Option<fn(&C) -> u64>,
    pub draw: Option<fn(&mut C) -> u32>,
}

impl<C: ?Sized> Sources<C> {
    pub const NONE: Self = Self { now: None, draw: None };
}

pub struct Boxes<'a, C: ?Sized> {
    pub all: Vec<Box<dyn Boxed<C> + 'a>>,
    pub sources: Sources<C>,
}

impl<'a, C: ?Sized> Boxes<'a, C> {
    /// Runs `run` on the box `index`, and on the `owner` of the others.
    fn apart<O>(
        owner: &mut O,
        boxes: impl Fn(&mut O) -> &mut Self,
        index: u32,
        run: impl FnOnce(&mut O, &mut dyn Boxed<C>) -> Status,
    ) -> Status {
        let swap = |owner: &mut O, other: &mut Box<dyn Boxed<C> + 'a>| {
            mem::swap(&mut boxes(owner).all[index as usize], other);
        };
        let mut taken: Box<dyn Boxed<C> + 'a> = Box::new(Absent);
        swap(owner, &mut taken);
        with_taken(owner, taken, swap, |owner, taken| run(owner, &mut **taken))
    }
}

impl<C: ?Sized> Store for Boxes<'_, C> {
    type Call = u32;

    fn guest(&self, &index: &u32) -> Option<&dyn Guest> {
        self.all[index as usize].guest()
    }

    fn shown(&self, &index: &u32) -> Option<&dyn Debug> {
        self.all[index as usize].shown()
    }
}

impl<C: ?Sized> Host<C> for Boxes<'_, C> {
    #[inline]
    fn poll<'c>(
        &mut self,
        function: u32,
        _: impl Fn() -> &'c u32,
        variables: &Variables<'_>,
        ctx: &mut C,
    ) -> Option<Status> {
        Some(self.all.get_mut(function as usize)?.poll(variables, ctx))
    }

    fn read(&mut self, &index: &u32, variables: &Variables<'_>, ctx: &C) -> Number {
        self.all[index as usize].read(variables, ctx)
    }

    fn make(&mut self, &index: &u32, item: usize, variables: &Variables<'_>, ctx: &C) -> bool {
        self.all[index as usize].make(item, variables, ctx)
    }

    #[inline]
    fn hook(
        &mut self,
        &index: &u32,
        hook: Hook<'_>,
        variables: &Variables<'_>,
        ctx: &mut C,
    ) -> Status {
        self.all[index as usize].hook(hook, variables, ctx)
    }

    fn tick_inside(
        inside: &mut impl Inside<C, Self>,
        &index: &u32,
        variables: &Variables<'_>,
        reporter: Option<Reporter<'_>>,
        ctx: &mut C,
    ) -> Status {
        Self::apart(
            inside,
            |inside| inside.host(),
            index,
            |above, own| {
                let env = SubtreeEnv { is_unasked: above.is_unasked(), above, reporter };
                own.tick_inside(env, variables, ctx)
            },
        )
    }

    fn lend(
        state: &mut State<Self>,
        &index: &u32,
        variables: &Variables<'_>,
        mut run: impl FnMut(&mut State<Self>, &Variables<'_>) -> Status,
    ) -> Status {
        Self::apart(
            state,
            |state| &mut state.host,
            index,
            |state, own| own.lend(variables, &mut |variables| run(state, variables)),
        )
    }

    fn now(&self, ctx: &C) -> u64 {
        self.sources.now.map_or(0, |now| now(ctx))
    }

    fn draw(&self, ctx: &mut C) -> u32 {
        self.sources.draw.map_or(0, |draw| draw(ctx))
    }
}
