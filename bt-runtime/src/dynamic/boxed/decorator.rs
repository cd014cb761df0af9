//! Nodes with one child, and those of them that need no clock.

use alloc::boxed::Box;
use core::mem;

use super::behavior::{Behavior, Child, ChildVisitor, tick_methods_from_run};
use super::env::{Env, Reporter};
use super::{Branch, Value};
use crate::Status::{self, Failure, Running, Success};

pub fn invert<'a, C: ?Sized + 'a>(child: Branch<'a, C>) -> Branch<'a, C> {
    decorate(
        MapResult {
            on_success: Failure,
            on_failure: Success,
        },
        child,
    )
}

pub fn force_success<'a, C: ?Sized + 'a>(child: Branch<'a, C>) -> Branch<'a, C> {
    decorate(
        MapResult {
            on_success: Success,
            on_failure: Success,
        },
        child,
    )
}

pub fn force_failure<'a, C: ?Sized + 'a>(child: Branch<'a, C>) -> Branch<'a, C> {
    decorate(
        MapResult {
            on_success: Failure,
            on_failure: Failure,
        },
        child,
    )
}

pub fn repeat<'a, C: ?Sized + 'a>(
    count: Option<Value<'a, C, u32>>,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    rounds(Success, count, child)
}

pub fn retry<'a, C: ?Sized + 'a>(
    count: Option<Value<'a, C, u32>>,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    rounds(Failure, count, child)
}

pub fn once<'a, C: ?Sized + 'a>(child: Branch<'a, C>) -> Branch<'a, C> {
    decorate(Once(Running), child)
}

/// A node that only gives its child's result, such as the `subtree` above a dynamic tree.
pub(in crate::dynamic) fn pass_through<'a, C: ?Sized + 'a>(child: Branch<'a, C>) -> Branch<'a, C> {
    decorate(
        MapResult {
            on_success: Success,
            on_failure: Failure,
        },
        child,
    )
}

/// What one kind of decorator does around its child.
pub(super) trait DecoratorRule<C: ?Sized>: Send + Sync {
    /// Gives the node's result if the child is not to be ticked.
    fn before(&mut self, _ctx: &C) -> Option<Status> {
        None
    }

    /// Gives the node's result from the child's.
    fn after(&mut self, status: Status, _ctx: &C) -> Status {
        status
    }

    /// The node has finished or has been halted.
    fn end_run(&mut self) {}

    /// The tree is being reset.
    fn clear_memory(&mut self) {}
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
        let status = self.rule.before(ctx).unwrap_or_else(|| {
            let status = env.tick(&mut self.child, ctx);
            self.is_child_running = status == Running;
            self.rule.after(status, ctx)
        });
        if status != Running {
            self.halt(env.reporter(), ctx);
        }
        status
    }
}

impl<C: ?Sized, R: DecoratorRule<C>> Behavior<C> for Decorator<'_, C, R> {
    tick_methods_from_run!();

    fn halt(&mut self, reporter: Option<&Reporter<'_>>, ctx: &mut C) {
        self.rule.end_run();
        if mem::take(&mut self.is_child_running) {
            self.child.halt(reporter, ctx);
        }
    }

    fn clear_memory(&mut self, _: &mut C) {
        self.rule.clear_memory();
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

struct MapResult {
    on_success: Status,
    on_failure: Status,
}

impl<C: ?Sized> DecoratorRule<C> for MapResult {
    fn after(&mut self, status: Status, _: &C) -> Status {
        match status {
            Success => self.on_success,
            Failure => self.on_failure,
            Running => Running,
        }
    }
}

fn rounds<'a, C: ?Sized + 'a>(
    repeats_on: Status,
    limit: Option<Value<'a, C, u32>>,
    child: Branch<'a, C>,
) -> Branch<'a, C> {
    let done = None;
    decorate(
        Rounds {
            repeats_on,
            limit,
            done,
        },
        child,
    )
}

struct Rounds<'a, C: ?Sized> {
    /// The child's result that calls for another round.
    repeats_on: Status,
    limit: Option<Value<'a, C, u32>>,
    /// How many rounds are over, while the node runs.
    done: Option<u32>,
}

impl<C: ?Sized> Rounds<'_, C> {
    /// Records `done`, and gives the node's result if that is enough.
    fn record(&mut self, done: u32, ctx: &C) -> Option<Status> {
        self.done = Some(done);
        (done >= self.limit.as_mut()?.get(ctx)).then_some(self.repeats_on)
    }
}

impl<C: ?Sized> DecoratorRule<C> for Rounds<'_, C> {
    fn before(&mut self, ctx: &C) -> Option<Status> {
        match self.done {
            None => self.record(0, ctx),
            Some(_) => None,
        }
    }

    fn after(&mut self, status: Status, ctx: &C) -> Status {
        if status != self.repeats_on {
            return status;
        }
        let done = self.done.unwrap_or(0).saturating_add(1);
        self.record(done, ctx).unwrap_or(Running)
    }

    fn end_run(&mut self) {
        self.done = None;
    }
}

/// The child's result, or Running until it has one.
struct Once(Status);

impl<C: ?Sized> DecoratorRule<C> for Once {
    fn before(&mut self, _: &C) -> Option<Status> {
        Some(self.0).filter(|&kept| kept != Running)
    }

    fn after(&mut self, status: Status, _: &C) -> Status {
        self.0 = status;
        status
    }

    fn clear_memory(&mut self) {
        self.0 = Running;
    }
}
