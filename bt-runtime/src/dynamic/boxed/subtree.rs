//! A generated tree inside a dynamic one.

use super::behavior::{Behavior, Contents};
use super::env::{FullEnv, Reporter};
use super::{Branch, Variables};
use crate::Status;
use crate::inspect::probe::Probe;
use crate::inspect::tracker::watching;
use crate::machine::home::MakeWay;
use crate::machine::parameters::ArgumentsOf;
use crate::machine::region::Halt;
use crate::machine::state::{Memory, State};
use crate::machine::storage::{Generated, Machine};
use crate::machine::watch::Silent;
use crate::schedule::Digest;
use crate::shape::Shape;

pub fn subtree<'a, C: ?Sized, T>(tree: T) -> Branch<'a, C>
where
    T: Generated<C> + Send + Sync + 'a,
{
    subtree_with(tree, |tree, ctx, env, _| match env.0 {
        None => tree.tick(ctx),
        Some(_) => env.tick_without_arguments(tree, ctx),
    })
}

/// `tick` borrows the arguments and gives them to [`SubtreeEnv::tick`].
pub fn subtree_with<'a, C: ?Sized, T>(
    tree: T,
    tick: impl FnMut(&mut T, &mut C, SubtreeEnv<'_, C>, &Variables<'_>) -> Status + Send + Sync + 'a,
) -> Branch<'a, C>
where
    T: Machine<Root: Halt<C>> + Send + Sync + 'a,
{
    let mut branch = Branch::leaf(GeneratedSubtree { tree, tick });
    branch.size = T::TABLE.describe(0).size.saturating_add(ROOT_OFFSET);
    branch.contents = Contents {
        makes_way: true,
        uninterruptible: T::CAN_PROTECT,
        // The call for a tree that has none does nothing.
        resume_sequence: true,
    };
    branch
}

/// The root of the generated tree comes right after the `subtree` node.
const ROOT_OFFSET: u32 = 1;

/// What a generated tree gets from the boxed nodes above it.
pub struct SubtreeEnv<'s, C: ?Sized>(Option<&'s FullEnv<'s, C>>);

impl<'s, C: ?Sized> SubtreeEnv<'s, C> {
    pub fn tick<T, A>(mut self, tree: &mut T, ctx: &mut C, arguments: A) -> Status
    where
        T: Machine<Root: Halt<C>>,
        A: ArgumentsOf<T, C>,
    {
        let home = tree.__storage_mut();
        match self.root_reporter() {
            None => arguments.tick_as_guest(home, &mut self, Silent, ctx),
            Some(root) => watching(root.node, T::TABLE, root.sink, |watch| {
                arguments.tick_as_guest(home, &mut self, watch.scheduled(root.schedule), ctx)
            }),
        }
    }

    /// An inline tree holds its leaves, and so cannot be ticked through its storage alone.
    fn tick_without_arguments<T: Generated<C>>(mut self, tree: &mut T, ctx: &mut C) -> Status {
        match self.root_reporter() {
            None => tree.tick_with(&mut self, Silent, ctx),
            Some(root) => watching(root.node, T::TABLE, root.sink, |watch| {
                tree.tick_with(&mut self, watch.scheduled(root.schedule), ctx)
            }),
        }
    }

    fn root_reporter(&self) -> Option<Reporter<'s>> {
        Some(self.0?.reporter?.for_child(ROOT_OFFSET))
    }
}

impl<C: ?Sized> MakeWay<C> for SubtreeEnv<'_, C> {
    fn make_way(&mut self, ctx: &mut C) {
        if let Some(env) = self.0 {
            (env.make_way)(ctx);
        }
    }
}

struct GeneratedSubtree<T, F> {
    tree: T,
    tick: F,
}

impl<C: ?Sized, T: Machine<Root: Halt<C>> + Send + Sync, F> Behavior<C> for GeneratedSubtree<T, F>
where
    F: FnMut(&mut T, &mut C, SubtreeEnv<'_, C>, &Variables<'_>) -> Status + Send + Sync,
{
    fn tick(&mut self, ctx: &mut C) -> Status {
        (self.tick)(&mut self.tree, ctx, SubtreeEnv(None), Variables::NONE)
    }

    fn tick_with_env(&mut self, env: &FullEnv<'_, C>, ctx: &mut C) -> Status {
        (self.tick)(&mut self.tree, ctx, SubtreeEnv(Some(env)), env.variables)
    }

    fn halt(&mut self, reporter: Option<&Reporter<'_>>, ctx: &mut C) {
        match reporter.map(|reporter| reporter.for_child(ROOT_OFFSET)) {
            None => self.tree.__storage_mut().halt(Silent, ctx),
            Some(root) => watching(root.node, T::TABLE, root.sink, |watch| {
                self.tree.__storage_mut().halt(watch, ctx);
            }),
        }
    }

    fn clear_memory(&mut self, ctx: &mut C) {
        self.tree.__storage_mut().reset(ctx);
    }

    fn is_protected(&self) -> bool {
        self.tree.__storage().root.is_protected()
    }

    fn forget_resume_positions(&mut self) {
        self.tree.__storage_mut().memory.end_scope();
    }

    fn visit_running(&self, id: u32, visit: &mut dyn FnMut(u32)) {
        self.tree
            .__visit_running(&mut |inner| visit(id + ROOT_OFFSET + inner));
    }

    fn digest(&self, digest: &mut Digest) {
        self.tree.__storage().digest(digest);
    }
}
