//! What every boxed node does, and how a node reaches its children.

use alloc::boxed::Box;

use super::env::{FullEnv, Reporter};
use crate::Status;
use crate::inspect::tracker::Event;
use crate::schedule::Digest;

/// A node's logic and state. Whether the node is running is for its parent to remember.
pub trait Behavior<C: ?Sized>: Send + Sync {
    /// A tick with an [`EmptyEnv`](super::env::EmptyEnv). It is a method of its own so that the
    /// usual tick passes and tests nothing.
    fn tick(&mut self, ctx: &mut C) -> Status;

    /// Any other tick.
    fn tick_with_env(&mut self, _env: &FullEnv<'_, C>, ctx: &mut C) -> Status {
        self.tick(ctx)
    }

    /// Halts the node. After a panic it is called on idle nodes too, and must call no hook then.
    fn halt(&mut self, _reporter: Option<&Reporter<'_>>, _ctx: &mut C) {}

    /// Drops what this idle node keeps between runs. The caller sees to its children.
    fn clear_memory(&mut self, _ctx: &mut C) {}

    /// Whether the child of an `uninterruptible` is running at or below this node, with no
    /// `interruptible` in between. It is asked only if [`Contents::uninterruptible`] is set.
    fn is_protected(&self) -> bool {
        false
    }

    /// Sends this idle node back to its first child if it is a `resume_sequence`. The caller sees
    /// to its children. It is called only if [`Contents::resume_sequence`] is set.
    fn forget_resume_positions(&mut self) {}

    /// Whether the tick that it is about to get does something that its state need not show.
    fn has_effect(&self) -> bool {
        false
    }

    /// Writes its own timers, counters and results.
    fn digest(&self, _digest: &mut Digest) {}

    /// Reports the running nodes below this one, which is running and has the number `id`.
    fn visit_running(&self, _id: u32, _visit: &mut dyn FnMut(u32)) {}

    /// Visits every child, left to right.
    fn visit_children(&mut self, _visit: &mut ChildVisitor<'_, C>) {}
}

pub type BoxedBehavior<'a, C> = Box<dyn Behavior<C> + 'a>;
pub type ChildVisitor<'v, C> = dyn FnMut(&mut Child<'_, C>) + 'v;

/// Writes both tick methods of a [`Behavior`] from its `run`, which is generic over the `Env`.
macro_rules! tick_methods_from_run {
    () => {
        fn tick(&mut self, ctx: &mut C) -> Status {
            self.run(super::env::EmptyEnv, ctx)
        }

        fn tick_with_env(&mut self, env: &super::env::FullEnv<'_, C>, ctx: &mut C) -> Status {
            self.run(env, ctx)
        }
    };
}
pub(super) use tick_methods_from_run;

/// A node as its parent holds it.
pub struct Child<'a, C: ?Sized> {
    pub behavior: BoxedBehavior<'a, C>,
    /// Its number in the shape, less its parent's.
    pub offset: u32,
    pub contents: Contents,
}

/// What is at or below a node. The nodes above it skip the work for what is not.
#[derive(Clone, Copy, Default)]
pub struct Contents {
    /// A node that displaces others before it starts: a task, a `finally` or a `custom`.
    pub makes_way: bool,
    /// An `uninterruptible` that no `interruptible` encloses.
    pub uninterruptible: bool,
    pub resume_sequence: bool,
}

impl Contents {
    pub fn union(self, other: Self) -> Self {
        Self {
            makes_way: self.makes_way || other.makes_way,
            uninterruptible: self.uninterruptible || other.uninterruptible,
            resume_sequence: self.resume_sequence || other.resume_sequence,
        }
    }
}

impl<C: ?Sized> Child<'_, C> {
    /// Halts the child, which is running. `reporter` is the parent's.
    #[inline]
    pub fn halt(&mut self, reporter: Option<&Reporter<'_>>, ctx: &mut C) {
        match reporter {
            None => self.behavior.halt(None, ctx),
            Some(reporter) => self.halt_reported(reporter, ctx),
        }
    }

    #[inline(never)]
    fn halt_reported(&mut self, parent: &Reporter<'_>, ctx: &mut C) {
        let reporter = parent.for_child(self.offset);
        self.behavior.halt(Some(&reporter), ctx);
        reporter.report(Event::Halt);
    }

    /// Halts every node, since a panic may have left one running without its parent's knowledge.
    pub fn halt_every_node(&mut self, ctx: &mut C) {
        self.behavior
            .visit_children(&mut |child| child.halt_every_node(ctx));
        self.behavior.halt(None, ctx);
    }

    /// Makes the child, which is idle, equal to a new one.
    pub fn clear_memory(&mut self, ctx: &mut C) {
        self.behavior
            .visit_children(&mut |child| child.clear_memory(ctx));
        self.behavior.clear_memory(ctx);
    }

    /// See [`Behavior::is_protected`].
    pub fn is_protected(&self) -> bool {
        self.contents.uninterruptible && self.behavior.is_protected()
    }

    /// Sends every `resume_sequence` in the child, which is idle, back to its first child.
    pub fn forget_resume_positions(&mut self) {
        if self.contents.resume_sequence {
            self.behavior
                .visit_children(&mut |child| child.forget_resume_positions());
            self.behavior.forget_resume_positions();
        }
    }

    /// Reports the child, which is running, after the running nodes below it.
    pub fn visit_running(&self, parent: u32, visit: &mut dyn FnMut(u32)) {
        self.behavior.visit_running(parent + self.offset, visit);
        visit(parent + self.offset);
    }

    pub fn digest(&mut self, digest: &mut Digest) {
        self.behavior.digest(digest);
        self.behavior
            .visit_children(&mut |child| child.digest(digest));
    }
}
