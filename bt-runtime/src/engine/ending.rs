//! What a node does when it finishes, is halted or is reset.

use core::ops::Range;

use bt_kinds::{Behavior, Filling};

use super::state::Place;
use super::step::Bytes;
use super::{Engine, NONE, Request, Step};
use crate::inspect::tracker::Event;

impl<C: ?Sized> Engine<'_, C> {
    /// Halts whatever a task that starts at `id` displaces, outermost first.
    pub(super) fn make_way(&mut self, id: u32) {
        self.make_way_above(self.step(id).top);
        self.halt_lane_for(id, id);
    }

    /// Halts what a task displaces outside its own lane, which begins at `top`.
    #[inline]
    pub(super) fn make_way_above(&mut self, top: u32) {
        if top != 0 {
            let group = self.step(top).parent;
            self.make_way(group);
            if self.step(group).behavior == Behavior::ScoredOrder {
                self.halt_other_lanes(group, top);
            }
        } else if let Some(outer) = &mut self.outer {
            outer.make_way(self.ctx);
        }
    }

    #[inline(never)]
    fn halt_other_lanes(&mut self, group: u32, top: u32) {
        let others = self.state.children(group).filter(|&other| other != top);
        others.for_each(|other| self.halt_lane(other));
    }

    /// Halts what runs in the lane that begins at `top`, or forgets its result.
    pub(super) fn halt_lane(&mut self, top: u32) {
        self.halt_lane_for(top, NONE);
    }

    /// Makes the lane of the node `id` idle. Halts what ran there, except nodes at or above
    /// `successor`.
    #[inline]
    pub(super) fn halt_lane_for(&mut self, id: u32, successor: u32) {
        let place = self.state.place(id);
        self.state.set_place(id, Place::IDLE);
        if place.is_running() {
            self.halt_place(place, successor);
        }
    }

    /// Halts the place and the nodes above it in its lane, except those at or above `successor`,
    /// where the tick goes on.
    #[inline(never)]
    pub(super) fn halt_place(&mut self, place: Place, successor: u32) {
        let (mut id, top) = (place.node(), self.step(place.node()).top);
        if place.has_ended() && id == top {
            return;
        } else if place.has_ended() {
            id = self.step(id).parent;
        }
        loop {
            let step = self.step(id);
            if (id..step.end).contains(&successor) {
                return;
            }
            if !step.is_skipped_on_exit() {
                self.end(id);
            }
            self.report(id, Event::Halt);
            if id == top {
                return;
            }
            id = step.parent;
        }
    }

    /// Ends the run of a node that has no running child in its own lane. For a task or a guest this
    /// is a halt, so it is not called when one finishes.
    pub(super) fn end(&mut self, id: u32) {
        let step = self.step(id);
        match step.behavior {
            Behavior::Task | Behavior::Finally => self.request(id, Request::Halt(None)),
            Behavior::Subtree => {
                let root = self.reporter.map(|root| root.below(step.number + 1));
                self.request(id, Request::Halt(root.as_ref()));
            }
            Behavior::Parallel | Behavior::Race | Behavior::Custom | Behavior::ScoredOrder => {
                self.state.children(id).for_each(|child| self.halt_lane(child));
                self.halt_control(id);
            }
            Behavior::Variable(filling) => self.end_variable(id, step, filling),
            Behavior::Fresh => self.forget(id + 1),
            Behavior::Wait | Behavior::Timeout => self.stop_timer(step),
            Behavior::Rounds { .. } | Behavior::RandomOrder { .. } => self.state.clear(step),
            Behavior::Uninterruptible => self.state.set(step.result(), 0),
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
            | Behavior::ResumedRounds
            | Behavior::Interruptible => {}
        }
    }

    #[inline]
    pub(super) fn end_variable(&mut self, id: u32, step: &Step, filling: Filling) {
        if step.has_position && !step.is_constant {
            self.forget_positions(id + 1..step.end);
        }
        self.request(id, Request::Halt(None));
        if filling == Filling::Items {
            self.state.set(step.item(), 0);
        }
    }

    #[inline]
    pub(super) fn request(&mut self, id: u32, request: Request<'_>) {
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
            let reporter = self.reporter.take();
            self.end_all(0);
            self.reporter = reporter;
        }
        self.halt_lane(0);
    }

    /// Ends every node at or below `id`, since after a panic no place tells which of them run.
    fn end_all(&mut self, id: u32) {
        let step = self.step(id);
        for child in self.state.children(id) {
            self.end_all(child);
            if step.has_lanes() {
                self.state.set_place(child, Place::IDLE);
            }
        }
        self.end(id);
        if let Bytes::ForRun(_) = step.bytes() {
            self.state.clear(step);
        }
    }

    /// Sends every `resume_` node among `nodes`, which are idle, back to its start. The work that it
    /// would skip may have filled a variable which has ended, or may depend on it.
    #[inline(never)]
    pub(super) fn forget_positions(&mut self, nodes: Range<u32>) {
        for id in nodes {
            let step = self.step(id);
            if step.behavior == Behavior::Subtree {
                self.request(id, Request::ForgetPositions);
            } else if step.behavior.has_position() {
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
