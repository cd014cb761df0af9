//! Groups: places that hold regions of their own, the lanes.

use core::mem;

use super::home::{Home, MakeWay, MakeWayFn, displace, would_displace};
use super::region::Halt;
use super::state::{Holds, Idle, State, hold_idle};
use super::watch::Watch;
use crate::Status;

pub trait HaltGroup<C: ?Sized>: State {
    fn halt_lanes<W: Watch>(&mut self, memory: &mut Self::Memory, watch: W, ctx: &mut C);

    /// Follows `halt_lanes`, whether the group has finished or is being halted.
    #[inline(always)]
    fn end(&mut self, _memory: &mut Self::Memory, _is_halted: bool, _ctx: &mut C) {}
}

/// `E` is what the tick needs from the code around it.
pub trait TickGroup<C: ?Sized, E>: HaltGroup<C> + Idle {
    fn tick<K: MakeWay<C> + ?Sized, W: Watch>(
        &mut self,
        memory: &mut Self::Memory,
        ctx: &mut C,
        watch: W,
        hook: &mut K,
        env: E,
    ) -> Status;
}

/// The home of a lane.
pub struct Lane<'a, R: State>(pub &'a mut R, pub &'a mut R::Memory);

impl<C: ?Sized, R: Halt<C>> Home<C> for Lane<'_, R> {
    type Region = R;

    #[inline(always)]
    fn parts(&mut self) -> (Option<&mut R>, &mut R::Memory) {
        (Some(self.0), self.1)
    }
}

/// Ticks the group at `PLACE`.
#[inline(always)]
pub fn group<const PLACE: u16, G, C, E, H, K, W>(
    home: &mut H,
    ctx: &mut C,
    watch: W,
    hook: &mut K,
    env: E,
) -> Status
where
    G: TickGroup<C, E>,
    C: ?Sized,
    H: Home<C, Region: Holds<PLACE, G>> + ?Sized,
    K: MakeWay<C> + ?Sized,
    W: Watch,
{
    watch.reach(H::Region::NODE);
    if home.place() != PLACE {
        if would_displace(home, PLACE, H::Region::DISPLACES) {
            return try_group::<PLACE, G, C, E, H, K, W>(home, ctx, watch, hook, env);
        }
        if let Some(state) = home.claim() {
            hold_idle::<PLACE, G>(state);
        }
    }
    let (state, memory) = home.parts();
    let Some(group) = state.and_then(Holds::inner) else {
        return Status::Failure;
    };
    let status = tick(
        group,
        H::Region::inner_memory(memory),
        ctx,
        watch,
        hook,
        env,
    );
    watch.result(H::Region::NODE, status);
    if !matches!(status, Status::Running) {
        home.clear();
    }
    status
}

#[inline(always)]
fn tick<G: TickGroup<C, E>, C: ?Sized, E, K: MakeWay<C> + ?Sized, W: Watch>(
    group: &mut G,
    memory: &mut G::Memory,
    ctx: &mut C,
    watch: W,
    hook: &mut K,
    env: E,
) -> Status {
    let status = group.tick(memory, ctx, watch, hook, env);
    if !matches!(status, Status::Running) {
        group.halt_lanes(memory, watch, ctx);
        group.end(memory, false, ctx);
    }
    status
}

/// The first tick of a group while a later leaf still has the state. The group is ticked on the
/// stack, and moves in only if it lasts.
#[inline]
fn try_group<const PLACE: u16, G, C, E, H, K, W>(
    home: &mut H,
    ctx: &mut C,
    watch: W,
    outer: &mut K,
    env: E,
) -> Status
where
    G: TickGroup<C, E>,
    C: ?Sized,
    H: Home<C, Region: Holds<PLACE, G>> + ?Sized,
    K: MakeWay<C> + ?Sized,
    W: Watch,
{
    let (mut group, mut memory) = (G::idle(), G::Memory::idle());
    // Halting the old leaf needs the region's memory, so the group's part cannot stay in it.
    mem::swap(&mut memory, H::Region::inner_memory(home.parts().1));
    let displace = |home: &mut H, ctx: &mut C| {
        displace(home, PLACE, H::Region::DISPLACES, watch, ctx);
    };
    let mut hook = MakeWayFn(|ctx: &mut C| {
        outer.make_way(ctx);
        displace(home, ctx);
    });
    // One type for all such hooks, so that nested groups are compiled twice and not more often.
    let hook: &mut dyn MakeWay<C> = &mut hook;
    let status = tick(&mut group, &mut memory, ctx, watch, hook, env);
    watch.result(H::Region::NODE, status);
    mem::swap(&mut memory, H::Region::inner_memory(home.parts().1));
    if matches!(status, Status::Running) {
        displace(home, ctx);
        if let Some(state) = home.claim() {
            state.hold(group);
        }
    }
    status
}

/// Brings the watch back up to the group `node`, whose lane has answered `status`.
#[inline(always)]
pub fn after_lane(node: u16, status: Status, watch: impl Watch) -> Status {
    watch.reach(node);
    status
}
