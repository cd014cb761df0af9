//! The nodes that pick which child to tick.

use bt_kinds::Chooser;

use super::Engine;
use super::step::Next;
use crate::Status::{self, Failure, Success};
use crate::inspect::Reading;
use crate::inspect::tracker::Event;

impl<C: ?Sized> Engine<'_, C> {
    /// Picks a child, and halts any other. `old` is the place, if that is below the node.
    pub(super) fn choose(&mut self, id: u32, by: Chooser, old: Option<u32>) -> Next {
        let step = self.step(id);
        let running = old.map(|old| self.state.child_toward(id, old));
        let picked = match by {
            Chooser::Condition => {
                let holds = self.holds(id + 1);
                self.state.children(id).nth(if holds { 1 } else { 2 })
            }
            Chooser::Case => self.state.children(id).nth(self.read(step, 0).whole() as usize),
            Chooser::Score => self.best_scored(id, running),
            Chooser::Weight => self.draw(id, 0).map(|(_, child)| child),
        };
        if picked != running {
            self.displace_before(step.end, id, step.place);
        }
        picked.map_or(Next::Answer(id, Failure), Next::Enter)
    }

    fn holds(&mut self, cond: u32) -> bool {
        self.report(cond, Event::Enter);
        let status = self.user.poll(self.step(cond).function, cond, self.ctx).unwrap_or(Failure);
        self.report(cond, Event::Result(status));
        status == Success
    }

    /// A tie goes to the running child, and then to the first.
    #[allow(clippy::float_cmp)]
    fn best_scored(&mut self, id: u32, running: Option<u32>) -> Option<u32> {
        let (step, mut best) = (self.step(id), None);
        for (index, child) in (0..).zip(self.state.children(id)) {
            let score = self.read(step, index).score();
            self.tell(child, Reading::Score(score));
            let beats = |(_, other)| score > other || (score == other && Some(child) == running);
            if best.map_or(!score.is_nan(), beats) {
                best = Some((child, score));
            }
        }
        Some(best?.0)
    }

    /// Draws a child whose bit is not in `tried`, and gives its index too. It reads no other weights.
    fn draw(&mut self, id: u32, tried: u64) -> Option<(u32, u32)> {
        let (step, mut total) = (self.step(id), 0);
        for (index, child) in (0..).zip(self.state.children(id)) {
            if tried.checked_shr(index).is_none_or(|bits| bits & 1 == 0) {
                let weight = self.read(step, index).whole().try_into().unwrap_or(u16::MAX);
                self.tell(child, Reading::Weight(weight));
                self.state.set(step.weight(index), weight.into());
                total += u64::from(weight);
            }
        }
        let drawn = (total > 0).then(|| (u64::from(self.user.draw(self.ctx)) * total) >> 32)?;
        self.note_effect();
        let (mut sum, mut picked) = (0, None);
        for (index, child) in (0..).zip(self.state.children(id)) {
            sum += self.state.get(step.weight(index));
            self.state.set(step.weight(index), 0);
            picked = picked.or((sum > drawn).then_some((index, child)));
        }
        picked
    }

    /// Enters the next child of a random order, or finishes with `at_end`.
    pub(super) fn draw_next(&mut self, id: u32, at_end: Status) -> Next {
        let field = self.step(id).tried();
        let tried = self.state.get(field);
        let Some((index, child)) = self.draw(id, tried) else {
            return self.finish(id, at_end);
        };
        self.state.set(field, tried | 1 << index);
        Next::Enter(child)
    }
}
