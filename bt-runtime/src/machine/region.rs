//! A region: a part of a tree in which one leaf runs at a time.

use core::hash::Hasher;
use core::mem;
use core::sync::atomic::{Ordering, compiler_fence};

use super::state::{Idle, Memory};
use super::watch::Watch;
use crate::Status;
use crate::schedule::Digest;
use crate::shape::table::Scope;

/// The running state of a region: its place, with that place's timers, counters and data.
pub trait Region: Idle {
    type Memory: Memory;
    const FIRST_NODE: u16;
    /// The innermost running node at each place, from place 1. In a lane of a `parallel`, two more
    /// places follow, which say that it has failed or succeeded.
    const NODES: &'static [u16];
    /// Whether halting may take more than forgetting the place.
    const HAS_HOOKS: bool = false;
    /// Whether the state is only the number of its place, so that [`copy`](Self::copy) works.
    const IS_COPIED: bool = false;

    /// The place that runs; 0 when idle.
    fn place(&self) -> u16;

    #[inline(always)]
    #[must_use]
    fn copy(&self) -> Self {
        Self::IDLE
    }

    /// Whether an `uninterruptible` in it protects the nodes above it.
    #[inline(always)]
    fn is_protected(&self) -> bool {
        false
    }

    /// Whether the subtree or a lane that the running place holds is protected.
    #[inline(always)]
    fn is_protected_inside(&self) -> bool {
        false
    }

    /// Hashes its timers, its counters and the places inside it, to tell whether a tick changed
    /// any.
    #[inline(always)]
    fn digest(&self, _digest: &mut Digest) {}

    /// Whether a tick that began at the place `old` and ended here has started a `wait` that the
    /// next tick will return to, and has ended no node that was running. Only a root can tell.
    #[inline(always)]
    fn has_started_wait_since(&self, _old: u16) -> bool {
        false
    }

    /// Reports the running places of the regions inside this one, innermost first.
    fn visit_inside(&self, _scope: Scope, _visit: &mut dyn FnMut(u32)) {}
}

#[inline]
pub fn running_node<R: Region>(region: &R) -> Option<u16> {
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
        1 => Status::Failure,
        2 => Status::Success,
        _ => Status::Running,
    }
}

#[inline(always)]
pub fn has_result<R: Region>(lane: &R) -> bool {
    usize::from(lane.place()) > R::NODES.len()
}

#[inline(always)]
pub fn is_protected<R: Region>(lane: &R) -> bool {
    lane.is_protected()
}

#[inline(always)]
pub fn is_at<R: Region>(region: &R, place: u16) -> bool {
    region.place() == place
}

#[inline(always)]
pub fn is_among<R: Region>(region: &R, first: u16, last: u16) -> bool {
    region.place().wrapping_sub(first) <= last.wrapping_sub(first)
}

/// Goes to a place that is outside all scopes.
#[inline]
pub fn record<R>(region: &mut R, make: impl FnOnce() -> R) {
    *region = make();
}

/// Leaves a place that is outside all scopes.
///
/// If no place has a halt hook, the state goes on naming this one. That is safe within a tick,
/// which never goes back and ends by recording where it stopped.
#[inline(always)]
pub fn leave<R: Region, W: Watch>(region: &mut R, _watch: W) {
    if R::HAS_HOOKS || W::ACTIVE {
        region.reset();
    }
}

/// Ends a tick in which the region's top node has finished.
#[inline(always)]
pub fn finish<R: Region>(region: &mut R, status: Status) -> Status {
    region.reset();
    status
}

/// Takes the state out, so that the data of its scopes can move to another place.
#[inline]
pub fn take<R: Region>(region: &mut R) -> R {
    mem::replace(region, R::idle())
}

/// Forgets a state in a `match` arm that cannot be reached, so that no `drop` is compiled for it.
/// Clippy would warn the user of a call of `mem::forget`.
#[inline]
pub fn forget<R>(region: R) {
    mem::forget(region);
}

/// Lints would warn the user of a call of `mem::drop` with a value that has no destructor.
#[inline(always)]
pub fn drop<T>(_staged: T) {}

/// Writes over a state that holds nothing. The optimizer may not know that, and would call `drop`.
#[inline]
pub fn put<R>(region: &mut R, new: R) {
    mem::forget(mem::replace(region, new));
}

/// Runs code whose values may be large. A debug build would give each its own room in the frame of
/// the tick.
#[inline(always)]
pub fn in_own_frame(run: impl FnOnce() -> Status) {
    run();
}

/// Runs a part of a long function. rustc takes more than linear time on the whole.
#[inline(never)]
pub fn apart<T>(part: &mut dyn FnMut() -> T) -> T {
    part()
}

#[inline(always)]
pub const fn is_any(mut flags: &[bool]) -> bool {
    while let [false, rest @ ..] = flags {
        flags = rest;
    }
    !flags.is_empty()
}

/// Makes the optimizer read the state anew from here on. It would otherwise keep the place in a
/// register through every tick, for the few that come here. Firmware does without, since the
/// repeated tests take flash.
#[inline(always)]
pub fn read_again() {
    if !cfg!(target_os = "none") {
        compiler_fence(Ordering::SeqCst);
    }
}

/// Tells the optimizer that the way here is seldom taken.
#[cold]
#[inline]
pub fn rarely() {}
