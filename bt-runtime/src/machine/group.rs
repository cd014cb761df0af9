//! Groups: places that hold regions of their own, the lanes.

use super::home::{Home, MakeWay, displace, would_displace};
use super::region::{ClearOnDrop, Halt, Region, finish_region};
use super::state::{Holds, State, TickGroup};
use super::trial::try_group;
use super::watch::{Watch, note_effect};
use crate::Status;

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
    slots: <H::Region as Holds<PLACE, G>>::Slots,
    ctx: &mut C,
    watch: W,
    hook: &mut K,
    mut env: E,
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
        if G::HAS_EFFECT {
            note_effect(watch);
        }
        if G::MAKES_WAY {
            hook.make_way(ctx);
            displace(home, PLACE, H::Region::DISPLACES, watch, ctx);
        } else if would_displace(home, PLACE, H::Region::DISPLACES) {
            return try_group::<PLACE, G, C, E, H, K, W>(home, slots, ctx, watch, hook, env);
        }
        if let Err(status) = start::<PLACE, G, C, E, H>(home, slots, ctx, &mut env) {
            watch.result(H::Region::NODE, status);
            return status;
        }
    }
    opened_group::<PLACE, G, C, E, H, K, W>(home, Status::Failure, ctx, watch, hook, env)
}

/// Ticks the group at `PLACE` if it has been started. If not, its result is `unopened`.
#[inline(always)]
pub fn opened_group<const PLACE: u16, G, C, E, H, K, W>(
    home: &mut H,
    unopened: Status,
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
    let (Some(state), memory) = home.parts() else {
        watch.result(H::Region::NODE, unopened);
        return unopened;
    };
    let (Some(group), memory) = (state.inner(), H::Region::inner_memory(memory)) else {
        watch.result(H::Region::NODE, unopened);
        return unopened;
    };
    let status = group.tick(memory, ctx, watch, hook, env);
    if !matches!(status, Status::Running) {
        group.halt_lanes(memory, watch, ctx);
        let guard = ClearOnDrop(state);
        if let Some(group) = guard.0.inner() {
            group.end(memory, false, ctx);
        }
    }
    watch.result(H::Region::NODE, status);
    status
}

#[inline]
fn start<const PLACE: u16, G, C, E, H>(
    home: &mut H,
    slots: <H::Region as Holds<PLACE, G>>::Slots,
    ctx: &mut C,
    env: &mut E,
) -> Result<(), Status>
where
    G: TickGroup<C, E>,
    C: ?Sized,
    H: Home<C, Region: Holds<PLACE, G>> + ?Sized,
{
    let start = G::start(ctx, env)?;
    if let Some(state) = home.claim() {
        state.hold(slots, G::new(start));
    }
    Ok(())
}

/// Brings the watch back up to the group `node`, whose lane has answered `status`.
#[inline(always)]
pub fn after_lane(node: u16, status: Status, watch: impl Watch) -> Status {
    watch.return_to(node);
    status
}

/// Records what that lane has answered, which a guest leaves to its host.
#[inline(always)]
pub fn keep_answer(lane: &mut impl Region, status: Status) -> Status {
    if !matches!(status, Status::Running) {
        finish_region(lane, status);
    }
    status
}
