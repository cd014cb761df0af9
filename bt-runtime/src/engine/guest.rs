//! A whole tree with a state of its own, as one node of a program.

use super::{Lanes, Reporter};
use crate::Status;
use crate::inspect::Node;
use crate::inspect::probe::Probe;
use crate::inspect::tracker::watching;
use crate::machine::halt::Halt;
use crate::machine::parameters::ArgumentsOf;
use crate::machine::region::Region;
use crate::machine::storage::{Generated, Machine, Storage};
use crate::machine::subtree;
use crate::machine::watch::Silent;
use crate::machine::way::MakeWay;
use crate::schedule::Digest;

/// What can be asked of a guest without a context.
pub trait Guest {
    fn visit_running(&self, visit: &mut dyn FnMut(u32));
    fn is_protected(&self) -> bool;
    fn digest(&self, digest: &mut Digest);
}

impl<T: Machine> Guest for T {
    fn visit_running(&self, visit: &mut dyn FnMut(u32)) {
        self.__visit_running(visit);
    }

    fn is_protected(&self) -> bool {
        self.__storage().root.is_protected()
    }

    fn digest(&self, digest: &mut Digest) {
        self.__storage().digest(digest);
    }
}

/// A generated tree that can be a guest with the arguments `A`. With the tree as `Self`, rustc does
/// not guess one from the arguments after it has rejected the user's.
pub trait TakesArguments<C: ?Sized, A> {
    /// Ticks a guest that is running and not observed, and that has nothing to displace.
    fn tick_in_place(&mut self, ctx: &mut C, arguments: A) -> Status;

    /// Ticks a guest that may be observed, or may displace nodes of the outer tree through `lanes`.
    fn tick_inside(&mut self, lanes: Lanes<'_, '_, C>, ctx: &mut C, arguments: A) -> Status;
}

impl<C: ?Sized, T: Machine<Root: Halt<C>>, A: ArgumentsOf<T, C>> TakesArguments<C, A> for T {
    #[inline]
    fn tick_in_place(&mut self, ctx: &mut C, arguments: A) -> Status {
        tick_unobserved(self, ctx, arguments, &mut (), false)
    }

    #[inline]
    fn tick_inside(&mut self, mut lanes: Lanes<'_, '_, C>, ctx: &mut C, arguments: A) -> Status {
        let (is_unasked, schedule) = (lanes.inside.is_unasked, lanes.inside.schedule);
        let Some(root) = lanes.reporter_for::<T>() else {
            return tick_unobserved(self, ctx, arguments, &mut lanes, is_unasked);
        };
        let Storage { root: state, memory } = self.__storage_mut();
        watching(root.node, T::TABLE, root.sink, |watch| {
            let watch = watch.scheduled(schedule);
            let guest = subtree::Guest::new(state, memory, watch, &mut lanes, is_unasked);
            arguments.tick_as_guest(guest, ctx)
        })
    }
}

#[inline]
fn tick_unobserved<C: ?Sized, T: Machine<Root: Halt<C>>>(
    tree: &mut T,
    ctx: &mut C,
    arguments: impl ArgumentsOf<T, C>,
    outer: &mut dyn MakeWay<C>,
    is_unasked: bool,
) -> Status {
    let Storage { root: state, memory } = tree.__storage_mut();
    arguments.tick_as_guest(subtree::Guest::new(state, memory, Silent, outer, is_unasked), ctx)
}

impl<'i, C: ?Sized> Lanes<'i, '_, C> {
    /// Where the guest's events go. A scheduled tick without an observer discards them, which
    /// spares a third copy of the guest's code.
    #[inline]
    fn reporter_for<T: Machine>(&self) -> Option<Reporter<'i>> {
        let unheard = |_| Reporter { sink: &|_, _| {}, node: Node::new(T::TABLE, 0) };
        self.inside.guest_reporter().or_else(|| self.inside.schedule.map(unheard))
    }

    /// Ticks a guest that takes no arguments. It may be an inline tree, whose leaves are not in its
    /// storage.
    pub(crate) fn tick_whole_guest<T: Generated<C>>(mut self, tree: &mut T, ctx: &mut C) -> Status {
        let (is_unasked, schedule) = (self.inside.is_unasked, self.inside.schedule);
        match self.reporter_for::<T>() {
            None => tree.tick_with(&mut self, is_unasked, Silent, ctx),
            Some(root) => watching(root.node, T::TABLE, root.sink, |watch| {
                tree.tick_with(&mut self, is_unasked, watch.scheduled(schedule), ctx)
            }),
        }
    }
}
