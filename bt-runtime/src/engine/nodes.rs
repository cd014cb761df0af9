//! What each node does when a tick enters it, and when a child answers.

use bt_kinds::{Behavior, Filling, Finished, Resumes};

use super::lane::Lane;
use super::state::Place;
use super::step::{Cover, Next, status};
use super::{Engine, Request};
use crate::Status::{self, Failure, Running, Success};
use crate::inspect::Reading;

impl<C: ?Sized> Engine<'_, C> {
    /// Enters a node that is idle, or is the place, or has something to ask before its running
    /// child. `old` is the place, if the node runs. The child of a decorator is the node after it.
    #[inline]
    pub(super) fn begin(&mut self, lane: &mut Lane, id: u32, old: Option<u32>) -> Next {
        let (step, runs, child) = (self.step(id), old.is_some(), Next::Enter(id + 1));
        let answer = match step.behavior {
            Behavior::Cond | Behavior::Act => {
                if step.behavior == Behavior::Act {
                    self.note_effect();
                }
                self.user.poll(step.function, id, self.ctx).unwrap_or(Failure)
            }
            Behavior::Task => {
                if !runs {
                    self.start(id);
                }
                let status = self.user.request(id, Request::Tick, self.ctx);
                self.ask_when_due(id, status)
            }
            // It is refused when the tree is made.
            Behavior::Future => Failure,
            Behavior::Answer(result) => status(result),
            Behavior::Running => Running,
            Behavior::Wait if self.has_expired(id, runs) => return self.finish(id, Success),
            Behavior::Wait => Running,
            Behavior::Subtree | Behavior::Parallel | Behavior::Race | Behavior::Custom => {
                self.tick_within(lane, id, runs)
            }
            Behavior::Chain { resumes: Resumes::AtPosition, .. } => {
                let position = self.state.get(step.count()).try_into().unwrap_or(usize::MAX);
                return self.state.children(id).nth(position).map_or(child, Next::Enter);
            }
            Behavior::RandomOrder { goes_on } => return self.draw_next(id, status(goes_on)),
            Behavior::Choice { by, .. } => return self.choose(id, by, old),
            Behavior::Rounds { again } => {
                self.tell_count(id);
                if runs || step.operands == 0 || self.read(step, 0).whole() > 0 {
                    return child;
                }
                status(again)
            }
            Behavior::Timeout if self.has_expired(id, runs) => return self.finish(id, Failure),
            Behavior::Cooldown if self.is_cooling(id) => Failure,
            Behavior::Once => return self.state.result(step).map_or(child, |it| lane.answer(id, it)),
            Behavior::Limit => {
                self.tell(id, Reading::Count(self.state.get(step.count())));
                if self.state.get(step.count()) < self.read(step, 0).whole().into() {
                    return child;
                }
                Failure
            }
            Behavior::Variable(filling) => {
                if runs || self.fill(id, 0) {
                    self.tell_count(id);
                    return child;
                }
                if filling == Filling::Items { Success } else { Failure }
            }
            Behavior::Finally => {
                self.start(id);
                return child;
            }
            Behavior::Uninterruptible => match self.state.result(step) {
                Some(held) => return self.finish(id, held),
                // It would keep the guards that were skipped from ever being asked.
                None if lane.is_unasked && step.cover == Cover::None => Running,
                None => return child,
            },
            Behavior::Chain { .. }
            | Behavior::Map { .. }
            | Behavior::Timeout
            | Behavior::Cooldown
            | Behavior::Fresh
            | Behavior::Interruptible => return child,
        };
        lane.answer(id, answer)
    }

    /// Passes the answer of `child` to its parent `id`.
    #[inline]
    pub(super) fn hear(&mut self, lane: &mut Lane, id: u32, child: u32, answer: Status) -> Next {
        let step = self.step(id);
        if let Some(variable) = self.reporter.and_then(|_| self.user.shown(id)) {
            self.tell(id, Reading::Variable(variable));
        }
        if answer == Running {
            return Next::Answer(id, Running);
        }
        match step.behavior {
            Behavior::Chain { goes_on, resumes } if answer == status(goes_on) => {
                return self.go_on_after(lane, child, resumes, answer);
            }
            Behavior::RandomOrder { goes_on } if answer == status(goes_on) => {
                if lane.was_protected && self.state.get(step.tried()).count_ones() < step.operands {
                    return lane.rest(id, Place::ended(child));
                }
                return self.draw_next(id, answer);
            }
            Behavior::Map { success, failure } => {
                return Next::Answer(id, status(if answer == Success { success } else { failure }));
            }
            Behavior::Rounds { again } if self.has_another_round(id, again, answer) => {
                return lane.answer(id, Running);
            }
            Behavior::Cooldown if answer == Success => self.start_cooling(id),
            Behavior::Once => self.state.set_result(step, answer),
            Behavior::Limit => {
                let runs = self.state.get(step.count()) + 1;
                self.state.set(step.count(), runs.min(u32::MAX.into()));
                self.tell(id, Reading::Count(runs));
            }
            Behavior::Variable(Filling::Items) if answer == Success => {
                let next = self.state.get(step.item()).saturating_add(1);
                self.end(id);
                if !self.fill(id, next) {
                    return Next::Answer(id, Success);
                }
                self.state.set(step.item(), next);
                return lane.answer(id, Running);
            }
            Behavior::Uninterruptible => {
                if (child..step.end).contains(&lane.began.node()) {
                    lane.note_protected_end();
                }
            }
            Behavior::Interruptible => lane.was_protected = false,
            Behavior::Chain { .. }
            | Behavior::RandomOrder { .. }
            | Behavior::Rounds { .. }
            | Behavior::Timeout
            | Behavior::Variable(_)
            | Behavior::Finally
            | Behavior::Fresh => self.end(id),
            // The first two have nothing to end. The others have no child in their own lane.
            Behavior::Choice { .. }
            | Behavior::Cooldown
            | Behavior::Cond
            | Behavior::Act
            | Behavior::Task
            | Behavior::Future
            | Behavior::Subtree
            | Behavior::Answer(_)
            | Behavior::Running
            | Behavior::Wait
            | Behavior::Parallel
            | Behavior::Race
            | Behavior::Custom => {}
        }
        Next::Answer(id, answer)
    }

    /// For a chain whose child has given the `answer` after which it goes on.
    #[inline]
    fn go_on_after(&mut self, lane: &mut Lane, child: u32, resumes: Resumes, answer: Status) -> Next {
        let (id, sibling) = (self.step(child).parent, self.step(child).end);
        let (step, mut waits_at) = (self.step(id), Place::ended(child));
        if resumes == Resumes::AtPosition {
            let position = (0..).zip(self.state.children(id)).find(|&(_, it)| it == sibling);
            self.state.set(step.count(), position.map_or(0, |(index, _)| index));
            waits_at = Place(id);
        }
        if sibling == step.end {
            Next::Answer(id, answer)
        } else if lane.was_protected {
            lane.rest(id, waits_at)
        } else {
            Next::Enter(sibling)
        }
    }

    fn has_another_round(&mut self, id: u32, again: Finished, answer: Status) -> bool {
        let step = self.step(id);
        if answer != status(again) || step.operands == 0 {
            return answer == status(again);
        }
        let (count, rounds) = (self.read(step, 0).whole(), self.state.get(step.count()) + 1);
        self.tell(id, Reading::Count(rounds));
        self.state.set(step.count(), rounds.min(count.into()));
        rounds < count.into()
    }

    /// Tells an observer which round a loop is in.
    #[inline]
    pub(super) fn tell_count(&self, id: u32) {
        let step = self.step(id);
        if self.reporter.is_none() {
        } else if matches!(step.behavior, Behavior::Rounds { .. }) && step.operands > 0 {
            self.tell(id, Reading::Count(self.state.get(step.count())));
        } else if step.behavior == Behavior::Variable(Filling::Items) {
            self.tell(id, Reading::Count(self.state.get(step.item())));
        }
    }

    fn fill(&mut self, id: u32, index: u64) -> bool {
        let request = Request::Start(index.try_into().unwrap_or(usize::MAX));
        self.user.request(id, request, self.ctx) != Failure
    }

    /// Starts a task or a `finally`.
    fn start(&mut self, id: u32) {
        self.note_effect();
        self.make_way(id);
        self.user.request(id, Request::Start(0), self.ctx);
    }

    /// Passes on the answer of a task or a control.
    #[inline]
    pub(super) fn ask_when_due(&mut self, id: u32, answer: Status) -> Status {
        if let (Some(schedule), Running) = (self.schedule, answer) {
            self.user.request(id, Request::Schedule(schedule), self.ctx);
        }
        answer
    }
}
