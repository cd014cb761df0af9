//! A region: a part of a tree in which one leaf runs at a time.

use core::hash::Hasher;

use super::state::{Idle, State};
use super::watch::Watch;
use crate::Status;
use crate::schedule::Digest;
use crate::shape::table::Scope;

/// The running state of a region: its place, with that place's timers, counters and data.
pub trait Region: State + Idle {
    const FIRST_NODE: u16;
    /// The node of each place, from place 1.
    const NODES: &'static [u16];
    /// Whether two more places follow the last, which say that it has succeeded or failed.
    const KEEPS_RESULT: bool = false;

    /// The place that runs, numbered from 1 for the last; 0 when idle.
    fn place(&self) -> u16;

    /// Goes to a place that holds nothing.
    fn move_to(&mut self, place: u16);
}

fn running_node<R: Region>(region: &R) -> Option<u16> {
    let index = usize::from(region.place()).checked_sub(1)?;
    R::NODES.get(index).copied()
}

/// Reports the node of each running place, inner ones first.
pub fn visit_running(region: &impl Region, scope: Scope, visit: &mut dyn FnMut(u32)) {
    region.visit_inside(scope, visit);
    if let Some(node) = running_node(region) {
        visit(scope.id(node));
    }
}

#[inline]
pub fn digest_region(region: &impl Region, digest: &mut Digest) {
    digest.write_u16(region.place());
    region.digest(digest);
}

/// The result that a lane keeps, or Running if it has none.
#[inline(always)]
pub fn lane_result<R: Region>(lane: &R) -> Status {
    match usize::from(lane.place()).wrapping_sub(R::NODES.len()) {
        1 => Status::Success,
        2 => Status::Failure,
        _ => Status::Running,
    }
}

#[inline(always)]
pub fn has_result(lane: &impl Region) -> bool {
    !matches!(lane_result(lane), Status::Running)
}

/// Leaves a finished region idle, or with its result if it keeps one.
#[inline(always)]
#[allow(clippy::cast_possible_truncation)] // A region has at most 4,096 places.
pub fn finish_region<R: Region>(region: &mut R, status: Status) {
    region.reset();
    let last = R::NODES.len() as u16;
    match status {
        Status::Success if R::KEEPS_RESULT => region.move_to(last.wrapping_add(1)),
        Status::Failure if R::KEEPS_RESULT => region.move_to(last.wrapping_add(2)),
        _ => {}
    }
}

pub trait Halt<C: ?Sized>: Region {
    /// Whether it, or a subtree, has any.
    const HAS_HOOKS: bool = false;
    /// Too many for a copy wherever something may be halted.
    const HAS_MANY_HOOKS: bool = false;

    /// Halts and drops the tasks of the running place.
    #[inline(always)]
    fn call_hooks<W: Watch>(&mut self, _memory: &mut Self::Memory, _watch: W, _ctx: &mut C) {}
}

/// Halts the running place.
///
/// A place without hooks may stay on record, so that halting it costs nothing. That is safe
/// within a tick, which never goes back and ends by recording where it stopped.
#[inline(always)]
pub fn interrupt<C: ?Sized, R: Halt<C>, W: Watch>(
    region: &mut R,
    memory: &mut R::Memory,
    watch: W,
    ctx: &mut C,
) {
    let reported = if W::ACTIVE {
        running_node(region)
    } else {
        None
    };
    if let Some(node) = reported {
        watch.halting(node);
    }
    if !R::HAS_MANY_HOOKS {
        region.call_hooks(memory, watch, ctx);
    } else if R::HAS_HOOKS || W::ACTIVE {
        call_hooks_apart(region, memory, watch, ctx);
    }
    if let Some(node) = reported {
        region.move_to(0);
        watch.halted(node, R::FIRST_NODE);
    }
}

seldom_called! {
    fn call_hooks_apart<C: ?Sized, R: Halt<C>, W: Watch>(
        region: &mut R,
        memory: &mut R::Memory,
        watch: W,
        ctx: &mut C,
    ) {
        region.call_hooks(memory, watch, ctx);
    }
}

/// Halts the running place and leaves the region idle.
#[inline(always)]
pub fn halt<C: ?Sized, R: Halt<C>, W: Watch>(
    region: &mut R,
    memory: &mut R::Memory,
    watch: W,
    ctx: &mut C,
) {
    interrupt(region, memory, watch, ctx);
    region.reset();
}

/// Drops a task after its `halt`, even one that panics, so that no hook is called twice.
pub struct ClearOnDrop<'a, R: Region>(pub &'a mut R);

impl<R: Region> Drop for ClearOnDrop<'_, R> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.move_to(0);
    }
}
