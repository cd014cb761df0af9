//! `if_else`, `switch`, `utility` and `random`, which pick one child and give its result.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::behavior::{Behavior, Child, ChildVisitor, tick_methods_from_run};
use super::env::{Env, Reporter};
use super::{Branch, Value};
use crate::{Random, Status};

/// A child with its score or weight.
pub struct Arm<'a, C: ?Sized, V> {
    value: Value<'a, C, V>,
    child: Branch<'a, C>,
}

impl<'a, C: ?Sized, V> Arm<'a, C, V> {
    fn unzip(arms: Vec<Self>) -> (Vec<Value<'a, C, V>>, Vec<Branch<'a, C>>) {
        arms.into_iter().map(|arm| (arm.value, arm.child)).unzip()
    }
}

/// The children are the condition and the two branches.
pub fn if_else<'a, C: ?Sized + 'a>(children: Vec<Branch<'a, C>>) -> Branch<'a, C> {
    choice(IfElse, children)
}

pub fn switch<'a, C: ?Sized + 'a>(
    pick: impl FnMut(&C) -> usize + Send + Sync + 'a,
    cases: Vec<Branch<'a, C>>,
) -> Branch<'a, C> {
    choice(Switch(pick), cases)
}

pub fn utility<'a, C: ?Sized + 'a>(arms: Vec<Arm<'a, C, f32>>) -> Branch<'a, C> {
    let (scores, children) = Arm::unzip(arms);
    choice(Utility { scores }, children)
}

pub fn random<'a, C: Random + ?Sized + 'a>(arms: Vec<Arm<'a, C, u16>>) -> Branch<'a, C> {
    let sums = arms.iter().map(|_| 0).collect();
    let (weights, children) = Arm::unzip(arms);
    choice(WeightedDraw { weights, sums }, children)
}

pub fn score<'a, C: ?Sized>(score: Value<'a, C, f32>, child: Branch<'a, C>) -> Arm<'a, C, f32> {
    Arm {
        value: score,
        child,
    }
}

pub fn weight<'a, C: ?Sized>(weight: Value<'a, C, u16>, child: Branch<'a, C>) -> Arm<'a, C, u16> {
    Arm {
        value: weight,
        child,
    }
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

impl<C: ?Sized, F: FnMut(&C) -> usize + Send + Sync> ChoiceRule<C> for Switch<F> {
    fn pick(
        &mut self,
        children: &mut [Child<'_, C>],
        _: Option<usize>,
        _: impl Env<C>,
        ctx: &mut C,
    ) -> Option<usize> {
        Some((self.0)(ctx)).filter(|&index| index < children.len())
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
        _: impl Env<C>,
        ctx: &mut C,
    ) -> Option<usize> {
        let scores = self
            .scores
            .iter_mut()
            .map(|score| score.get(ctx))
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

struct WeightedDraw<'a, C: ?Sized> {
    weights: Vec<Value<'a, C, u16>>,
    /// Room for the cumulative weights, so that each is read once and a draw does not allocate.
    sums: Box<[u64]>,
}

impl<C: Random + ?Sized> ChoiceRule<C> for WeightedDraw<'_, C> {
    fn pick(
        &mut self,
        _: &mut [Child<'_, C>],
        running: Option<usize>,
        _: impl Env<C>,
        ctx: &mut C,
    ) -> Option<usize> {
        if running.is_some() {
            return running;
        }
        let mut total = 0;
        for (weight, sum) in self.weights.iter_mut().zip(&mut self.sums) {
            total += u64::from(weight.get(ctx));
            *sum = total;
        }
        let drawn = (total > 0).then(|| (u64::from(ctx.next_u32()) * total) >> 32)?;
        Some(self.sums.partition_point(|&sum| sum <= drawn))
    }
}

fn choice<'a, C: ?Sized + 'a>(
    rule: impl ChoiceRule<C> + 'a,
    children: Vec<Branch<'a, C>>,
) -> Branch<'a, C> {
    Branch::composite(children, |children| {
        Box::new(Choice {
            rule,
            children: children.into(),
            running: None,
        })
    })
}

struct Choice<'a, C: ?Sized, R> {
    rule: R,
    children: Box<[Child<'a, C>]>,
    running: Option<usize>,
}

impl<C: ?Sized, R: ChoiceRule<C>> Choice<'_, C, R> {
    fn run(&mut self, env: impl Env<C>, ctx: &mut C) -> Status {
        let picked = self.rule.pick(&mut self.children, self.running, env, ctx);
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

impl<C: ?Sized, R: ChoiceRule<C>> Behavior<C> for Choice<'_, C, R> {
    tick_methods_from_run!();

    fn halt(&mut self, reporter: Option<&Reporter<'_>>, ctx: &mut C) {
        if let Some(index) = self.running.take() {
            self.children[index].halt(reporter, ctx);
        }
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
