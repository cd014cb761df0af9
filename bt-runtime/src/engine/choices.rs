//! The nodes that pick which child to tick.

use bt_kinds::Chooser;
use bt_kinds::limits::MAX_ORDERED_CHILDREN;

use super::state::Place;
use super::step::Jump;
use super::{Engine, UserCode};
use crate::Status::{self, Failure, Running, Success};
use crate::inspect::Reading;
use crate::inspect::tracker::Event;

/// Calls a `cond`. Inlined, it would put a second copy of all leaves into the loop of `plain.rs`.
#[inline(never)]
fn poll_out_of_line<C: ?Sized>(
    user: &mut (impl UserCode<C> + ?Sized),
    function: u32,
    id: u32,
    ctx: &mut C,
) -> Status {
    user.poll(function, id, ctx).unwrap_or(Failure)
}

impl<C: ?Sized, U: UserCode<C> + ?Sized> Engine<'_, C, U> {
    /// The child that an `if_else`, `switch` or `utility` picks. `old` is the lane's place, which
    /// wins a tie.
    #[inline]
    pub(super) fn choose(&mut self, id: u32, by: Chooser, old: u32) -> Option<u32> {
        match by {
            Chooser::Condition => {
                let then = self.step(id + 1).end;
                Some(if self.holds(id + 1) { then } else { self.step(then).end })
            }
            Chooser::Case => {
                let index = self.read(self.step(id), 0).whole();
                self.state.children(id).nth(index as usize)
            }
            Chooser::Score => self.best_scored(id, old),
            Chooser::Weight => None,
        }
    }

    #[inline]
    fn holds(&mut self, cond: u32) -> bool {
        self.report(cond, Event::Enter);
        let status = poll_out_of_line(self.user, self.step(cond).function, cond, self.ctx);
        self.report(cond, Event::Result(status));
        status == Success
    }

    /// A tie goes to the running child, and then to the first.
    #[allow(clippy::float_cmp)]
    #[inline]
    fn best_scored(&mut self, id: u32, old: u32) -> Option<u32> {
        let step = self.step(id);
        let (mut child, mut best, mut highest) = (id + 1, None, f32::NEG_INFINITY);
        for index in 0..step.operands {
            let (score, end) = (self.read(step, index).score(), self.step(child).end);
            self.report_reading(child, Reading::Score(score));
            if score > highest
                || (score == highest && (best.is_none() || (child..end).contains(&old)))
            {
                (best, highest) = (Some((index, child)), score);
            }
            child = end;
        }
        self.picked(id, 0, best).map(|(_, child)| child)
    }

    /// The index and the node of the child that scores or a draw have picked, unless a test picks
    /// another.
    #[inline]
    #[cfg_attr(not(feature = "testing"), allow(unused_variables, clippy::unused_self))]
    fn picked(&self, id: u32, tried: u64, pick: Option<(u32, u32)>) -> Option<(u32, u32)> {
        #[cfg(feature = "testing")]
        if let Some(tester) = self.user.tester() {
            let index = tester.pick(id, tried, pick.map(|(index, _)| index))?;
            return Some((index, self.state.children(id).nth(index as usize)?));
        }
        pick
    }
}

impl<C: ?Sized> Engine<'_, C> {
    /// Ticks a `utility_selector`.
    #[inline(never)]
    pub(super) fn try_by_score(&mut self, id: u32, is_protected: bool, is_unasked: bool) -> Status {
        let step = self.step(id);
        let running = self.state.children(id).find(|&child| self.state.place(child).is_running());
        if let (Some(child), true) = (running, is_protected) {
            let answer = self.tick_lane(child, Jump::BEGIN, true);
            if answer != Failure || step.operands == 1 {
                return answer;
            }
            self.state.set_place(child, Place::ended(child));
            return Running;
        }
        let mut scores = [0.0; MAX_ORDERED_CHILDREN];
        for ((index, child), score) in (0..).zip(self.state.children(id)).zip(&mut scores) {
            *score = self.read(step, index).score();
            self.report_reading(child, Reading::Score(*score));
        }
        let mut tried = 0_u64;
        loop {
            #[cfg(feature = "testing")]
            if let Some(answer) = self.pause_between([tried, running.map_or(0, u64::from)]) {
                return answer;
            }
            let (mut best, mut highest) = (None, f32::NEG_INFINITY);
            for ((index, child), &score) in (0..).zip(self.state.children(id)).zip(&scores) {
                let wins_tie = best.is_none() || running == Some(child);
                if tried >> index & 1 == 0 && (score > highest || wins_tie && score >= highest) {
                    (best, highest) = (Some((index, child)), score);
                }
            }
            let Some((index, child)) = self.picked(id, tried, best) else { return Failure };
            tried |= 1 << index;
            let answer = self.tick_lane(child, Jump::BEGIN, is_unasked);
            if answer != Failure {
                if let Some(other) = running.filter(|&other| other != child) {
                    self.halt_lane(other);
                }
                return answer;
            }
        }
    }

    /// Draws among the children whose bit is not in `tried`, reading only their weights. Gives the
    /// index among its siblings, and the node.
    pub(super) fn draw(&mut self, id: u32, tried: u64) -> Option<(u32, u32)> {
        let (step, mut total) = (self.step(id), 0);
        for (index, child) in (0..).zip(self.state.children(id)) {
            if tried.checked_shr(index).is_none_or(|bits| bits & 1 == 0) {
                let weight = self.read(step, index).whole().try_into().unwrap_or(u16::MAX);
                self.report_reading(child, Reading::Weight(weight));
                self.state.set(step.weight(index), weight.into());
                total += u64::from(weight);
            }
        }
        if total == 0 {
            return self.picked(id, tried, None);
        }
        let drawn = (u64::from(self.user.draw(self.ctx)) * total) >> 32;
        self.note_effect();
        let (mut sum, mut picked) = (0, None);
        for (index, child) in (0..).zip(self.state.children(id)) {
            sum += self.state.get(step.weight(index));
            self.state.set(step.weight(index), 0);
            picked = picked.or((sum > drawn).then_some((index, child)));
        }
        self.picked(id, tried, picked)
    }

    /// Draws the next child of a `random_sequence` or `random_selector`, and marks it as tried.
    #[inline(never)]
    pub(super) fn draw_untried(&mut self, id: u32) -> Option<u32> {
        let field = self.step(id).tried();
        let tried = self.state.get(field);
        let (index, child) = self.draw(id, tried)?;
        self.state.set(field, tried | 1 << index);
        Some(child)
    }
}
