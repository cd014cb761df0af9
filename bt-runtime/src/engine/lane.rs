//! The tick of one lane.
//!
//! There are two copies of it. With `EACH`, it enters each node and passes each answer to the
//! parent. That is for observers, and for the tick in which a protected child ends and the one
//! after. The other copy jumps past sequences, selectors and result maps.
#![allow(clippy::inline_always)] // So that each copy is one loop, with the `Lane` in registers.

use bt_kinds::Behavior;

use super::state::{Field, Place};
use super::step::{Jump, PAST_ALL_NODES, status};
use super::{Engine, NONE, Step};
use crate::Status::{self, Failure, Running, Success};
use crate::inspect::tracker::Event;

/// What the tick of a lane keeps track of.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    pub top: u32,
    pub place: Field<4>,
    /// Its place when the tick began.
    pub began: Place,
    /// The place from the last tick, until this tick reaches or halts it, and then idle. The copy
    /// in the state is up to date only between ticks, and while an inner lane or a guest is ticked.
    pub old: Place,
    /// Its place if the tick ends with Running.
    new_place: Place,
    /// As the tick began, the place was a group or a guest with a running `uninterruptible` inside.
    pub is_protected_from_within: bool,
    /// A node above the lane has skipped a guard, a choice or a timer for another lane's sake, so
    /// no `uninterruptible` may start.
    pub is_unasked: bool,
    /// The child that has just finished was protected as the tick began.
    pub was_protected: bool,
}

impl Lane {
    /// Has the node `id` answer Running, and leaves the lane at `place`.
    #[inline(always)]
    pub fn rest<const EACH: bool>(&mut self, id: u32, place: Place) -> Jump {
        self.new_place = place;
        if EACH { Jump::answer(id, Running) } else { Jump::REST }
    }

    /// The jump that follows the answer of a node which has no running child in this lane.
    #[inline(always)]
    pub fn answer<const EACH: bool>(&mut self, id: u32, step: &Step, answer: Status) -> Jump {
        match answer {
            Running => self.rest::<EACH>(id, Place(id)),
            Success | Failure if EACH => Jump::answer(id, answer),
            Success | Failure => step.jumps[answer as usize],
        }
    }

    /// Passes on the answer of a node that was protected. No parent is jumped over from here, since
    /// each may have to wait a tick before its next child.
    #[inline(always)]
    pub fn answer_after_protection(&mut self, id: u32, answer: Status) -> Jump {
        self.was_protected = true;
        Jump::answer(id, answer)
    }
}

/// The outermost asker of the place `old` that is at or below `id`, or else `old` itself.
#[inline(always)]
pub(super) fn outermost_asker(steps: &[Step], id: u32, old: u32, is_protected: bool) -> u32 {
    let (mut found, step) = (old, &steps[old as usize]);
    let mut asker = if is_protected { step.asker_if_protected } else { step.asker };
    while id <= asker && asker != NONE {
        found = asker;
        asker = steps[asker as usize].asker;
    }
    found
}

