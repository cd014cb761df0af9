//! A generated tree inside a dynamic one.

use super::Branch;
use super::behavior::Behavior;
use super::env::{FullEnv, Reporter};
use crate::Status;
use crate::inspect::probe::Probe;
use crate::inspect::tracker::watching;
use crate::machine::home::MakeWayFn;
use crate::machine::storage::Generated;
use crate::machine::watch::Silent;
use crate::shape::Shape;

pub fn subtree<'a, C: ?Sized, T>(tree: T) -> Branch<'a, C>
where
    T: Generated<C> + Send + Sync + 'a,
{
    let mut branch = Branch::leaf(GeneratedSubtree(tree));
    branch.size = T::TABLE.describe(0).size.saturating_add(ROOT_OFFSET);
    branch.holds_task = true;
    branch
}

struct GeneratedSubtree<T>(T);

/// The root of the generated tree comes right after the `subtree` node.
const ROOT_OFFSET: u32 = 1;

impl<C: ?Sized, T: Generated<C> + Send + Sync> Behavior<C> for GeneratedSubtree<T> {
    fn tick(&mut self, ctx: &mut C) -> Status {
        self.0.tick(ctx)
    }

    fn tick_with_env(&mut self, env: &FullEnv<'_, C>, ctx: &mut C) -> Status {
        let make_way = &mut MakeWayFn(env.make_way);
        match env.reporter.map(|reporter| reporter.for_child(ROOT_OFFSET)) {
            None => self.0.tick_with(make_way, Silent, ctx),
            Some(root) => watching(root.node, T::TABLE, root.sink, |watch| {
                self.0.tick_with(make_way, watch, ctx)
            }),
        }
    }

    fn halt(&mut self, reporter: Option<&Reporter<'_>>, ctx: &mut C) {
        match reporter.map(|reporter| reporter.for_child(ROOT_OFFSET)) {
            None => self.0.halt(ctx),
            Some(root) => watching(root.node, T::TABLE, root.sink, |watch| {
                self.0.halt_with(watch, ctx);
            }),
        }
    }

    fn clear_memory(&mut self, ctx: &mut C) {
        self.0.reset(ctx);
    }

    fn visit_running(&self, id: u32, visit: &mut dyn FnMut(u32)) {
        self.0
            .__visit_running(&mut |inner| visit(id + ROOT_OFFSET + inner));
    }
}
