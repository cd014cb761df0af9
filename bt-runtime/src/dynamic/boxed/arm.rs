//! Children that have a score or a weight.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::env::Env;
use super::{Branch, Value};
use crate::Random;

/// A child with its score or weight.
pub struct Arm<'a, C: ?Sized, V> {
    value: Value<'a, C, V>,
    child: Branch<'a, C>,
}

pub fn score<'a, C: ?Sized>(value: Value<'a, C, f32>, child: Branch<'a, C>) -> Arm<'a, C, f32> {
    Arm { value, child }
}

pub fn weight<'a, C: ?Sized>(value: Value<'a, C, u16>, child: Branch<'a, C>) -> Arm<'a, C, u16> {
    Arm { value, child }
}

impl<'a, C: ?Sized, V> Arm<'a, C, V> {
    pub(super) fn unzip(arms: Vec<Self>) -> (Vec<Value<'a, C, V>>, Vec<Branch<'a, C>>) {
        arms.into_iter().map(|arm| (arm.value, arm.child)).unzip()
    }
}

pub(super) struct WeightedDraw<'a, C: ?Sized> {
    weights: Vec<Value<'a, C, u16>>,
    /// Room for the cumulative weights, so that each is read once and a draw does not allocate.
    sums: Box<[u64]>,
}

impl<'a, C: Random + ?Sized> WeightedDraw<'a, C> {
    pub fn new(weights: Vec<Value<'a, C, u16>>) -> Self {
        Self {
            sums: weights.iter().map(|_| 0).collect(),
            weights,
        }
    }

    /// Draws the index of a candidate, unless their weights are all 0. It reads no other weights.
    pub fn draw(
        &mut self,
        is_candidate: impl Fn(usize) -> bool,
        env: impl Env<C>,
        ctx: &mut C,
    ) -> Option<usize> {
        let mut total = 0;
        for (index, (weight, sum)) in self.weights.iter_mut().zip(&mut self.sums).enumerate() {
            if is_candidate(index) {
                total += u64::from(weight.get(ctx, env.variables()));
            }
            *sum = total;
        }
        let drawn = (total > 0).then(|| (u64::from(ctx.next_u32()) * total) >> 32)?;
        env.note_effect();
        Some(self.sums.partition_point(|&sum| sum <= drawn))
    }
}