impl<C: ?Sized> Engine<'_, C> {
    /// Ticks the lane that begins at `top`, from [`Jump::BEGIN`] or from where a plain tick stopped.
    #[inline(never)]
    pub(super) fn tick_lane(&mut self, top: u32, mut at: Jump, is_unasked: bool) -> Status {
        let place = self.step(top).place;
        let old = self.state.place_in(place);
        let mut lane = Lane {
            top,
            place,
            began: old,
            old,
            new_place: Place(at.node()),
            is_protected_from_within: false,
            is_unasked,
            was_protected: false,
        };
        if at == Jump::BEGIN {
            at = match self.state.steps.get(old.0 as usize) {
                Some(step) if step.resume != Jump::BEGIN => step.resume,
                Some(_) => {
                    lane.is_protected_from_within = self.is_protected_from_within(old.0);
                    let steps = self.state.steps;
                    let first = outermost_asker(steps, top, old.0, lane.is_protected_from_within);
                    self.enter::<false>(first)
                }
                None if old == Place::IDLE => self.enter::<false>(top),
                None if old == Place::PANICKED => return self.tick_after_panic(is_unasked),
                None => return self.run_each(lane, Jump(top)),
            };
            if self.reporter.is_some() {
                return self.run_each(lane, Jump(top));
            }
        } else if at.is_running() {
            at = Jump::REST;
        }
        self.run::<false>(&mut lane, at)
    }

    #[inline(never)]
    fn is_protected_from_within(&self, id: u32) -> bool {
        self.state.is_protected_from_within(id, &|id| self.user.guest(id))
    }

    #[cold]
    fn tick_after_panic(&mut self, is_unasked: bool) -> Status {
        self.halt_root();
        self.tick_lane(0, Jump::BEGIN, is_unasked)
    }

    #[inline(never)]
    pub(super) fn run_each(&mut self, mut lane: Lane, at: Jump) -> Status {
        self.run::<true>(&mut lane, at)
    }

    /// Follows jumps from `at` until the lane has an answer, and stores its new place.
    #[inline(always)]
    fn run<const EACH: bool>(&mut self, lane: &mut Lane, mut at: Jump) -> Status {
        let steps = self.state.steps;
        let answer = loop {
            if let Some(step) = steps.get(at.0 as usize) {
                #[cfg(feature = "testing")]
                if let Some(answer) = EACH.then(|| self.pause_before(lane, at.0)).flatten() {
                    return answer;
                }
                at = self.arrive::<EACH>(lane, at.0, step);
                continue;
            }
            if at == Jump::REST {
                self.displace_before::<EACH>(lane, PAST_ALL_NODES, lane.new_place.node());
                break Running;
            }
            if !EACH && lane.was_protected {
                return self.run_each(*lane, at);
            }
            let (id, answer) = (at.node(), at.status());
            let step = &steps[id as usize];
            self.displace_before::<EACH>(lane, step.end, id);
            self.report_if::<EACH>(id, Event::Result(answer));
            if id == lane.top {
                break answer;
            }
            at = self.hear::<EACH>(lane, step.parent, id, answer);
            if EACH && at.is_running() && self.reporter.is_none() {
                at = Jump::REST;
            }
        };
        self.state
            .set_place_in(lane.place, if answer == Running { lane.new_place } else { Place::IDLE });
        answer
    }

    /// Enters a node. It first halts the old place if the tick has passed that, and skips to the
    /// next asker if the place is below.
    #[inline(always)]
    fn arrive<const EACH: bool>(&mut self, lane: &mut Lane, id: u32, step: &Step) -> Jump {
        self.report_if::<EACH>(id, Event::Enter);
        // A lane at `Place::ended` is always ticked with `EACH`, so the other copy needs no mask.
        let (old, mut runs) = (if EACH { lane.old.node() } else { lane.old.0 }, false);
        if old < step.end {
            if old > id {
                let asker =
                    outermost_asker(self.state.steps, id, old, lane.is_protected_from_within);
                if asker != id && EACH {
                    self.report_count(id, step);
                    return Jump(self.state.child_toward(id, old));
                } else if asker != id {
                    return self.enter::<EACH>(asker);
                }
            } else if old < id {
                self.displace_before::<EACH>(lane, id, id);
            } else if core::mem::replace(&mut lane.old, Place::IDLE).has_ended() && EACH {
                return Jump::answer(id, self.result_of_ended(step));
            }
            runs = old >= id;
        }
        self.begin::<EACH>(lane, id, step, runs)
    }

    /// Halts the lane's old place if its index is below `limit`, and the nodes above it that are
    /// not at or above `successor`.
    #[inline(always)]
    pub(super) fn displace_before<const EACH: bool>(
        &mut self,
        lane: &mut Lane,
        limit: u32,
        successor: u32,
    ) {
        if (if EACH { lane.old.node() } else { lane.old.0 }) < limit {
            self.halt_place(lane.old, successor);
            lane.old = Place::IDLE;
        }
    }

    /// The result of a child at [`Place::ended`]. It needs no storing, since the parent waits only
    /// after the result that leads to its next child.
    fn result_of_ended(&self, child: &Step) -> Status {
        let parent = self.step(child.parent).behavior;
        if let Behavior::Chain { goes_on, .. } | Behavior::RandomOrder { goes_on } = parent {
            status(goes_on)
        } else {
            Failure
        }
    }
}
