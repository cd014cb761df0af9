//! A whole tree with a state of its own, as one step of a program.

use super::{AnyChildren, Hook, Reporter};
use crate::inspect::probe::Probe;
use crate::inspect::tracker::watching;
use crate::machine::halt::Halt;
use crate::machine::parameters::ArgumentsOf;
use crate::machine::region::Region;
use crate::machine::state::Memory;
use crate::machine::storage::{Generated, Machine, Storage};
use crate::machine::subtree;
use crate::machine::watch::Silent;
use crate::machine::way::MakeWay;
use crate::schedule::Digest;
use crate::{Children, Status};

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

pub fn guest_hook<C: ?Sized, T: Machine<Root: Halt<C>>>(tree: &mut T, hook: Hook<'_>, ctx: &mut C) {
    let storage = tree.__storage_mut();
    match hook {
        Hook::Halt(None) => storage.halt(Silent, ctx),
        Hook::Halt(Some(root)) => {
            watching(root.node, T::TABLE, root.sink, |watch| {
                storage.halt(watch, ctx);
            });
        }
        Hook::Clear => storage.reset(ctx),
        Hook::EndScope => storage.memory.end_scope(),
        Hook::Start | Hook::Tick | Hook::Schedule(_) => {}
    }
}

/// What a guest or a control gets from the nodes above it.
pub struct SubtreeEnv<'s, C: ?Sized> {
    pub(crate) above: &'s mut dyn Children<C>,
    /// That of the guest's root.
    pub(crate) reporter: Option<Reporter<'s>>,
    /// A node that an `uninterruptible` in the guest would protect has skipped its guards.
    pub(crate) is_unasked: bool,
}

impl<'s, C: ?Sized> SubtreeEnv<'s, C> {
    pub fn into_children(self) -> AnyChildren<'s, C> {
        AnyChildren(self.above)
    }

    pub fn tick<T, A>(mut self, tree: &mut T, ctx: &mut C, arguments: A) -> Status
    where
        T: Machine<Root: Halt<C>>,
        A: ArgumentsOf<T, C>,
    {
        let Storage { root: state, memory } = tree.__storage_mut();
        let is_unasked = self.is_unasked;
        match self.reporter {
            None => arguments.tick_as_guest(
                subtree::Guest::new(state, memory, Silent, &mut self, is_unasked),
                ctx,
            ),
            Some(root) => watching(root.node, T::TABLE, root.sink, |watch| {
                arguments.tick_as_guest(
                    subtree::Guest::new(
                        state,
                        memory,
                        watch.scheduled(root.schedule),
                        &mut self,
                        is_unasked,
                    ),
                    ctx,
                )
            }),
        }
    }

    /// An inline tree holds its leaves, and so cannot be ticked through its storage alone.
    pub fn tick_without_arguments<T: Generated<C>>(mut self, tree: &mut T, ctx: &mut C) -> Status {
        let is_unasked = self.is_unasked;
        match self.reporter {
            None => tree.tick_with(&mut self, is_unasked, Silent, ctx),
            Some(root) => watching(root.node, T::TABLE, root.sink, |watch| {
                tree.tick_with(&mut self, is_unasked, watch.scheduled(root.schedule), ctx)
            }),
        }
    }
}

impl<C: ?Sized> MakeWay<C> for SubtreeEnv<'_, C> {
    fn make_way(&mut self, ctx: &mut C) {
        self.above.make_way(ctx);
    }
}
