//! The steps that pick which child to tick.

use core::mem;

use super::{Host, State, Tick, Value};
use crate::Status::{self, Failure, Running, Success};
use crate::inspect::{Kind, Reading};

impl<C: ?Sized, H: Host<C>> Tick<'_, C, H> {
    fn running_child(&self, state: &State<H>, id: u32) -> Option<u32> {
        Some(self.program.node(state.running(self.program, id + 1)?).top)
    }

    /// Picks a child, unless one runs and it `stays` with that, and gives its result.
    pub(super) fn choice(&self, state: &mut State<H>, id: u32, stays: bool, ctx: &mut C) -> Status {
        let running = self.running_child(state, id);
        let picked = running.filter(|_| stays).or_else(|| self.pick(state, id, running, ctx));
        if picked != running {
            self.halt_region(state, id + 1, ctx);
        }
        picked.map_or(Failure, |child| self.region(state, child, ctx))
    }

    fn pick(
        &self,
        state: &mut State<H>,
        id: u32,
        running: Option<u32>,
        ctx: &mut C,
    ) -> Option<u32> {
        let (node, mut children) = (self.program.node(id), self.program.children(id));
        match node.kind {
            Kind::IfElse | Kind::MemoryIfElse => {
                let holds = self.condition(state, id + 1, ctx);
                children.nth(if holds { 1 } else { 2 })
            }
            Kind::Switch | Kind::MemorySwitch => {
                children.nth(self.read(state, node.value()?, ctx).whole() as usize)
            }
            Kind::Random => Some(self.draw(state, id, 0, ctx)?.1),
            _ => {
                let scores = children.zip(node.arms()).map(|(child, arm)| {
                    let score = self.read(state, arm, ctx).score();
                    self.tell(child, Reading::Score(score));
                    (child, score)
                });
                let rank = |(child, score): (u32, f32)| (score, Some(child) == running);
                let best = (scores.filter(|(_, score)| !score.is_nan()))
                    .reduce(|best, next| if rank(next) > rank(best) { next } else { best });
                Some(best?.0)
            }
        }
    }

    /// Draws a child whose bit is not in `tried`, and gives its index too. It reads no other weights.
    fn draw(&self, state: &mut State<H>, id: u32, tried: u64, ctx: &mut C) -> Option<(usize, u32)> {
        let node = self.program.node(id);
        let is_untried = |index| index >= 64 || tried >> index & 1 == 0;
        let arms = || {
            let all = node.arms().iter().zip(node.words + 1..);
            let all = self.program.children(id).enumerate().zip(all);
            all.filter(|&((index, _), _)| is_untried(index))
        };
        let mut total = 0;
        for ((_, child), (arm, room)) in arms() {
            let weight = u64::from(self.read(state, arm, ctx).whole());
            self.tell(child, Reading::Weight(weight.try_into().unwrap_or(u16::MAX)));
            if let Value::Read(_) = arm {
                *state.word(room) = weight;
            }
            total += weight;
        }
        let drawn = (total > 0).then(|| (u64::from(state.host.draw(ctx)) * total) >> 32)?;
        self.note_effect();
        let (mut sum, mut picked) = (0, None);
        for ((index, child), (arm, room)) in arms() {
            sum += match arm {
                Value::Fixed(weight) => weight.whole().into(),
                Value::Read(_) => mem::take(state.word(room)),
            };
            picked = picked.or((sum > drawn).then_some((index, child)));
        }
        picked
    }

    /// Its first word has a bit for each child that this run has drawn.
    pub(super) fn random_order(
        &self,
        state: &mut State<H>,
        id: u32,
        goes_on: Status,
        ctx: &mut C,
    ) -> Status {
        let (node, place) = (self.program.node(id), self.program.node(id + 1).place);
        let (tried, may_protect) = (node.words, node.may_protect);
        let draw = |state: &mut State<H>, ctx: &mut C| {
            let so_far = *state.word(tried);
            let (index, child) = self.draw(state, id, so_far, ctx)?;
            *state.word(tried) |= 1 << index;
            Some(child)
        };
        while let Some(child) = self.running_child(state, id).or_else(|| draw(state, ctx)) {
            if may_protect && self.has_ended(state, state.place(place), child) {
                self.take_as_given(state, id, child);
                continue;
            }
            let was_protected = may_protect && state.is_region_protected(self.program, child);
            let status = self.region(state, child, ctx);
            if status != goes_on {
                return status;
            }
            if was_protected && (state.word(tried).count_ones() as usize) < node.arms().len() {
                state.wait_after(self.program, child);
                return Running;
            }
        }
        goes_on
    }

    /// Its word is the index of the child to begin with.
    pub(super) fn resume_sequence(&self, state: &mut State<H>, id: u32, ctx: &mut C) -> Status {
        let node = self.program.node(id);
        let position = node.words;
        let was_protected = node.may_protect && state.is_region_protected(self.program, id + 1);
        let (first, running) = (*state.word(position), self.running_child(state, id));
        for (index, child) in (0..).zip(self.program.children(id)) {
            if running.map_or(index >= first, |running| child >= running) {
                *state.word(position) = index;
                let status = self.region(state, child, ctx);
                if status != Success {
                    return status;
                }
                if was_protected && self.program.node(child).end < node.end {
                    *state.word(position) = index + 1;
                    return Running;
                }
            }
        }
        *state.word(position) = 0;
        Success
    }
}
