//! The public face of one agent's tree.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use super::instance::Instance;
use super::{Registry, Serves};
use crate::Status;
use crate::engine::{Agent, interpreted_tree};
use crate::inspect::probe::Probe;
use crate::inspect::{Inspect, Node};
use crate::shape::Shape;

/// One agent's state in a tree from a file, which [`Definition::tree`](super::Definition::tree)
/// makes. `R` is its registry, and `Compiled` is the tree that it stands in for in an
/// [`Either`](super::Either).
///
/// It is a [`Tree`](crate::Tree) with [`Inspect`], [`Observe`](crate::inspect::Observe) and
/// [`TickScheduled`](crate::TickScheduled), and allocates only when it is made. It
/// is `Send` or `Sync` if the registry's types are.
///
/// It is `Clone`, `PartialEq`, `Eq` or `Hash` if `Compiled` is. Without one, it is if all the
/// registry's types are.
pub struct Loaded<R: Registry, Compiled = R>(pub(super) Instance<R>, PhantomData<fn() -> Compiled>);

impl<R: Registry, K> Loaded<R, K> {
    pub(super) fn of(instance: Instance<R>) -> Self {
        Self(instance, PhantomData)
    }

    #[inline]
    fn plain_tick<C: ?Sized>(&mut self, ctx: &mut C) -> Status
    where
        R: Serves<C>,
    {
        self.0.tick(ctx)
    }

    #[inline]
    pub(crate) fn with_agent<C: ?Sized, T>(
        &mut self,
        run: impl FnOnce(Agent<'_, C>, Node<'_>) -> T,
    ) -> T
    where
        R: Serves<C>,
    {
        self.0.with_agent(run)
    }
}

interpreted_tree!(Loaded<R, K>, R: Serves<C>, K);

impl<R: Registry, K> Probe for Loaded<R, K> {
    fn __shape(&self) -> &dyn Shape {
        &self.0.linked.shape
    }

    fn __visit_running(&self, visit: &mut dyn FnMut(u32)) {
        let Instance { linked, slots, .. } = &self.0;
        let guest = |id| R::__guest(slots.values.get(linked.guest_slot(id)?)?);
        self.0.state().visit_running(0, &guest, visit);
    }
}

// The loader refuses a tree that holds a type which lacks one of these traits of `K`.
impl<R: Registry, K: Clone> Clone for Loaded<R, K> {
    fn clone(&self) -> Self {
        let Instance { linked, bytes, slots } = &self.0;
        Self::of(Instance { linked: linked.clone(), bytes: bytes.clone(), slots: slots.cloned() })
    }
}

impl<R: Registry, K: PartialEq> PartialEq for Loaded<R, K> {
    fn eq(&self, Self(other, _): &Self) -> bool {
        let mut values = self.0.values().zip(other.values());
        self.0.linked.has_the_nodes_of(&other.linked)
            && self.0.bytes == other.bytes
            && values.all(|pair| match pair {
                (Some(own), Some(other)) => R::__eq(own, other),
                (own, other) => own.is_none() && other.is_none(),
            })
    }
}

impl<R: Registry, K: Eq> Eq for Loaded<R, K> {}

impl<R: Registry, K: Hash> Hash for Loaded<R, K> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.bytes.hash(hasher);
        self.0.values().flatten().for_each(|value| R::__hash(value, hasher));
    }
}

impl<R: Registry, K> fmt::Debug for Loaded<R, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loaded")
            .field("root", &self.shape())
            .field("running", &self.running())
            .finish_non_exhaustive()
    }
}
