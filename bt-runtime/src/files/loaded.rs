//! One agent's tree.

use alloc::sync::Arc;
use core::fmt;

use super::link::Linked;
use super::slots::Slots;
use super::{Registry, Serves};
use crate::dynamic::engine::State;
use crate::inspect::probe::Probe;
use crate::inspect::tracker::EventSink;
use crate::inspect::{Inspect, Observe, Observer};
use crate::shape::Shape;
use crate::{NextTick, Status, TickScheduled, Tree};

/// One agent's state in a tree from a file, which [`Definition::tree`](super::Definition::tree)
/// makes. `R` is its registry.
///
/// It is a [`Tree`] with [`Inspect`], [`Observe`] and [`TickScheduled`], and allocates only when it
/// is made. It is `Send` or `Sync` if the registry's types are.
pub struct Loaded<R: Registry> {
    pub(crate) linked: Arc<Linked>,
    pub(crate) state: State<Slots<R>>,
}

impl<R: Registry> Loaded<R> {
    pub(crate) fn new(linked: &Arc<Linked>) -> Self {
        let mut slots = Slots::<R>::new(linked.slots);
        for &(slot, number) in &linked.guests {
            slots.0[slot as usize] = R::__default(number).unwrap_or_default();
        }
        Self { linked: linked.clone(), state: State::new(&linked.program, slots) }
    }

    pub(crate) fn tick_scheduled_with<C: ?Sized>(
        &mut self,
        ctx: &mut C,
        sink: EventSink<'_>,
    ) -> (Status, NextTick)
    where
        R: Serves<C>,
    {
        self.state.tick_scheduled(&self.linked.program, self.linked.root(), ctx, sink)
    }
}

impl<C: ?Sized, R: Serves<C>> Tree<C> for Loaded<R> {
    #[inline]
    fn tick(&mut self, ctx: &mut C) -> Status {
        self.state.tick(&self.linked.program, ctx)
    }

    fn halt(&mut self, ctx: &mut C) {
        self.state.halt(&self.linked.program, None, ctx);
    }

    fn reset(&mut self, ctx: &mut C) {
        self.state.reset(&self.linked.program, ctx);
    }
}

impl<C: ?Sized, R: Serves<C>> Observe<C> for Loaded<R> {
    fn tick_observed(&mut self, ctx: &mut C, observer: &mut dyn Observer) -> Status {
        self.state.tick_observed(&self.linked.program, self.linked.root(), ctx, observer)
    }

    fn halt_observed(&mut self, ctx: &mut C, observer: &mut dyn Observer) {
        self.state.halt_observed(&self.linked.program, self.linked.root(), ctx, observer);
    }
}

impl<C: ?Sized, R: Serves<C>> TickScheduled<C> for Loaded<R> {
    fn tick_scheduled(&mut self, ctx: &mut C) -> (Status, NextTick) {
        self.tick_scheduled_with(ctx, &|_, _| {})
    }
}

impl<R: Registry> Probe for Loaded<R> {
    fn __shape(&self) -> &dyn Shape {
        &*self.linked
    }

    fn __visit_running(&self, visit: &mut dyn FnMut(u32)) {
        self.state.visit_running(&self.linked.program, visit);
    }
}

impl<R: Registry> fmt::Debug for Loaded<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loaded")
            .field("root", &self.shape())
            .field("running", &self.running())
            .finish_non_exhaustive()
    }
}
