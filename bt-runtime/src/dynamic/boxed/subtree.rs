//! A generated tree inside a dynamic one.

use super::behavior::{Behavior, Contents};
use super::env::{FullEnv, Reporter};
use super::{Branch, Variables};
use crate::Status;
use crate::inspect::shape::Shape;
use crate::inspect::watch::{Silent, Watch, watching};
use crate::machine::home::MakeWay;
use crate::machine::storage::Generated;

// CONNECT(arguments): replace this trait and its impl with those of generated trees.
/// A generated tree whose parameters are the tuple `A`.
pub trait SubtreeWith<C: ?Sized, A>: Generated<C> {
    fn tick_with_arguments<K: MakeWay<C> + ?Sized, W: Watch>(
        &mut self,
        hook: &mut K,
        watch: W,
        ctx: &mut C,
        args: A,
    ) -> Status;
}

impl<C: ?Sized, T: Generated<C>> SubtreeWith<C, ()> for T {
    fn tick_with_arguments<K: MakeWay<C> + ?Sized, W: Watch>(
        &mut self,
        hook: &mut K,
        watch: W,
        ctx: &mut C,
        (): (),
    ) -> Status {
        self.tick_with(hook, watch, ctx)
    }
}

pub fn subtree<'a, C: ?Sized, T>(tree: T) -> Branch<'a, C>
where
    T: Generated<C> + Send + Sync + 'a,
{
    subtree_with(tree, |tree, ctx, env, _| match env.0 {
        None => tree.tick(ctx),
        Some(_) => env.tick(tree, ctx, ()),
    })
}

/// `tick` borrows the arguments and gives them to [`SubtreeEnv::tick`].
pub fn subtree_with<'a, C: ?Sized, T>(
    tree: T,
    tick: impl FnMut(&mut T, &mut C, SubtreeEnv<'_, C>, &Variables<'_>) -> Status + Send + Sync + 'a,
) -> Branch<'a, C>
where
    T: Generated<C> + Send + Sync + 'a,
{
    let mut branch = Branch::leaf(GeneratedSubtree { tree, tick });
    branch.size = T::TABLE.describe(0).size.saturating_add(ROOT_OFFSET);
    branch.contents = Contents {
        makes_way: true,
        // CONNECT(protection): whether `T` holds an `uninterruptible` outside any `interruptible`.
        uninterruptible: false,
        // The call for a tree that has none does nothing.
        resume_sequence: true,
    };
    branch
}

/// The root of the generated tree comes right after the `subtree` node.
const ROOT_OFFSET: u32 = 1;

/// What a generated tree gets from the boxed nodes above it.
pub struct SubtreeEnv<'s, C: ?Sized>(Option<&'s FullEnv<'s, C>>);

impl<C: ?Sized> SubtreeEnv<'_, C> {
    pub fn tick<T: SubtreeWith<C, A>, A>(mut self, tree: &mut T, ctx: &mut C, args: A) -> Status {
        let reporter = self.0.and_then(|env| env.reporter);
        match reporter.map(|reporter| reporter.for_child(ROOT_OFFSET)) {
            None => tree.tick_with_arguments(&mut self, Silent, ctx, args),
            Some(root) => watching(root.node, T::TABLE, root.sink, |watch| {
                tree.tick_with_arguments(&mut self, watch, ctx, args)
            }),
        }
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

impl<C: ?Sized, T: Generated<C> + Send + Sync, F> Behavior<C> for GeneratedSubtree<T, F>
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
            None => self.tree.halt(ctx),
            Some(root) => watching(root.node, T::TABLE, root.sink, |watch| {
                self.tree.halt_with(watch, ctx);
            }),
        }
    }

    fn clear_memory(&mut self, ctx: &mut C) {
        self.tree.reset(ctx);
    }

    fn is_protected(&self) -> bool {
        // CONNECT(protection): ask `self.tree`, which may be idle.
        false
    }

    fn forget_resume_positions(&mut self) {
        // CONNECT(positions): tell `self.tree`, which is idle.
    }

    fn visit_running(&self, id: u32, visit: &mut dyn FnMut(u32)) {
        self.tree
            .__visit_running(&mut |inner| visit(id + ROOT_OFFSET + inner));
    }
}
