//! The nodes that have one child.

use std::mem;

use bt_runtime::Status::{Failure, Running, Success};
use bt_runtime::inspect::Kind;

use super::{Answer, Grounds, Memory, Model};
use crate::plan::Plan;

impl Model<'_> {
    /// The answer of a decorator that does not tick its child, and the grounds for that.
    fn refusal(&mut self, id: usize, is_idle: bool) -> Option<Answer> {
        let (Plan { kind, number, .. }, world) = (&self.plans[id], self.world);
        let (run, memory) = (self.run(id).clone(), &self.memories[id]);
        let remembered = memory.finished.first().map(|(_, answer)| answer.clone());
        let status = match kind {
            Kind::Once => return remembered,
            Kind::Uninterruptible if self.is_unasked && self.runs[id + 1].is_none() => Running,
            Kind::Cooldown if !self.is_over(id, memory.cooling_since) => {
                return remembered.map(|(_, grounds)| (Failure, grounds));
            }
            Kind::Timeout if self.is_over(id, run.began) && self.holders(id).is_empty() => Failure,
            Kind::WithLatest if self.holders(id).is_empty() && world.count(id) == 0 => Failure,
            _ if !is_idle => return None,
            Kind::Repeat if *number > 1 && world.count(id) == 0 => Success,
            Kind::Retry if *number > 1 && world.count(id) == 0 => Failure,
            Kind::Limit if memory.runs >= world.count(id) => Failure,
            Kind::WithSome if !world.holds(id) => Failure,
            Kind::ForEach | Kind::ResumeForEach if *number == 1 => Success,
            Kind::ResumeRepeat if memory.runs >= world.count(id) => {
                self.memories[id].runs = 0;
                Success
            }
            _ => return None,
        };
        Some((status, self.own(id)))
    }

    pub(super) fn decorator(&mut self, id: usize, is_idle: bool, why: &Grounds) -> Answer {
        if let Some((status, grounds)) = self.refusal(id, is_idle) {
            self.leave_out(id + 1, &grounds);
            self.truths[id].answered.extend(grounds);
            return (status, self.own(id));
        }
        let Plan { kind, number, .. } = self.plans[id];
        let mut why = why.clone();
        match kind {
            Kind::WithLatest if !self.holders(id).is_empty() => {
                (self.is_unasked, why) = (true, self.holders(id));
            }
            Kind::WithLatest => {
                let latest = self.world.count(id).min(2);
                if mem::replace(&mut self.run(id).latest, latest) != latest {
                    self.halt(id + 1, &self.own(id));
                    self.forget_positions(id);
                }
            }
            Kind::Timeout => self.is_unasked |= !self.holders(id).is_empty(),
            Kind::Uninterruptible | Kind::Interruptible => self.is_unasked = false,
            _ => {}
        }
        let (status, grounds) = self.tick(id + 1, &why);
        let finished = vec![(id + 1, (status, grounds.clone()))];
        let own = match (kind, status) {
            (Kind::Invert, Success) => return (Failure, grounds),
            (Kind::Invert, Failure) => return (Success, grounds),
            (Kind::ForceSuccess, Success | Failure) => Success,
            (Kind::ForceFailure, Success | Failure) => Failure,
            (Kind::Repeat | Kind::ForEach, Success) | (Kind::Retry, Failure) => {
                self.run(id).rounds += 1;
                let rounds = match (kind, number) {
                    (Kind::ForEach, _) => {
                        self.forget_positions(id);
                        u32::from(number - 1)
                    }
                    (_, 1) => u32::MAX,
                    _ => self.world.count(id),
                };
                if self.run(id).rounds < rounds { Running } else { status }
            }
            (Kind::ResumeRepeat | Kind::ResumeForEach, Success) => {
                let mut rounds = self.world.count(id);
                if kind == Kind::ResumeForEach {
                    self.forget_positions(id);
                    rounds = u32::from(number - 1);
                }
                let over = self.memories[id].runs + 1;
                self.memories[id].runs = if over < rounds { over } else { 0 };
                if over < rounds { Running } else { Success }
            }
            (Kind::Once | Kind::Limit, Success | Failure) | (Kind::Cooldown, Success) => {
                let (runs, cooling_since) = (self.memories[id].runs + 1, self.world.tick);
                self.memories[id] = Memory { finished, runs, cooling_since };
                return (status, grounds);
            }
            _ => return (status, grounds),
        };
        (own, self.own(id))
    }
}
