//! `if_else`, `switch`, `utility`, their `memory_` forms and `random`, which pick one child and
//! give its result.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::arm::WeightedDraw;
use super::behavior::{Behavior, Child, ChildVisitor, tick_methods_from_run};
use super::env::{Env, Reporter};
use super::{Arm, Branch, Value, Variables};
use crate::{Random, Status};

/// The children are the condition and the two branches.
pub fn if_else<'a, C: ?Sized + 'a>(children: Vec<Branch<'a, C>>) -> Branch<'a, C> {
    reactive(IfElse, children)
}

pub fn memory_if_else<'a, C: ?Sized + 'a>(children: Vec<Branch<'a, C>>) -> Branch<'a, C> {
    choice::<C, WHEN_IDLE>(IfElse, children)
}

pub fn switch<'a, C: ?Sized + 'a>(
    pick: impl FnMut(&C, &Variables<'_>) -> usize + Send + Sync + 'a,
    cases: Vec<Branch<'a, C>>,
) -> Branch<'a, C> {
    reactive(Switch(pick), cases)
}

pub fn memory_switch<'a, C: ?Sized + 'a>(
    pick: impl FnMut(&C, &Variables<'_>) -> usize + Send + Sync + 'a,
    cases: Vec<Branch<'a, C>>,
) -> Branch<'a, C> {
    choice::<C, WHEN_IDLE>(Switch(pick), cases)
}

pub fn utility<'a, C: ?Sized + 'a>(arms: Vec<Arm<'a, C, f32>>) -> Branch<'a, C> {
    let (scores, children) = Arm::unzip(arms);
    reactive(Utility { scores }, children)
}

pub fn memory_utility<'a, C: ?Sized + 'a>(arms: Vec<Arm<'a, C, f32>>) -> Branch<'a, C> {
    let (scores, children) = Arm::unzip(arms);
    choice::<C, WHEN_IDLE>(Utility { scores }, children)
}

pub fn random<'a, C: Random + ?Sized + 'a>(arms: Vec<Arm<'a, C, u16>>) -> Branch<'a, C> {
    let (weights, children) = Arm::unzip(arms);
    choice::<C, WHEN_IDLE>(WeightedDraw::new(weights), children)
}

/// How a [`Choice`] picks.
trait ChoiceRule<C: ?Sized>: Send + Sync {
    fn pick(
        &mut self,
        children: &mut [Child<'_, C>],
        running: Option<usize>,
        env: impl Env<C>,
        ctx: &mut C,
    ) -> Option<usize>;
}

struct IfElse;

impl<C: ?Sized> ChoiceRule<C> for IfElse {
    fn pick(
        &mut self,
        children: &mut [Child<'_, C>],
        _: Option<usize>,
        env: impl Env<C>,
        ctx: &mut C,
    ) -> Option<usize> {
        let holds = env.tick(&mut children[0], ctx) == Status::Success;
        Some(if holds { 1 } else { 2 })
    }
}

struct Switch<F>(F);

impl<C: ?Sized, F: FnMut(&C, &Variables<'_>) -> usize + Send + Sync> ChoiceRule<C> for Switch<F> {
    fn pick(
        &mut self,
        children: &mut [Child<'_, C>],
        _: Option<usize>,
        env: impl Env<C>,
        ctx: &mut C,
    ) -> Option<usize> {
        Some((self.0)(ctx, env.variables())).filter(|&index| index < children.len())
    }
}

struct Utility<'a, C: ?Sized> {
    scores: Vec<Value<'a, C, f32>>,
}

impl<C: ?Sized> ChoiceRule<C> for Utility<'_, C> {
    fn pick(
        &mut self,
        _: &mut [Child<'_, C>],
        running: Option<usize>,
        env: impl Env<C>,
        ctx: &mut C,
    ) -> Option<usize> {
        let scores = self
            .scores
            .iter_mut()
            .map(|score| score.get(ctx, env.variables()))
            .enumerate();
        let rank = |&(index, score): &(usize, f32)| (score, Some(index) == running);
        let (best, _) = scores
            .filter(|(_, score)| !score.is_nan())
            .reduce(|best, next| {
                if rank(&next) > rank(&best) {
                    next
                } else {
                    best
                }
            })?;
        Some(best)
    }
}

impl<C: Random + ?Sized> ChoiceRule<C> for WeightedDraw<'_, C> {
    fn pick(
        &mut self,
        _: &mut [Child<'_, C>],
        _: Option<usize>,
        env: impl Env<C>,
        ctx: &mut C,
    ) -> Option<usize> {
        self.draw(|_| true, env, ctx)
    }
}

// When a `Choice` picks.
const EVERY_TICK: u8 = 0;
const UNLESS_PROTECTED: u8 = 1;
const WHEN_IDLE: u8 = 2;

fn reactive<'a, C: ?Sized + 'a>(
    rule: impl ChoiceRule<C> + 'a,
    children: Vec<Branch<'a, C>>,
) -> Branch<'a, C> {
    if children.iter().any(|child| child.contents.uninterruptible) {
        choice::<C, UNLESS_PROTECTED>(rule, children)
    } else {
        choice::<C, EVERY_TICK>(rule, children)
    }
}

fn choice<'a, C: ?Sized + 'a, const PICKS: u8>(
    rule: impl ChoiceRule<C> + 'a,
    children: Vec<Branch<'a, C>>,
) -> Branch<'a, C> {
    Branch::composite(children, |children| {
        Box::new(Choice::<_, _, PICKS> {
            rule,
            children: children.into(),
            running: None,
        })
    })
}

struct Choice<'a, C: ?Sized, R, const PICKS: u8> {
    rule: R,
    children: Box<[Child<'a, C>]>,
    running: Option<usize>,
}

impl<C: ?Sized, R: ChoiceRule<C>, const PICKS: u8> Choice<'_, C, R, PICKS> {
    fn run(&mut self, env: impl Env<C>, ctx: &mut C) -> Status {
        let stays = (PICKS == WHEN_IDLE && self.running.is_some())
            || (PICKS == UNLESS_PROTECTED && self.is_protected());
        let picked = if stays {
            self.running
        } else {
            self.rule.pick(&mut self.children, self.running, env, ctx)
        };
        if picked != self.running {
            self.halt(env.reporter(), ctx);
        }
        let Some(index) = picked else {
            return Status::Failure;
        };
        let status = env.tick(&mut self.children[index], ctx);
        self.running = picked.filter(|_| status == Status::Running);
        status
    }
}

impl<C: ?Sized, R: ChoiceRule<C>, const PICKS: u8> Behavior<C> for Choice<'_, C, R, PICKS> {
    tick_methods_from_run!();

    fn halt(&mut self, reporter: Option<&Reporter<'_>>, ctx: &mut C) {
        if let Some(index) = self.running.take() {
            self.children[index].halt(reporter, ctx);
        }
    }

    fn is_protected(&self) -> bool {
        self.running
            .is_some_and(|index| self.children[index].is_protected())
    }

    fn visit_running(&self, id: u32, visit: &mut dyn FnMut(u32)) {
        if let Some(index) = self.running {
            self.children[index].visit_running(id, visit);
        }
    }

    fn visit_children(&mut self, visit: &mut ChildVisitor<'_, C>) {
        self.children.iter_mut().for_each(visit);
    }
}
