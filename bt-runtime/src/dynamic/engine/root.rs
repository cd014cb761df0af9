//! Ticking and halting a whole tree.

use core::mem;

use super::{Host, Program, Reporter, State, Store, Tick};
use crate::inspect::tracker::{EventSink, with_sink};
use crate::inspect::{Node, Observer};
use crate::schedule::Schedule;
use crate::{NextTick, Status};

impl<H: Store> State<H> {
    /// Sets `panicked` if `run` panics, at no cost if it does not.
    #[inline]
    pub(crate) fn noting_panic<R>(&mut self, run: impl FnOnce(&mut Self) -> R) -> R {
        struct Guard<'s, H>(&'s mut State<H>);

        impl<H> Drop for Guard<'_, H> {
            fn drop(&mut self) {
                self.0.panicked = true;
            }
        }

        let guard = Guard(self);
        let returned = run(guard.0);
        mem::forget(guard);
        returned
    }

    pub(crate) fn tick_observed<C: ?Sized>(
        &mut self,
        program: &Program<H::Call>,
        node: Node<'_>,
        ctx: &mut C,
        observer: &mut dyn Observer,
    ) -> Status
    where
        H: Host<C>,
    {
        with_sink(observer, |sink| {
            let reporter = Reporter { sink, node, schedule: None };
            self.noting_panic(|state| Tick::new(program, Some(&reporter)).region(state, 0, ctx))
        })
    }

    pub(crate) fn tick_scheduled<C: ?Sized>(
        &mut self,
        program: &Program<H::Call>,
        node: Node<'_>,
        ctx: &mut C,
        sink: EventSink<'_>,
    ) -> (Status, NextTick)
    where
        H: Host<C>,
    {
        let digest = |state: &mut Self, digest: &mut _| state.digest(program, digest);
        Schedule::of_tick(self, digest, |state, schedule| {
            let reporter = Reporter { sink, node, schedule: Some(schedule) };
            state.noting_panic(|state| Tick::new(program, Some(&reporter)).region(state, 0, ctx))
        })
    }

    pub(crate) fn halt<C: ?Sized>(
        &mut self,
        program: &Program<H::Call>,
        reporter: Option<&Reporter<'_>>,
        ctx: &mut C,
    ) where
        H: Host<C>,
    {
        self.noting_panic(|state| Tick::new(program, reporter).halt_region(state, 0, ctx));
        if self.panicked {
            Tick::new(program, None).end_every_step(self, 0, ctx);
            self.panicked = false;
        }
    }

    pub(crate) fn halt_observed<C: ?Sized>(
        &mut self,
        program: &Program<H::Call>,
        node: Node<'_>,
        ctx: &mut C,
        observer: &mut dyn Observer,
    ) where
        H: Host<C>,
    {
        with_sink(observer, |sink| {
            self.halt(program, Some(&Reporter { sink, node, schedule: None }), ctx);
        });
    }

    pub(crate) fn reset<C: ?Sized>(&mut self, program: &Program<H::Call>, ctx: &mut C)
    where
        H: Host<C>,
    {
        self.halt(program, None, ctx);
        Tick::new(program, None).clear_memory(self, 0, ctx);
    }
}
