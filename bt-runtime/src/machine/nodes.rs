//! The arithmetic of the nodes that choose and count.

use core::ops::{BitOr, Shl};

use super::state::Idle;
use crate::{Random, Status};

/// The index that no child has.
const NO_CHILD: usize = usize::MAX;

/// The best of the children offered so far, from left to right.
pub struct Best {
    child: usize,
    score: f32,
}

impl Best {
    #[inline(always)]
    pub const fn new() -> Self {
        Self { child: NO_CHILD, score: f32::NEG_INFINITY }
    }

    #[inline(always)]
    pub const fn child(self) -> usize {
        self.child
    }

    /// A tie goes to the running child, else to the first. NaN fails both comparisons.
    #[inline]
    pub fn offer(&mut self, child: usize, is_running: bool, score: f32) {
        let wins_ties = is_running || self.child == NO_CHILD;
        if score > self.score || (wins_ties && score >= self.score) {
            *self = Self { child, score };
        }
    }
}

/// The children of a `utility_selector` that are yet to be tried in this tick.
pub struct Ranking<const N: usize> {
    /// NaN for a child that is left out.
    scores: [f32; N],
    is_running: [bool; N],
}

impl<const N: usize> Ranking<N> {
    /// A protected node reads no score, and tries only its running child.
    #[inline(always)]
    pub fn new(is_protected: bool, is_running: [bool; N], read: impl FnOnce() -> [f32; N]) -> Self {
        let only_running = || is_running.map(|runs| if runs { 0.0 } else { f32::NAN });
        Self { scores: if is_protected { only_running() } else { read() }, is_running }
    }

    /// Ticks the children from the best down, until one does not fail.
    #[inline(always)]
    pub fn try_each(mut self, mut tick: impl FnMut(&usize) -> Status) -> Status {
        loop {
            let mut best = Best::new();
            for (child, (&score, &runs)) in self.scores.iter().zip(&self.is_running).enumerate() {
                best.offer(child, runs, score);
            }
            let Some(score) = self.scores.get_mut(best.child) else { return Status::Failure };
            *score = f32::NAN;
            match tick(&best.child) {
                Status::Failure => {}
                status @ (Status::Success | Status::Running) => return status,
            }
        }
    }
}

#[inline(always)]
pub fn next_u32<C: Random + ?Sized>(ctx: &mut C) -> u32 {
    ctx.next_u32()
}

/// Draws a child by weight, or gives an index past the end without a draw if all weights are 0.
#[inline]
pub fn draw<const N: usize>(weights: [u16; N], next_u32: impl FnOnce() -> u32) -> usize {
    let total = weights.iter().fold(0, |sum: u32, &weight| sum.wrapping_add(weight.into()));
    if total == 0 {
        return NO_CHILD;
    }
    #[allow(clippy::cast_possible_truncation)] // The high half of 64 bits.
    let mut rest = (u64::from(next_u32()).wrapping_mul(total.into()) >> 32) as u32;
    let holds_the_draw = |&weight: &u16| {
        let (after, is_within) = rest.overflowing_sub(weight.into());
        rest = after;
        is_within
    };
    weights.iter().position(holds_the_draw).unwrap_or(NO_CHILD)
}

/// The weight of a child, or 0 if it is among those `tried`.
#[inline(always)]
pub fn if_untried(tried: impl Into<u64>, child: u32, weight: impl FnOnce() -> u16) -> u16 {
    if tried.into().wrapping_shr(child) & 1 == 0 { weight() } else { 0 }
}

/// Sets the drawn child's bit in `tried`, or clears all if none was drawn. Returns `child`.
#[inline(always)]
pub fn mark_tried<T: Copy + From<u8> + BitOr<Output = T> + Shl<usize, Output = T>>(
    tried: &mut T,
    child: usize,
) -> usize {
    *tried = if child < size_of::<T>() * 8 { *tried | T::from(1) << child } else { T::from(0) };
    child
}

/// Whether all the children of a random order have been tried.
#[inline(always)]
pub fn has_tried(tried: impl Into<u64>, children: u32) -> bool {
    tried.into().count_ones() == children
}

/// Whether another child is to be drawn after one that answered `status`.
#[inline(always)]
pub fn draws_again(status: Status, goes_on: Status, tried: impl Into<u64>) -> bool {
    status == goes_on && tried.into() != 0
}

/// How far a `parallel<k, ..>` is from each of its results.
pub struct Tally {
    successes_left: u32,
    failures_left: u32,
}

impl Tally {
    pub const UNUSED: Self = Self::new(0, 0);

    #[inline(always)]
    pub const fn new(needed: u32, children: u32) -> Self {
        Self {
            successes_left: needed,
            failures_left: children.wrapping_sub(needed).wrapping_add(1),
        }
    }

    /// Counts a child's result, and gives the node's: Running until that is decided.
    #[inline(always)]
    pub fn count(&mut self, child: Status) -> Status {
        let left = match child {
            Status::Success => &mut self.successes_left,
            Status::Failure => &mut self.failures_left,
            Status::Running => return child,
        };
        *left = left.wrapping_sub(1);
        if *left == 0 { child } else { Status::Running }
    }
}

#[inline(always)]
pub const fn is_zero(count: u32) -> bool {
    count == 0
}

/// Tells whether the round that has just ended is the last, and counts it if not.
#[inline(always)]
pub fn count_round<T: Copy + Into<u32> + TryFrom<u32>>(rounds: &mut T, limit: u32) -> bool {
    let over = (*rounds).into().wrapping_add(1);
    match T::try_from(over) {
        Ok(narrow) if over < limit => {
            *rounds = narrow;
            false
        }
        _ => true,
    }
}

#[inline(always)]
pub fn has_reached(count: impl Into<u32>, limit: u32) -> bool {
    count.into() >= limit
}

/// Adds one, unless that does not fit.
#[inline(always)]
pub fn count_run<T: Copy + Into<u32> + TryFrom<u32>>(runs: &mut T) {
    if let Ok(more) = T::try_from((*runs).into().saturating_add(1)) {
        *runs = more;
    }
}

/// The index of a `for_each`. To spare a tree padding, it is aligned only as the processor needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(any(target_arch = "x86_64", target_arch = "aarch64"), repr(C, packed))]
pub struct Index(usize);

impl Idle for Index {
    const IDLE: Self = Self(0);
}

impl Index {
    pub const fn new(index: usize) -> Self {
        Self(index)
    }

    #[inline(always)]
    pub const fn get(self) -> usize {
        self.0
    }

    /// Moves on to the next item, and returns its index.
    #[inline(always)]
    pub const fn advance(&mut self) -> usize {
        self.0 = self.0.wrapping_add(1);
        self.0
    }
}

/// A remembered result, or Running if there is none.
#[inline(always)]
pub const fn kept_result(result: Option<Status>) -> Status {
    match result {
        Some(status) => status,
        None => Status::Running,
    }
}

#[inline(always)]
pub const fn is_set<T: Copy>(field: Option<T>) -> bool {
    field.is_some()
}
