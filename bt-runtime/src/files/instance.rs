//! One agent's state in a loaded tree. All kinds of agent with one registry share this code.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec;

use super::link::Linked;
use super::slots::Slots;
use super::user_code::Caller;
use super::{Registry, Serves};
use crate::Status;
use crate::engine::{Agent, State, plain};
use crate::inspect::Node;

pub struct Instance<R: Registry> {
    pub(super) linked: Arc<Linked>,
    pub(super) bytes: Box<[u8]>,
    pub(super) slots: Slots<R>,
}

impl<R: Registry> Instance<R> {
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

    /// Those of its variables and of its fixed slots, in an order that only the tree decides.
    pub(super) fn values(&self) -> impl Iterator<Item = Option<&R::__Data>> {
        let variables = (0..).take(self.linked.keys).map(|key| self.slots.variable(key));
        variables.chain(self.slots.values[self.linked.variable_slots.into()..].iter().map(Some))
    }

    #[inline]
    pub(super) fn tick<C: ?Sized>(&mut self, ctx: &mut C) -> Status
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
    pub(super) fn with_agent<C: ?Sized, T>(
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
