//! What a node does when it finishes, is halted or is reset.

use bt_kinds::{Behavior, Resumes};

use super::state::{Field, Place};
use super::step::{Bytes, Next};
use super::{Engine, NONE, Request};
use crate::Status;
use crate::inspect::tracker::Event;

impl<C: ?Sized> Engine<'_, C> {
    /// Ends the run of a node that does not wait for its child's answer.
    pub(super) fn finish(&mut self, id: u32, status: Status) -> Next {
        let step = self.step(id);
        self.displace_before(step.end, id, step.place);
        self.end(id);
        Next::Answer(id, status)
    }

    /// Halts a lane's place if that comes before the node `limit`. The nodes above the place go
    /// with it, unless they are also at or above `successor`.
    #[inline]
    pub(super) fn displace_before(&mut self, limit: u32, successor: u32, lane: Field<4>) {
        let place = self.state.place_in(lane);
        if place.node() < limit {
            self.halt_place(place, successor);
        }
    }

    /// Halts whatever a task that starts at `id` displaces, outermost first.
    pub(super) fn make_way(&mut self, id: u32) {
        let (step, top) = (self.step(id), self.step(self.step(id).top));
        match top.parent {
            NONE => self.outer.make_way(self.ctx),
            group => self.make_way(group),
        }
        self.displace_before(top.end, id, step.place);
    }

    /// Halts what runs in the lane that begins at `top`, or forgets its result.
    pub(super) fn halt_lane(&mut self, top: u32) {
        let step = self.step(top);
        self.displace_before(step.end, NONE, step.place);
        self.state.set_place_in(step.place, Place::IDLE);
    }

    #[inline(never)]
    fn halt_place(&mut self, place: Place, successor: u32) {
        let mut id = place.node();
        let top = self.step(id).top;
        self.state.set_place(id, Place::IDLE);
        if place.has_ended() {
            id = self.step(id).parent;
        }
        while !(id..self.step(id).end).contains(&successor) {
            self.end(id);
            self.report(id, Event::Halt);
            if id == top {
                break;
            }
            id = self.step(id).parent;
        }
    }

    /// Ends the run of a node that has no running child in its own lane. A task or a guest is
    /// ended only by a halt.
    pub(super) fn end(&mut self, id: u32) {
        let step = self.step(id);
        match step.behavior {
            Behavior::Task | Behavior::Finally => self.request(id, Request::Halt(None)),
            Behavior::Subtree => {
                let root = self.reporter.map(|root| root.below(step.number + 1));
                self.request(id, Request::Halt(root.as_ref()));
            }
            Behavior::Parallel | Behavior::Race | Behavior::Custom => {
                self.state.children(id).for_each(|child| self.halt_lane(child));
                self.halt_control(id);
            }
            Behavior::Variable(_) => {
                if step.has_position && !step.is_constant {
                    self.forget_positions(id);
                }
                self.request(id, Request::Halt(None));
                self.state.clear(step);
            }
            Behavior::Fresh => self.forget(id + 1),
            Behavior::Wait
            | Behavior::Timeout
            | Behavior::Rounds { .. }
            | Behavior::RandomOrder { .. }
            | Behavior::Uninterruptible => self.state.clear(step),
            Behavior::Cond
            | Behavior::Act
            | Behavior::Future
            | Behavior::Answer(_)
            | Behavior::Running
            | Behavior::Chain { .. }
            | Behavior::Choice { .. }
            | Behavior::Map { .. }
            | Behavior::Cooldown
            | Behavior::Once
            | Behavior::Limit
            | Behavior::Interruptible => {}
        }
    }

    #[inline]
    fn request(&mut self, id: u32, request: Request<'_>) {
        self.user.request(id, request, self.ctx);
    }

    fn halt_control(&mut self, id: u32) {
        let step = self.step(id);
        if step.behavior == Behavior::Custom && self.state.get(step.control_runs()) != 0 {
            self.state.set(step.control_runs(), 0);
            self.request(id, Request::Halt(None));
        }
    }

    pub(super) fn halt_root(&mut self) {
        if self.state.place(0) == Place::PANICKED {
            self.reporter = None;
            self.end_all(0);
        }
        self.halt_lane(0);
    }

    /// Ends every node at or below `id`, since after a panic no place tells which of them run.
    fn end_all(&mut self, id: u32) {
        let step = self.step(id);
        for child in self.state.children(id) {
            self.end_all(child);
            if step.behavior.is_concurrent() {
                self.state.set_place(child, Place::IDLE);
            }
        }
        self.end(id);
        if let Bytes::ForRun(_) = step.bytes() {
            self.state.clear(step);
        }
    }

    /// Sends every `resume_sequence` at or below the idle node `id` back to its first child, since
    /// the steps that it would skip may be those that fill a variable which has ended.
    pub(super) fn forget_positions(&mut self, id: u32) {
        for (id, step) in (id..self.step(id).end).zip(&self.state.steps[id as usize..]) {
            if step.behavior == Behavior::Subtree {
                self.request(id, Request::ForgetPositions);
            } else if let Behavior::Chain { resumes: Resumes::AtPosition, .. } = step.behavior {
                self.state.clear(step);
            }
        }
    }

    /// Makes the idle node `id`, and all below it, equal to new ones.
    pub(super) fn forget(&mut self, id: u32) {
        let step = self.step(id);
        self.state.children(id).for_each(|child| self.forget(child));
        if let Bytes::UntilReset(_) = step.bytes() {
            self.state.clear(step);
        }
        if matches!(step.behavior, Behavior::Subtree | Behavior::Custom) {
            self.request(id, Request::Reset);
        }
    }
}
