//! Where a region's state is kept during a tick, and how a new leaf displaces an old one.

use core::any::Any;

use super::IS_FIRMWARE;
use super::region::{Halt, Region, finish_region, interrupt};
use super::state::State;
use super::watch::Watch;
use crate::Status;

/// A region's access to its state.
///
/// A tree and a lane own theirs. A subtree is a guest in the region of its host, where it has
/// state only while it holds the running leaf.
pub trait Home<C: ?Sized> {
    type Region: Halt<C>;

    fn parts(
        &mut self,
    ) -> (
        Option<&mut Self::Region>,
        &mut <Self::Region as State>::Memory,
    );

    /// The state, in which a new place is about to be recorded. A guest gets an idle one.
    #[inline(always)]
    fn claim(&mut self) -> Option<&mut Self::Region> {
        self.state()
    }

    /// Ends a tick in which the region's top node finished.
    #[inline(always)]
    fn finish(&mut self, status: Status) -> Status {
        if let Some(state) = self.state() {
            finish_region(state, status);
        }
        status
    }

    #[inline(always)]
    fn is_guest(&self) -> bool {
        false
    }

    /// Halts the host's running leaf, unless this region holds it.
    #[inline(always)]
    fn evict(&mut self, _ctx: &mut C) {}

    /// Whether [`evict`](Self::evict) can ever have anything to do. It is known at compile time.
    #[inline(always)]
    fn can_evict(&self) -> bool {
        false
    }

    /// Whether it has something to do now.
    #[inline(always)]
    fn must_evict(&mut self) -> bool {
        false
    }

    #[inline(always)]
    fn state(&mut self) -> Option<&mut Self::Region> {
        self.parts().0
    }

    #[inline(always)]
    fn place(&mut self) -> u16 {
        match self.state() {
            Some(state) => state.place(),
            None => 0,
        }
    }

    /// Forgets the running place, and drops its data.
    #[inline(always)]
    fn clear(&mut self) {
        if let Some(state) = self.state() {
            state.move_to(0);
        }
    }
}

/// The variables that a `future` mentions. Only the code that makes it knows their types.
pub type AnyVariables<'a> = [&'a dyn Any];

/// What a leaf that starts asks of all that is around its region.
pub trait MakeWay<C: ?Sized> {
    /// Halts what runs in the regions around, outermost first.
    fn make_way(&mut self, ctx: &mut C);

    /// Has the runner make the future of the node.
    #[inline(always)]
    fn start_future(&mut self, _node: u32, _ctx: &C, _variables: &AnyVariables<'_>) {}
}

/// Nothing is around a root.
impl<C: ?Sized> MakeWay<C> for () {
    #[inline(always)]
    fn make_way(&mut self, _: &mut C) {}
}

/// Lends any hook as `dyn MakeWay`.
impl<C: ?Sized, K: MakeWay<C> + ?Sized> MakeWay<C> for &mut K {
    #[inline(always)]
    fn make_way(&mut self, ctx: &mut C) {
        (**self).make_way(ctx);
    }

    #[inline(always)]
    fn start_future(&mut self, node: u32, ctx: &C, variables: &AnyVariables<'_>) {
        (**self).start_future(node, ctx, variables);
    }
}

/// Halts the running place if it is one of `first..=last`.
#[inline(always)]
pub fn halt_places<C: ?Sized, H: Home<C> + ?Sized, W: Watch>(
    home: &mut H,
    first: u16,
    last: u16,
    watch: W,
    ctx: &mut C,
) {
    if home.is_guest() {
        if home.state().is_none() {
            return;
        }
        // Or LLVM tests the host's place and the guest's together, on every tick.
        rarely();
    }
    if let (Some(state), memory) = home.parts() {
        if first == last {
            if state.place() == first {
                interrupt(state, memory, watch, ctx);
            }
        } else if state.place() >= first {
            // An earlier place is seldom still on record, so one comparison nearly always does.
            rarely();
            if state.place() <= last {
                interrupt(state, memory, watch, ctx);
            }
            state.move_to(0);
        }
    }
}

/// Whether `running` is a place, and that of a later node than `place`.
#[inline(always)]
fn comes_after(running: u16, place: u16) -> bool {
    running != 0 && running < place
}

/// Whether [`displace`] has a leaf to halt.
#[inline(always)]
pub fn would_displace<C: ?Sized, H: Home<C> + ?Sized>(
    home: &mut H,
    place: u16,
    displaces: bool,
) -> bool {
    (displaces && comes_after(home.place(), place)) || home.must_evict()
}

/// Halts the leaf that `place` takes over from. `displaces` says if this region can hold one.
///
/// That leaf always comes later in the tree: an earlier one was ticked first, and has finished.
#[inline(always)]
pub fn displace<C: ?Sized, H: Home<C> + ?Sized, W: Watch>(
    home: &mut H,
    place: u16,
    displaces: bool,
    watch: W,
    ctx: &mut C,
) {
    home.evict(ctx);
    if let (true, (Some(state), memory)) = (displaces, home.parts()) {
        if comes_after(state.place(), place) {
            interrupt(state, memory, watch, ctx);
            state.move_to(0);
        }
    }
}

/// Records a place that holds no data as the running one.
#[inline(always)]
pub fn record<C: ?Sized, H: Home<C> + ?Sized>(home: &mut H, place: u16) {
    if let Some(state) = home.claim() {
        state.move_to(place);
    }
}

/// Records the place, with its data, that `write` writes.
#[inline(always)]
pub fn record_with<C: ?Sized, H: Home<C> + ?Sized>(
    home: &mut H,
    write: impl FnOnce(&mut H::Region),
) {
    if let Some(state) = home.claim() {
        write(state);
    }
}

/// A [`record`], unless a host's leaf might be lost by that.
#[inline(always)]
pub fn record_early<C: ?Sized, H: Home<C> + ?Sized>(home: &mut H, place: u16) -> bool {
    let is_free = !IS_FIRMWARE && !home.can_evict();
    if is_free {
        record(home, place);
    }
    is_free
}

#[inline(always)]
pub fn is_protected_inside<C: ?Sized, H: Home<C> + ?Sized>(home: &mut H) -> bool {
    matches!(home.state(), Some(state) if state.is_protected_inside())
}

/// Tells the optimizer that the way here is seldom taken.
#[cold]
#[inline]
pub fn rarely() {}
