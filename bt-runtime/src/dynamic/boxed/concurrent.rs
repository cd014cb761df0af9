//! `parallel`, `race` and `custom`, whose children can run at the same time.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::hash::Hash;
use core::mem;

use super::behavior::{Behavior, Child, ChildVisitor, tick_methods_from_run};
use super::env::{Env, Reporter};
use super::{Branch, Variables};
use crate::control::Sealed;
use crate::schedule::Digest;
use crate::{Children, Control, Status};

/// `k` is from 1 to the number of children, and by default all of them.
pub fn parallel<'a, C: ?Sized + 'a>(
    k: Option<usize>,
    children: Vec<Branch<'a, C>>,
) -> Branch<'a, C> {
    let k = k.unwrap_or(children.len());
    Branch::composite(children, |all| Parallel::boxed(k, all.len() - k + 1, all))
}

pub fn race<'a, C: ?Sized + 'a>(children: Vec<Branch<'a, C>>) -> Branch<'a, C> {
    Branch::composite(children, |all| Parallel::boxed(1, 1, all))
}

pub fn custom<'a, C: ?Sized + 'a, T: Control<C> + Send + Sync + 'a>(
    make: impl FnMut(&C, &Variables<'_>) -> T + Send + Sync + 'a,
    children: Vec<Branch<'a, C>>,
) -> Branch<'a, C> {
    let mut branch = Branch::composite(children, |all| {
        Box::new(Custom {
            make,
            control: None,
            is_running: false,
            children: ConcurrentChildren::new(all),
        })
    });
    branch.contents.makes_way = true;
    branch
}

/// Children, each with its last status in this run.
struct ConcurrentChildren<'a, C: ?Sized> {
    nodes: Box<[Child<'a, C>]>,
    statuses: Box<[Option<Status>]>,
}

impl<'a, C: ?Sized> ConcurrentChildren<'a, C> {
    fn new(children: Vec<Child<'a, C>>) -> Self {
        Self {
            statuses: children.iter().map(|_| None).collect(),
            nodes: children.into(),
        }
    }

    fn is_running(&self, index: usize) -> bool {
        self.statuses.get(index) == Some(&Some(Status::Running))
    }

    fn tick(&mut self, index: usize, env: impl Env<C>, ctx: &mut C) -> Status {
        let status = env.tick(&mut self.nodes[index], ctx);
        self.statuses[index] = Some(status);
        status
    }

    fn halt(&mut self, index: usize, reporter: Option<&Reporter<'_>>, ctx: &mut C) {
        if self.statuses.get_mut(index).and_then(Option::take) == Some(Status::Running) {
            self.nodes[index].halt(reporter, ctx);
        }
    }

    fn halt_all(&mut self, reporter: Option<&Reporter<'_>>, ctx: &mut C) {
        for index in 0..self.nodes.len() {
            self.halt(index, reporter, ctx);
        }
    }

