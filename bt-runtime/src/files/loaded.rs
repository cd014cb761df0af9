//! One agent's tree.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec;
use core::{fmt, iter};

use super::link::Linked;
use super::slots::{Slots, index_of};
use super::user_code::Caller;
use super::{Registry, Serves};
use crate::Status;
use crate::engine::{Agent, State, UserCode, interpreted_tree};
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
    /// The interpreter's state, and then the indices of [`Slots`].
    bytes: Box<[u8]>,
    values: Box<[R::__Data]>,
}

impl<R: Registry> Loaded<R> {
    pub(super) fn new(linked: &Arc<Linked>) -> Self {
        let mut tree = Self {
            linked: linked.clone(),
            bytes: vec![0; linked.bytes + 2 * linked.keys].into(),
            values: iter::repeat_with(R::__Data::default).take(linked.slots).collect(),
        };
        for &(key, own_type) in &linked.guests {
            tree.split().1.slots.insert(key, R::__default(own_type).unwrap_or_default());
        }
        tree
    }

    #[inline]
    pub(super) fn split(&mut self) -> (State<'_, &mut [u8]>, Caller<'_, R>) {
        let (linked, values) = (&*self.linked, &mut self.values);
        let (bytes, indices) = self.bytes.split_at_mut(linked.bytes);
        (State { steps: &linked.steps, bytes }, Caller { linked, slots: Slots { values, indices } })
    }

    pub(super) fn state(&self) -> State<'_, &[u8]> {
        State { steps: &self.linked.steps, bytes: &self.bytes[..self.linked.bytes] }
    }

    pub(super) fn value(&self, key: u32) -> Option<&R::__Data> {
        self.values.get(index_of(&self.bytes[self.linked.bytes..], key))
    }

    #[inline]
    fn plain_tick<C: ?Sized>(&mut self, ctx: &mut C) -> Status
    where
        R: Serves<C>,
    {
        let (state, mut caller) = self.split();
        caller.tick(state.steps, state.bytes, ctx)
    }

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
        let guest = |id| R::__guest(self.value(self.linked.guest_key(id)?)?);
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
