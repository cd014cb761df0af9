//! One agent's tree.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec;
use core::fmt;

use super::link::Linked;
use super::slots::Slots;
use super::user_code::Caller;
use super::{Registry, Serves};
use crate::Status;
use crate::engine::{Agent, State, interpreted_tree, plain};
use crate::inspect::probe::Probe;
use crate::inspect::{Inspect, Node};
use crate::shape::Shape;

/// One agent's state in a tree from a file, which [`Definition::tree`](super::Definition::tree)
/// makes. `R` is its registry.
///
/// It is a [`Tree`](crate::Tree) with [`Inspect`], [`Observe`](crate::inspect::Observe) and
/// [`TickScheduled`](crate::TickScheduled), and allocates only when it is made. It
/// is `Send` or `Sync` if the registry's types are.
pub struct Loaded<R: Registry> {
    pub(super) linked: Arc<Linked>,
    bytes: Box<[u8]>,
    pub(super) slots: Slots<R>,
}

impl<R: Registry> Loaded<R> {
    pub(super) fn new(linked: &Arc<Linked>) -> Self {
        let mut tree = Self {
            linked: linked.clone(),
            bytes: vec![0; linked.bytes].into(),
            slots: Slots::new(linked.slots, linked.keys),
        };
        for &(id, own_type) in &linked.guests {
            let (slot, _) = linked.calls[id].of_entry();
            tree.slots.values[slot as usize] = R::__default(own_type).unwrap_or_default();
        }
        tree
    }

    #[inline]
    pub(super) fn split(&mut self) -> (State<'_, &mut [u8]>, Caller<'_, R>) {
        let Self { linked, bytes, slots } = self;
        (State { steps: &linked.steps, bytes }, Caller { linked, slots })
    }

    pub(super) fn state(&self) -> State<'_, &[u8]> {
        State { steps: &self.linked.steps, bytes: &self.bytes }
    }

    #[inline]
    fn plain_tick<C: ?Sized>(&mut self, ctx: &mut C) -> Status
    where
        R: Serves<C>,
    {
        if self.linked.has_questions {
            self.tick_as::<true, C>(ctx)
        } else {
            self.tick_as::<false, C>(ctx)
        }
    }

    #[inline(never)]
    fn tick_as<const HAS_QUESTIONS: bool, C: ?Sized>(&mut self, ctx: &mut C) -> Status
    where
        R: Serves<C>,
    {
        let ((state, mut caller), ctx) = (self.split(), plain::hidden(ctx));
        plain::tick((state.steps, HAS_QUESTIONS), state.bytes, &mut caller, ctx)
            .or_else(|stop| self.finish_tick(ctx, stop))
    }

    #[inline(never)]
    fn finish_tick<C: ?Sized>(&mut self, ctx: &mut C, stop: plain::Stop) -> Status
    where
        R: Serves<C>,
    {
        self.with_agent(|agent, _| stop.finish(agent, ctx))
    }

    #[inline]
    pub(crate) fn with_agent<C: ?Sized, T>(
        &mut self,
        run: impl FnOnce(Agent<'_, C>, Node<'_>) -> T,
    ) -> T
    where
        R: Serves<C>,
    {
        let (State { steps, bytes }, mut caller) = self.split();
        let root = caller.linked.root();
        run(Agent { steps, bytes, user: &mut caller }, root)
    }
}

interpreted_tree!(Loaded<R>, R: Serves<C>);

impl<R: Registry> Probe for Loaded<R> {
    fn __shape(&self) -> &dyn Shape {
        &self.linked.shape
    }

    fn __visit_running(&self, visit: &mut dyn FnMut(u32)) {
        let guest = |id| R::__guest(self.slots.values.get(self.linked.guest_slot(id)?)?);
        self.state().visit_running(0, &guest, visit);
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
