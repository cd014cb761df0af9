//! What all nodes with one child share.

use alloc::boxed::Box;
use core::mem;

use super::Branch;
use super::behavior::{Behavior, Child, ChildVisitor, tick_methods_from_run};
use super::env::{Env, Reporter};
use crate::Status;
use crate::schedule::Digest;

/// What one kind of decorator does around its child.
pub(super) trait DecoratorRule<C: ?Sized>: Send + Sync {
    /// Whether the node is protected for as long as its child runs.
    const PROTECTS: bool = false;

    /// Gives the node's result. If that ends the run, the caller halts the child.
    fn tick(&mut self, child: OnlyChild<'_, '_, C>, env: impl Env<C>, ctx: &mut C) -> Status;

    /// The node has finished or has been halted, and its child is idle. After a panic it is called
    /// on idle nodes too.
    fn end_run(&mut self, _child: &mut Child<'_, C>, _ctx: &mut C) {}

    /// The node is being reset.
    fn clear_memory(&mut self) {}

    fn digest(&self, _digest: &mut Digest) {}
}

/// The child of a decorator, during a tick.
pub(super) struct OnlyChild<'s, 'a, C: ?Sized> {
    pub node: &'s mut Child<'a, C>,
    is_running: &'s mut bool,
}

impl<C: ?Sized> OnlyChild<'_, '_, C> {
    pub fn is_running(&self) -> bool {
        *self.is_running
    }

    #[inline]
    pub fn tick(&mut self, env: impl Env<C>, ctx: &mut C) -> Status {
        let status = env.tick(self.node, ctx);
        *self.is_running = status == Status::Running;
        status
    }
}

pub(super) fn decorate<'a, C: ?Sized + 'a>(
    rule: impl DecoratorRule<C> + 'a,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    Branch::decorator(child, |child| {
        Box::new(Decorator {
            rule,
            child,
            is_child_running: false,
        })
    })
}

struct Decorator<'a, C: ?Sized, R> {
    rule: R,
    child: Child<'a, C>,
    is_child_running: bool,
}

impl<C: ?Sized, R: DecoratorRule<C>> Decorator<'_, C, R> {
    fn run(&mut self, env: impl Env<C>, ctx: &mut C) -> Status {
        let child = OnlyChild {
            node: &mut self.child,
            is_running: &mut self.is_child_running,
        };
        let status = self.rule.tick(child, env, ctx);
        if status != Status::Running {
            self.halt(env.reporter(), ctx);
        }
        status
    }
}

impl<C: ?Sized, R: DecoratorRule<C>> Behavior<C> for Decorator<'_, C, R> {
    tick_methods_from_run!();

    fn halt(&mut self, reporter: Option<&Reporter<'_>>, ctx: &mut C) {
        if mem::take(&mut self.is_child_running) {
            self.child.halt(reporter, ctx);
        }
        self.rule.end_run(&mut self.child, ctx);
    }

    fn clear_memory(&mut self, _: &mut C) {
        self.rule.clear_memory();
    }

    fn digest(&self, digest: &mut Digest) {
        self.rule.digest(digest);
    }

    fn is_protected(&self) -> bool {
        self.is_child_running && (R::PROTECTS || self.child.is_protected())
    }

    fn visit_running(&self, id: u32, visit: &mut dyn FnMut(u32)) {
        if self.is_child_running {
            self.child.visit_running(id, visit);
        }
    }

    fn visit_children(&mut self, visit: &mut ChildVisitor<'_, C>) {
        visit(&mut self.child);
    }
}