    fn visit_running(&self, id: u32, visit: &mut dyn FnMut(u32)) {
        for (index, child) in self.nodes.iter().enumerate() {
            if self.is_running(index) {
                child.visit_running(id, visit);
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct ResultCounts {
    successes: usize,
    failures: usize,
}

/// Ends as soon as enough children have succeeded, or enough have failed. A `race` needs one.
struct Parallel<'a, C: ?Sized> {
    children: ConcurrentChildren<'a, C>,
    needed: ResultCounts,
    counted: ResultCounts,
}

impl<'a, C: ?Sized> Parallel<'a, C> {
    fn boxed(successes: usize, failures: usize, children: Vec<Child<'a, C>>) -> Box<Self> {
        Box::new(Self {
            children: ConcurrentChildren::new(children),
            needed: ResultCounts {
                successes,
                failures,
            },
            counted: ResultCounts::default(),
        })
    }

    fn run(&mut self, env: impl Env<C>, ctx: &mut C) -> Status {
        for index in 0..self.children.nodes.len() {
            if self.children.statuses[index].is_some_and(|status| status != Status::Running) {
                continue;
            }
            let status = self.children.tick(index, env, ctx);
            let (count, needed) = match status {
                Status::Success => (&mut self.counted.successes, self.needed.successes),
                Status::Failure => (&mut self.counted.failures, self.needed.failures),
                Status::Running => continue,
            };
            *count += 1;
            if *count >= needed {
                self.halt(env.reporter(), ctx);
                return status;
            }
        }
        Status::Running
    }
}

impl<C: ?Sized> Behavior<C> for Parallel<'_, C> {
    tick_methods_from_run!();

    fn halt(&mut self, reporter: Option<&Reporter<'_>>, ctx: &mut C) {
        self.counted = ResultCounts::default();
        self.children.halt_all(reporter, ctx);
    }

    fn digest(&self, digest: &mut Digest) {
        self.children.statuses.hash(digest);
    }

    fn is_protected(&self) -> bool {
        self.children.nodes.iter().any(Child::is_protected)
    }

    fn visit_running(&self, id: u32, visit: &mut dyn FnMut(u32)) {
        self.children.visit_running(id, visit);
    }

    fn visit_children(&mut self, visit: &mut ChildVisitor<'_, C>) {
        self.children.nodes.iter_mut().for_each(visit);
    }
}

struct Custom<'a, C: ?Sized, F, T> {
    make: F,
    control: Option<T>,
    is_running: bool,
    children: ConcurrentChildren<'a, C>,
}

impl<C: ?Sized, F: FnMut(&C, &Variables<'_>) -> T, T: Control<C>> Custom<'_, C, F, T> {
    fn run(&mut self, env: impl Env<C>, ctx: &mut C) -> Status {
        let control = self
            .control
            .get_or_insert_with(|| (self.make)(ctx, env.variables()));
        let children = &mut self.children;
        self.is_running = true;
        let status = control.tick(&mut ControlledChildren { children, env }, ctx);
        if status != Status::Running {
            self.is_running = false;
            self.children.halt_all(env.reporter(), ctx);
        } else if let Some(schedule) = env.schedule() {
            schedule.ask(control.next_tick_due(ctx));
        }
        status
    }
}

impl<C: ?Sized, F, T> Behavior<C> for Custom<'_, C, F, T>
where
    F: FnMut(&C, &Variables<'_>) -> T + Send + Sync,
    T: Control<C> + Send + Sync,
{
    tick_methods_from_run!();

    fn halt(&mut self, reporter: Option<&Reporter<'_>>, ctx: &mut C) {
        self.children.halt_all(reporter, ctx);
        if let (true, Some(control)) = (mem::take(&mut self.is_running), &mut self.control) {
            control.halt(ctx);
        }
    }

    fn has_effect(&self) -> bool {
        !self.is_running
    }

    fn clear_memory(&mut self, _: &mut C) {
        self.control = None;
    }

    fn is_protected(&self) -> bool {
        self.children.nodes.iter().any(Child::is_protected)
    }

    fn visit_running(&self, id: u32, visit: &mut dyn FnMut(u32)) {
        self.children.visit_running(id, visit);
    }

    fn visit_children(&mut self, visit: &mut ChildVisitor<'_, C>) {
        self.children.nodes.iter_mut().for_each(visit);
    }
}

/// The children as a [`Control`] sees them.
struct ControlledChildren<'s, 'a, C: ?Sized, P> {
    children: &'s mut ConcurrentChildren<'a, C>,
    env: P,
}

impl<C: ?Sized, P> Sealed for ControlledChildren<'_, '_, C, P> {}

impl<C: ?Sized, P: Env<C>> Children<C> for ControlledChildren<'_, '_, C, P> {
    fn count(&self) -> usize {
        self.children.nodes.len()
    }

    fn is_running(&self, index: usize) -> bool {
        self.children.is_running(index)
    }

    fn tick(&mut self, index: usize, ctx: &mut C) -> Status {
        if index < self.count() {
            self.children.tick(index, self.env, ctx)
        } else {
            Status::Failure
        }
    }

    fn halt(&mut self, index: usize, ctx: &mut C) {
        self.children.halt(index, self.env.reporter(), ctx);
    }

    fn make_way(&mut self, ctx: &mut C) {
        self.env.make_way(ctx);
    }

    fn reset(&mut self, index: usize, ctx: &mut C) {
        self.halt(index, ctx);
        if let Some(child) = self.children.nodes.get_mut(index) {
            child.clear_memory(ctx);
        }
    }
}
