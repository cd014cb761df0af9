//! Slots: the timers and counters of a region, which the nodes at one depth share.
//!
//! A node works on its slot in the state, if it can. It cannot while it is merely *tried*, ahead of
//! a branch that runs and may be using the same slot, nor in a guest, which has no state until it
//! runs. Then it works on a local copy, which is kept if the tick ends below the node.

use super::home::Home;

/// The state, if the nodes that are not merely tried can work on their slots in it.
#[inline(always)]
pub fn own_state<C: ?Sized, H: Home<C> + ?Sized>(home: &mut H) -> Option<&mut H::Region> {
    if home.is_guest() { None } else { home.state() }
}

/// How many slots of one sort are used above the place where a tick ends, and how many of those,
/// the outermost, are used in the state.
#[derive(Clone, Copy)]
pub struct InUse {
    pub all: usize,
    pub in_state: usize,
}

impl InUse {
    /// Keeps the slot at `depth`, or empties it, so that no stale value makes equal trees differ.
    #[inline(always)]
    pub fn keep<T>(self, depth: usize, is_guest: bool, slot: &mut T, copy: T, unused: T) {
        if depth >= self.all {
            *slot = unused;
        } else if is_guest || depth >= self.in_state {
            *slot = copy;
        }
    }
}
