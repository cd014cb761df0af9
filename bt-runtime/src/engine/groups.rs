//! The nodes that tick lanes or a guest, and how a control or a guest calls back.

use bt_kinds::Behavior;

use super::lane::Lane;
use super::state::Place;
use super::step::{Cover, Jump};
use super::{Engine, Reporter, Request, State, Step, UserCode};
use crate::Children;
use crate::Status::{self, Failure, Running};
use crate::control::Sealed;
use crate::machine::way::MakeWay;
use crate::schedule::Schedule;

impl<C: ?Sized> Engine<'_, C> {
    /// Ticks a node with lanes, or a guest.
    #[allow(clippy::inline_always)] // So that the `Lane` stays in registers.
    #[inline(always)]
    pub(super) fn tick_group_or_guest<const EACH: bool>(
        &mut self,
        lane: &mut Lane,
        id: u32,
        step: &Step,
        runs: bool,
    ) -> Jump {
        let is_protected = runs && lane.is_protected_from_within;
        let is_unasked = (lane.is_unasked && step.cover == Cover::None)
            || (is_protected && step.asker != step.asker_if_protected);
        // A task that starts below this node finds in the state what it must halt.
        self.state.set_place_in(step.place, lane.old);
        let answer = if step.behavior == Behavior::Subtree {
            self.tick_inside(id, is_unasked)
        } else if step.behavior == Behavior::Custom {
            self.custom(id, is_unasked)
        } else if step.behavior == Behavior::ScoredOrder {
            self.try_by_score(id, is_protected, is_unasked)
        } else {
            self.parallel(id, is_unasked)
        };
        lane.old = self.state.place_in(step.place);
        if answer != Running && step.has_lanes() {
            self.end(id);
        }
        if answer != Running && is_protected {
            return lane.answer_after_protection(id, answer);
        }
        lane.answer::<EACH>(id, step, answer)
    }

    /// A `race` is a `parallel` that the first result decides.
    #[inline(never)]
    fn parallel(&mut self, id: u32, is_unasked: bool) -> Status {
        let step = self.step(id);
        for child in self.state.children(id) {
            if self.state.place(child).result().is_some() {
                continue;
            }
            let status = self.tick_lane(child, Jump::BEGIN, is_unasked);
            if status != Running {
                self.state.set_place(child, Place::finished(status));
                let needed = (step.operands > 0).then(|| self.read(step, 0).whole());
                if step.behavior == Behavior::Race || self.state.is_decided(id, needed) {
                    return status;
                }
            }
        }
        Running
    }

    #[inline(never)]
    fn custom(&mut self, id: u32, is_unasked: bool) -> Status {
        let step = self.step(id);
        if self.state.get(step.has_control()) == 0 {
            self.user.request(id, Request::Start(0), self.ctx);
            self.state.set(step.has_control(), 1);
        }
        if self.state.get(step.control_runs()) == 0 {
            self.state.set(step.control_runs(), 1);
            self.note_effect();
        }
        let status = self.tick_inside(id, is_unasked);
        self.state.set(step.control_runs(), (status == Running).into());
        self.ask_when_due(id, status)
    }

    #[inline(never)]
    fn tick_inside(&mut self, id: u32, is_unasked: bool) -> Status {
        let Self { ref mut state, reporter, schedule, .. } = *self;
        let state = State { steps: state.steps, bytes: &mut *state.bytes };
        let outer = self.outer.as_deref_mut().map(|outer| outer as _);
        let inside = Inside { state, outer, reporter, schedule, id, is_unasked };
        self.user.tick_inside(id, inside, self.ctx)
    }
}

/// What a control or a guest needs of the tick around it. It lacks the user's code and the context,
/// which the call of that control or guest borrows.
pub struct Inside<'i, C: ?Sized> {
    state: State<'i, &'i mut [u8]>,
    outer: Option<&'i mut dyn MakeWay<C>>,
    reporter: Option<&'i Reporter<'i>>,
    pub(super) schedule: Option<&'i Schedule>,
    id: u32,
    /// A node above has skipped a guard, a choice or a timer, so no `uninterruptible` may start.
    pub(super) is_unasked: bool,
}

impl<'i, C: ?Sized> Inside<'i, C> {
    /// Adds the user's code, from which the control or the guest has been taken out.
    #[inline]
    pub fn lanes<'u>(self, user: &'u mut dyn UserCode<C>) -> Lanes<'i, 'u, C> {
        Lanes { inside: self, user, is_waiting: false }
    }

    /// The reporter for the root of the guest.
    #[inline]
    pub(super) fn guest_reporter(&self) -> Option<Reporter<'i>> {
        Some(self.reporter?.below(self.state.step(self.id).number + 1))
    }
}

/// How a control reaches its children, and how a control or a guest halts what it displaces.
pub struct Lanes<'i, 'u, C: ?Sized> {
    pub(super) inside: Inside<'i, C>,
    user: &'u mut dyn UserCode<C>,
    /// A protected child has ended in this tick, so no child starts before the guards are asked.
    pub(super) is_waiting: bool,
}

impl<C: ?Sized> Lanes<'_, '_, C> {
    pub(super) fn engine<'e>(&'e mut self, ctx: &'e mut C) -> Engine<'e, C> {
        let Inside { ref mut state, ref mut outer, reporter, schedule, .. } = self.inside;
        let state = State { steps: state.steps, bytes: &mut *state.bytes };
        let outer = outer.as_deref_mut().map(|outer| outer as _);
        Engine { state, user: self.user, ctx, outer, reporter, schedule }
    }

    fn child(&self, index: usize) -> Option<u32> {
        self.inside.state.children(self.inside.id).nth(index)
    }
}

impl<C: ?Sized> Sealed for Lanes<'_, '_, C> {}

impl<C: ?Sized> Children<C> for Lanes<'_, '_, C> {
    fn count(&self) -> usize {
        self.inside.state.children(self.inside.id).count()
    }

    fn is_running(&self, index: usize) -> bool {
        self.child(index).is_some_and(|child| self.inside.state.place(child).is_running())
    }

    fn tick(&mut self, index: usize, ctx: &mut C) -> Status {
        let Some(child) = self.child(index) else {
            return Failure;
        };
        let Inside { ref state, is_unasked, .. } = self.inside;
        if self.is_waiting && !state.place(child).is_running() {
            return Running;
        }
        let was_protected = state.step(child).may_protect
            && state.is_lane_protected(child, &|id| self.user.guest(id));
        let status = self.engine(ctx).tick_lane(child, Jump::BEGIN, is_unasked);
        self.is_waiting |= was_protected && status != Running;
        status
    }

    fn halt(&mut self, index: usize, ctx: &mut C) {
        if let Some(child) = self.child(index) {
            self.engine(ctx).halt_lane(child);
        }
    }

    fn reset(&mut self, index: usize, ctx: &mut C) {
        if let Some(child) = self.child(index) {
            let mut engine = self.engine(ctx);
            engine.halt_lane(child);
            engine.forget(child);
        }
    }

    fn make_way(&mut self, ctx: &mut C) {
        MakeWay::make_way(self, ctx);
    }
}

impl<C: ?Sized> MakeWay<C> for Lanes<'_, '_, C> {
    fn make_way(&mut self, ctx: &mut C) {
        let id = self.inside.id;
        self.engine(ctx).make_way(id);
    }
}
