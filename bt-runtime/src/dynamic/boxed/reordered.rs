//! `resume_sequence`, `random_sequence` and `random_selector`: `memory_` nodes whose run need not
//! go from the first child to the last.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::hash::Hash;

use super::arm::WeightedDraw;
use super::behavior::{Behavior, Child, ChildVisitor, tick_methods_from_run};
use super::env::{Env, Reporter};
use super::{Arm, Branch};
use crate::schedule::Digest;
use crate::{Random, Status};

/// The most children that `random_sequence` and `random_selector` take.
pub(in crate::dynamic) const MAX_RANDOM_ORDER: usize = u64::BITS as usize;

pub fn resume_sequence<'a, C: ?Sized + 'a>(children: Vec<Branch<'a, C>>) -> Branch<'a, C> {
    let order = ResumeOrder {
        position: 0,
        count: children.len(),
    };
    let mut branch = reordered(order, Status::Success, children);
    branch.contents.resume_sequence = true;
    branch
}

pub fn random_sequence<'a, C: Random + ?Sized + 'a>(arms: Vec<Arm<'a, C, u16>>) -> Branch<'a, C> {
    in_random_order(Status::Success, arms)
}

pub fn random_selector<'a, C: Random + ?Sized + 'a>(arms: Vec<Arm<'a, C, u16>>) -> Branch<'a, C> {
    in_random_order(Status::Failure, arms)
}

fn in_random_order<'a, C: Random + ?Sized + 'a>(
    continue_on: Status,
    arms: Vec<Arm<'a, C, u16>>,
) -> Branch<'a, C> {
    let (weights, children) = Arm::unzip(arms);
    let order = RandomOrder {
        weights: WeightedDraw::new(weights),
        tried: 0,
    };
    reordered(order, continue_on, children)
}

/// Which child a [`Reordered`] ticks next.
trait Order<C: ?Sized>: Send + Sync {
    /// The child after `previous`, or the first of a run. `None` ends the run.
    fn next(&mut self, previous: Option<usize>, env: impl Env<C>, ctx: &mut C) -> Option<usize>;

    fn forget_position(&mut self) {}

    fn digest(&self, _digest: &mut Digest) {}
}

struct ResumeOrder {
    /// The child that was last ticked, or 0 after the last has succeeded.
    position: usize,
    count: usize,
}

impl<C: ?Sized> Order<C> for ResumeOrder {
    fn next(&mut self, previous: Option<usize>, _: impl Env<C>, _: &mut C) -> Option<usize> {
        let next = previous.map_or(self.position, |previous| previous + 1);
        let next = (next < self.count).then_some(next);
        self.position = next.unwrap_or(0);
        next
    }

    fn forget_position(&mut self) {
        self.position = 0;
    }

    fn digest(&self, digest: &mut Digest) {
        self.position.hash(digest);
    }
}

struct RandomOrder<'a, C: ?Sized> {
    weights: WeightedDraw<'a, C>,
    /// A bit for each child that this run has finished with.
    tried: u64,
}

impl<C: Random + ?Sized> Order<C> for RandomOrder<'_, C> {
    fn next(&mut self, previous: Option<usize>, env: impl Env<C>, ctx: &mut C) -> Option<usize> {
        self.tried = previous.map_or(0, |index| self.tried | (1 << index));
        let is_untried = |index: usize| self.tried & (1 << index) == 0;
        self.weights.draw(is_untried, env, ctx)
    }
}

fn reordered<'a, C: ?Sized + 'a>(
    order: impl Order<C> + 'a,
    continue_on: Status,
    children: Vec<Branch<'a, C>>,
) -> Branch<'a, C> {
    Branch::composite(children, |children| {
        Box::new(Reordered {
            order,
            continue_on,
            children: children.into(),
            running: None,
        })
    })
}

struct Reordered<'a, C: ?Sized, O> {
    order: O,
    continue_on: Status,
    children: Box<[Child<'a, C>]>,
    running: Option<usize>,
}

impl<C: ?Sized, O: Order<C>> Reordered<'_, C, O> {
    fn run(&mut self, env: impl Env<C>, ctx: &mut C) -> Status {
        let mut next = self.running.or_else(|| self.order.next(None, env, ctx));
        while let Some(index) = next {
            let status = env.tick(&mut self.children[index], ctx);
            self.running = next.filter(|_| status == Status::Running);
            if status != self.continue_on {
                return status;
            }
            next = self.order.next(next, env, ctx);
        }
        self.continue_on
    }
}

impl<C: ?Sized, O: Order<C>> Behavior<C> for Reordered<'_, C, O> {
    tick_methods_from_run!();

    fn halt(&mut self, reporter: Option<&Reporter<'_>>, ctx: &mut C) {
        if let Some(index) = self.running.take() {
            self.children[index].halt(reporter, ctx);
        }
    }

    fn clear_memory(&mut self, _: &mut C) {
        self.order.forget_position();
    }

    fn is_protected(&self) -> bool {
        self.running
            .is_some_and(|index| self.children[index].is_protected())
    }

    fn forget_resume_positions(&mut self) {
        self.order.forget_position();
    }

    fn visit_running(&self, id: u32, visit: &mut dyn FnMut(u32)) {
        if let Some(index) = self.running {
            self.children[index].visit_running(id, visit);
        }
    }

    fn visit_children(&mut self, visit: &mut ChildVisitor<'_, C>) {
        self.children.iter_mut().for_each(visit);
    }

    fn digest(&self, digest: &mut Digest) {
        self.order.digest(digest);
    }
}
