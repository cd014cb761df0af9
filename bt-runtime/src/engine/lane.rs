//! The tick of one lane.
//!
//! It goes from node to node, entering each and passing its answer to its parent. Where it can, it
//! follows the program's jumps instead, past the nodes that have nothing to do.

use bt_kinds::Behavior;

use super::state::{Field, Place};
use super::step::Next;
use super::{Engine, NONE, Step};
use crate::Status::{self, Failure, Running, Success};
use crate::inspect::tracker::Event;

/// What the tick of a lane keeps track of.
#[allow(clippy::struct_excessive_bools)]
pub(super) struct Lane {
    top: u32,
    place: Field<4>,
    /// Its place when the tick began.
    pub began: Place,
    /// Its place if the tick ends with Running.
    rests: Place,
    /// The node at `began` was protected by one of its lanes, or by the guest that it is.
    pub is_protected_from_within: bool,
    /// A node above the lane has skipped a guard, a choice or a timer for another lane's sake.
    pub is_unasked: bool,
    /// The child that has just finished was protected as the tick began.
    pub was_protected: bool,
    /// The tick takes no jumps: it is observed, or has to do with a protected child that has ended.
    takes_every_node: bool,
}

impl Lane {
    /// Has the node `id` answer Running, and leaves the lane at `place`.
    #[inline]
    pub fn rest(&mut self, id: u32, place: Place) -> Next {
        self.rests = place;
        Next::Answer(id, Running)
    }

    /// The answer of a node that has no running child in this lane.
    #[inline]
    pub fn answer(&mut self, id: u32, status: Status) -> Next {
        self.rests = Place(id);
        Next::Answer(id, status)
    }

    /// From here up, the nodes must see the answer, so that they can wait before their next child.
    pub fn note_protected_end(&mut self) {
        (self.was_protected, self.takes_every_node) = (true, true);
    }
}

/// The outermost node at or below `id` that has something to ask before the place `old` is ticked
/// again. If there is none, `old` itself.
#[inline]
pub(super) fn outermost_asker(steps: &[Step], id: u32, old: u32, is_protected: bool) -> u32 {
    let (mut found, step) = (old, &steps[old as usize]);
    let mut asker = if is_protected { step.asker_if_protected } else { step.asker };
    while id <= asker && asker < found {
        found = asker;
        asker = steps[asker as usize].asker;
    }
    found
}

impl<C: ?Sized> Engine<'_, C> {
    #[inline]
    fn lane(&self, top: u32, is_unasked: bool) -> Lane {
        let place = self.step(top).place;
        Lane {
            top,
            place,
            began: self.state.place_in(place),
            rests: Place::IDLE,
            is_protected_from_within: false,
            is_unasked,
            was_protected: false,
            takes_every_node: self.reporter.is_some(),
        }
    }

    pub(super) fn tick_root(&mut self, is_unasked: bool) -> Status {
        if self.state.place(0) == Place::PANICKED {
            self.halt_root();
        }
        self.tick_lane(0, is_unasked)
    }

    #[inline]
    pub(super) fn tick_lane(&mut self, top: u32, is_unasked: bool) -> Status {
        let (mut lane, mut first) = (self.lane(top, is_unasked), top);
        let (steps, old) = (self.state.steps, lane.began.node());
        if let Some(step) = steps.get(old as usize) {
            first = step.resume;
            if lane.began.has_ended() {
                lane.takes_every_node = true;
            } else if first == NONE {
                let is_protected = self.state.is_protected_from_within(old, &|id| self.user.guest(id));
                first = outermost_asker(steps, top, old, is_protected);
                lane.is_protected_from_within = is_protected;
            }
        }
        let first = if lane.takes_every_node { top } else { first };
        self.run(&mut lane, Next::Enter(first))
    }

    /// Takes over a plain tick of the root's lane.
    #[inline]
    pub(super) fn go_on(&mut self, next: Next) -> Status {
        let mut lane = self.lane(0, false);
        if let Next::Answer(id, _) = next {
            lane.rests = Place(id);
            if lane.began == Place(id) {
                self.state.set_place_in(lane.place, Place::IDLE);
            }
        }
        self.run(&mut lane, next)
    }

    #[inline(never)]
    fn run(&mut self, lane: &mut Lane, mut next: Next) -> Status {
        loop {
            let (id, status) = match next {
                Next::Enter(id) => {
                    next = self.enter(lane, id);
                    continue;
                }
                Next::Answer(id, status) => (id, status),
            };
            let step = self.step(id);
            let jumped = match status {
                _ if lane.takes_every_node => next,
                Success => step.on_success.next(),
                Failure => step.on_failure.next(),
                Running => Next::Answer(lane.top, Running),
            };
            let (last, status) = match jumped {
                Next::Enter(sibling) => {
                    self.displace_before(sibling, id, lane.place);
                    next = jumped;
                    continue;
                }
                Next::Answer(last, status) => (last, status),
            };
            let step = self.step(last);
            self.displace_before(step.end, id, lane.place);
            self.report(last, Event::Result(status));
            if last == lane.top {
                if status == Running {
                    self.state.set_place_in(lane.place, lane.rests);
                }
                return status;
            }
            next = self.hear(lane, step.parent, last, status);
        }
    }

    /// The place is cleared when the tick comes to it, so all that is ever found there is to be
    /// displaced.
    #[inline]
    fn enter(&mut self, lane: &mut Lane, mut id: u32) -> Next {
        if !lane.takes_every_node {
            id = self.step(id).entry;
        }
        let (step, place) = (self.step(id), self.state.place_in(lane.place));
        self.report(id, Event::Enter);
        let old = place.node();
        if old == id {
            self.state.set_place_in(lane.place, Place::IDLE);
            if place.has_ended() {
                return Next::Answer(id, self.result_that_goes_on(step));
            }
        } else if id < old && old < step.end {
            let asker = outermost_asker(self.state.steps, id, old, lane.is_protected_from_within);
            if asker != id && lane.takes_every_node {
                self.tell_count(id);
                return Next::Enter(self.state.child_toward(id, old));
            } else if asker != id {
                return Next::Enter(asker);
            }
        }
        self.begin(lane, id, (id <= old && old < step.end).then_some(old))
    }

    /// What a child answered if its parent waits to go on after it.
    fn result_that_goes_on(&self, child: &Step) -> Status {
        let parent = self.step(child.parent).behavior;
        if let Behavior::Chain { goes_on, .. } | Behavior::RandomOrder { goes_on } = parent {
            super::step::status(goes_on)
        } else {
            Failure
        }
    }
}
