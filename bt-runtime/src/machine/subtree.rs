//! Subtrees that are not spliced, and so are ticked by a call.

use super::parameters::ArgumentsOf;
use super::region::Region;
use super::storage::{Machine, Subtree};
use super::watch::Watch;
use super::way::MakeWay;
use crate::Status;

/// What a tree's tick needs when it runs as a subtree.
pub struct Guest<'a, R: Region, K: ?Sized, W> {
    pub state: &'a mut R,
    pub memory: &'a mut R::Memory,
    pub watch: W,
    pub hook: &'a mut K,
    /// Whether a node above skipped a guard in this tick. If so, no `uninterruptible` may start.
    pub is_unasked: bool,
}

impl<'a, R: Region, K: ?Sized, W> Guest<'a, R, K, W> {
    #[inline(always)]
    pub fn new(
        state: &'a mut R,
        memory: &'a mut R::Memory,
        watch: W,
        hook: &'a mut K,
        is_unasked: bool,
    ) -> Self {
        Self { state, memory, watch, hook, is_unasked }
    }
}

/// Whether copying the state costs less than a second copy of the subtree's code.
#[inline(always)]
pub const fn is_light<R: Region, W: Watch>() -> bool {
    R::IS_COPIED && !W::ACTIVE
}

#[inline(always)]
pub fn subtree<N: Subtree<C>, C: ?Sized, K: MakeWay<C> + ?Sized, W: Watch>(
    guest: Guest<'_, N::Root, K, W>,
    ctx: &mut C,
) -> Status {
    N::__tick_as_guest(guest, ctx)
}

#[inline(always)]
pub fn subtree_with<N: Machine, C: ?Sized, K: MakeWay<C> + ?Sized, W: Watch>(
    guest: Guest<'_, N::Root, K, W>,
    ctx: &mut C,
    // With a named parameter, rustc would blame its `_` and not the argument that is wrong.
    arguments: impl ArgumentsOf<N, C>,
) -> Status {
    arguments.tick_as_guest(guest, ctx)
}
