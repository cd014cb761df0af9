//! The tick of one lane.
//!
//! There are two copies of it. With `EACH`, it goes from node to node, entering each and passing
//! its answer to its parent. That is for observers, and for the tick in which a protected child
//! ends and the one after. The other copy takes the program's jumps past the nodes with nothing
//! to do.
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
    place: Field<4>,
    /// Its place when the tick began.
    pub began: Place,
    /// The same until the tick comes to that node or halts it, and then idle. The state has the
    /// place only between ticks, and while a lane or a guest inside this one is ticked.
    pub old: Place,
    /// Its place if the tick ends with Running.
    rests: Place,
    /// The node at `began` was protected by one of its lanes, or by the guest that it is.
    pub is_protected_from_within: bool,
    /// A node above the lane has skipped a guard, a choice or a timer for another lane's sake.
    pub is_unasked: bool,
    /// The child that has just finished was protected as the tick began.
    pub was_protected: bool,
}

impl Lane {
    /// Has the node `id` answer Running, and leaves the lane at `place`.
    #[inline(always)]
    pub fn rest<const EACH: bool>(&mut self, id: u32, place: Place) -> Jump {
        self.rests = place;
        if EACH { Jump::answer(id, Running) } else { Jump::REST }
    }

    /// Where the answer leads of a node that has no running child in this lane.
    #[inline(always)]
    pub fn answer<const EACH: bool>(&mut self, id: u32, step: &Step, answer: Status) -> Jump {
        match answer {
            Running => self.rest::<EACH>(id, Place(id)),
            Success | Failure if EACH => Jump::answer(id, answer),
            Success | Failure => step.jumps[answer as usize],
        }
    }

    /// From here up, each node must hear the answer, so that it can wait before its next child.
    #[inline(always)]
    pub fn answer_after_protection(&mut self, id: u32, answer: Status) -> Jump {
        self.was_protected = true;
        Jump::answer(id, answer)
    }
}

/// The outermost node at or below `id` that has something to ask before the place `old` is ticked
/// again. If there is none, `old` itself.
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
            rests: Place(at.node()),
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
    fn run_each(&mut self, mut lane: Lane, at: Jump) -> Status {
        self.run::<true>(&mut lane, at)
    }

    #[inline(always)]
    fn run<const EACH: bool>(&mut self, lane: &mut Lane, mut at: Jump) -> Status {
        let steps = self.state.steps;
        let answer = loop {
            if let Some(step) = steps.get(at.0 as usize) {
                at = self.arrive::<EACH>(lane, at.0, step);
                continue;
            }
            if at == Jump::REST {
                self.displace_before::<EACH>(lane, PAST_ALL_NODES, lane.rests.node());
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
            .set_place_in(lane.place, if answer == Running { lane.rests } else { Place::IDLE });
        answer
    }

    #[inline(always)]
    fn arrive<const EACH: bool>(&mut self, lane: &mut Lane, id: u32, step: &Step) -> Jump {
        self.report_if::<EACH>(id, Event::Enter);
        // Only the copy with `EACH` meets a child that has ended.
        let (old, mut runs) = (if EACH { lane.old.node() } else { lane.old.0 }, false);
        if old < step.end {
            if old > id {
                let asker =
                    outermost_asker(self.state.steps, id, old, lane.is_protected_from_within);
                if asker != id && EACH {
                    self.tell_count(id, step);
                    return Jump(self.state.child_toward(id, old));
                } else if asker != id {
                    return self.enter::<EACH>(asker);
                }
            } else if old < id {
                self.displace_before::<EACH>(lane, id, id);
            } else if core::mem::replace(&mut lane.old, Place::IDLE).has_ended() && EACH {
                return Jump::answer(id, self.result_that_goes_on(step));
            }
            runs = old >= id;
        }
        self.begin::<EACH>(lane, id, step, runs)
    }

    /// Halts the lane's old place if that comes before the node `limit`. The nodes above the place
    /// go with it, unless they are also at or above `successor`.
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

    /// What a child answered if its parent waits to go on after it.
    fn result_that_goes_on(&self, child: &Step) -> Status {
        let parent = self.step(child.parent).behavior;
        if let Behavior::Chain { goes_on, .. } | Behavior::RandomOrder { goes_on } = parent {
            status(goes_on)
        } else {
            Failure
        }
    }
}
