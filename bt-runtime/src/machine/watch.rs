//! How generated code reports what it does.

use core::any::Any;
use core::fmt::Debug;

use crate::Status;
use crate::reading::Reading;
use crate::schedule::Schedule;
use crate::shape::table::Scope;

/// Hears what generated code does. A `node` is a row in the table of the tree that reports.
pub trait Watch: Copy {
    /// Whether it hears nodes, so that even a halt without hooks must be reported.
    const ACTIVE: bool = false;
    /// Whether [`futures`](Self::futures) gives any.
    const HAS_FUTURES: bool = false;

    /// The tick is now at this node, coming from above, from the left or from a child.
    #[inline(always)]
    fn reach(self, _node: u16) {}

    #[inline(always)]
    fn result(self, _node: u16, _status: Status) {}

    /// The tick is back in this group, whose own answer need not be that of its lane.
    #[inline(always)]
    fn return_to(self, _node: u16) {}

    /// The node answers Running, though its child has finished.
    #[inline(always)]
    fn waits(self, _node: u16) {}

    /// This running node is about to be halted. The branch that displaces it is reported as
    /// answered first, so that an observer does not take the halt hooks for part of that branch.
    #[inline(always)]
    fn halting(self, _node: u16) {}

    /// This node, a running place, has been halted with its ancestors from `first` on.
    #[inline(always)]
    fn halted(self, _node: u16, _first: u16) {}

    /// The node has read or worked out this value.
    #[inline(always)]
    fn reading(self, _node: u16, _reading: Reading<'_>) {}

    /// The child of the node that declares this variable has answered. With `pauses`, the node's own
    /// answer is Running. Nothing is heard of a node that has already answered.
    #[inline(always)]
    fn variable(self, _node: u16, _value: Option<&dyn Debug>, _pauses: bool) {}

    /// The watch for the subtree at this node.
    #[inline(always)]
    #[must_use]
    fn within(self, _node: u16) -> Self {
        self
    }

    /// Where nodes ask for their next tick, if anybody wants to know.
    #[inline(always)]
    fn schedule(&self) -> Option<&Schedule> {
        None
    }

    #[inline(always)]
    fn futures(&self) -> Option<Futures<'_>> {
        None
    }
}

/// What a watch offers to the `future` leaves of one tree or subtree.
#[derive(Clone, Copy)]
pub struct Futures<'a> {
    pub(crate) scope: Scope,
    /// See [`PinnedFuture::poll`](super::future::PinnedFuture::poll).
    pub(crate) poll: &'a dyn Fn(u32, &mut dyn Any) -> bool,
    pub(crate) clear: &'a dyn Fn(u32),
}

/// The watch of a plain tick, which compiles to nothing.
#[derive(Clone, Copy)]
pub struct Silent;

impl Watch for Silent {}

impl Watch for &Schedule {
    #[inline(always)]
    fn schedule(&self) -> Option<&Schedule> {
        Some(self)
    }
}

#[inline(always)]
pub fn is_observed<W: Watch>(_watch: W) -> bool {
    W::ACTIVE
}

/// Notes that the tick may have changed the context, so that the tree must not sleep after it.
#[inline(always)]
pub fn note_effect(watch: impl Watch) {
    if let Some(schedule) = watch.schedule() {
        schedule.note_effect();
    }
}

/// The schedule, if the tick has one and a task or control that answered `status` is still running.
#[inline(always)]
pub fn schedule_after(status: Status, watch: &impl Watch) -> Option<&Schedule> {
    match (watch.schedule(), status) {
        (Some(schedule), Status::Running) => Some(schedule),
        _ => None,
    }
}

/// Whether a tick begins with a jump to a copy of the guards above its place. Those copies report
/// nothing to an observer, and would take too much flash in firmware.
#[inline(always)]
pub fn takes_shortcuts<W: Watch>(_watch: W) -> bool {
    !W::ACTIVE && !cfg!(target_os = "none")
}
