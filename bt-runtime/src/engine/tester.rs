//! How a test takes the place of the clock, of scores and of chance, and stops a tick in the middle
//! in order to go on with it in several ways.

use alloc::vec::Vec;

use super::lane::Lane;
use super::step::{Cover, Jump};
use super::{Agent, Engine, Lanes, Place, Reporter, Step};
use crate::Status;
use crate::inspect::Node;
use crate::inspect::tracker::EventSink;

/// Only an observed tick pauses. A pause that gives a status ends the lane's tick with it, and
/// leaves a state that is good for nothing.
pub trait Tester {
    /// `None` leaves it to the clock.
    fn has_run_out(&self, id: u32, runs: bool) -> Option<bool>;

    /// The index of the child to take, given the one that scores or a draw have picked. `tried` has
    /// a bit for each that cannot be taken again.
    fn pick(&self, id: u32, tried: u64, picked: Option<u32>) -> Option<u32>;

    fn pause_before(&self, pause: &Pause, bytes: &[u8]) -> Option<Status>;

    /// Comes between the children of a group that has `locals`, which are not in the state.
    fn pause_between(&self, locals: [u64; 2], bytes: &[u8]) -> Option<Status>;
}

/// The tick of a lane, about to enter a node. With the state, that is all that its rest depends on.
#[derive(Clone, Copy)]
pub struct Pause {
    lane: Lane,
    pub node: u32,
}

impl Pause {
    pub fn is_in_root_lane(&self) -> bool {
        self.lane.top == 0
    }

    /// Whether the node is idle.
    pub fn starts(&self, steps: &[Step]) -> bool {
        !(self.node..steps[self.node as usize].end).contains(&self.lane.old.node())
    }

    /// Writes the same for two pauses only if they go on alike.
    pub fn write(&self, steps: &[Step], key: &mut Vec<u8>) {
        let Lane { began, old, is_protected_from_within, is_unasked, was_protected, .. } =
            self.lane;
        // Only an `uninterruptible` above it asks where the tick began.
        let is_covered = steps.get(began.node() as usize).is_some_and(|it| it.cover != Cover::None);
        for number in [self.node, old.0, if is_covered { began } else { Place::IDLE }.0] {
            key.extend_from_slice(&number.to_le_bytes());
        }
        key.extend([is_protected_from_within, is_unasked, was_protected].map(u8::from));
    }
}

impl<C: ?Sized> Engine<'_, C> {
    pub(super) fn pause_before(&mut self, lane: &Lane, node: u32) -> Option<Status> {
        let tester = self.user.tester()?;
        if lane.top == 0 {
            // The copy in the state is stale, and would tell apart ticks that go on alike.
            self.state.set_place_in(lane.place, lane.old);
        }
        tester.pause_before(&Pause { lane: *lane, node }, self.state.bytes)
    }

    pub(super) fn pause_between(&self, locals: [u64; 2]) -> Option<Status> {
        self.user.tester()?.pause_between(locals, self.state.bytes)
    }
}

impl Agent<'_, ()> {
    /// Goes on with a tick from a pause in the root's lane, in the state that it had then.
    pub fn resume(mut self, pause: Pause, (node, sink): (Node<'_>, EventSink<'_>)) -> Status {
        self.run(Some(&Reporter { sink, node }), None, None, &mut (), |engine| {
            engine.run_each(pause.lane, Jump(pause.node))
        })
    }
}

impl Lanes<'_, '_, ()> {
    /// A pause between two moves of a control that has no state.
    pub fn pause(&mut self) -> Option<Status> {
        let locals = [self.is_waiting.into(), 0];
        self.engine(&mut ()).pause_between(locals)
    }
}

impl Step {
    /// Puts its own bytes at another offset in the state.
    pub fn move_bytes(&mut self, offset: u32) {
        self.offset = offset;
    }
}
