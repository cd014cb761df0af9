//! The first tick of a group, ahead of a branch that is running and has the state.

use core::marker::PhantomData;
use core::mem;

use super::home::{AnyVariables, Home, MakeWay, displace};
use super::state::{Holds, Idle, State, TickGroup};
use super::watch::Watch;
use crate::Status;

/// What a group needs while it is tried.
struct Trial<'a, const PLACE: u16, G: State, C: ?Sized, H, K: ?Sized, W>
where
    H: Home<C, Region: Holds<PLACE, G>> + ?Sized,
{
    hook: TrialHook<'a, PLACE, G, H, K, W>,
    /// Halting the old leaf needs the region's memory, so the group's part cannot stay in it.
    memory: G::Memory,
    context: PhantomData<fn(&mut C)>,
}

impl<const PLACE: u16, G: State, C: ?Sized, H, K: ?Sized, W> Trial<'_, PLACE, G, C, H, K, W>
where
    H: Home<C, Region: Holds<PLACE, G>> + ?Sized,
{
    #[inline(always)]
    fn swap_memory(&mut self) {
        let own = H::Region::inner_memory(self.hook.home.parts().1);
        mem::swap(&mut self.memory, own);
    }
}

/// The memory goes back even if a leaf panics.
impl<const PLACE: u16, G: State, C: ?Sized, H, K: ?Sized, W> Drop
    for Trial<'_, PLACE, G, C, H, K, W>
where
    H: Home<C, Region: Holds<PLACE, G>> + ?Sized,
{
    #[inline(always)]
    fn drop(&mut self) {
        self.swap_memory();
    }
}

/// Halts the leaf that still has the state, when a task in the tried group starts.
struct TrialHook<'a, const PLACE: u16, G, H: ?Sized, K: ?Sized, W> {
    outer: &'a mut K,
    home: &'a mut H,
    watch: W,
    group: PhantomData<G>,
}

impl<const PLACE: u16, G: State, C: ?Sized, H, K, W> MakeWay<C> for TrialHook<'_, PLACE, G, H, K, W>
where
    H: Home<C, Region: Holds<PLACE, G>> + ?Sized,
    K: MakeWay<C> + ?Sized,
    W: Watch,
{
    #[inline]
    fn make_way(&mut self, ctx: &mut C) {
        self.outer.make_way(ctx);
        displace(self.home, PLACE, H::Region::DISPLACES, self.watch, ctx);
    }

    #[inline(always)]
    fn start_future(&mut self, node: u32, ctx: &C, variables: &AnyVariables<'_>) {
        self.outer.start_future(node, ctx, variables);
    }
}

/// Ticks a new group on the stack. It moves in only if it lasts.
#[inline]
pub(super) fn try_group<const PLACE: u16, G, C, E, H, K, W>(
    home: &mut H,
    slots: <H::Region as Holds<PLACE, G>>::Slots,
    ctx: &mut C,
    watch: W,
    outer: &mut K,
    mut env: E,
) -> Status
where
    G: TickGroup<C, E>,
    C: ?Sized,
    H: Home<C, Region: Holds<PLACE, G>> + ?Sized,
    K: MakeWay<C> + ?Sized,
    W: Watch,
{
    let mut group = match G::start(ctx, &mut env) {
        Ok(start) => G::new(start),
        Err(status) => {
            watch.result(H::Region::NODE, status);
            return status;
        }
    };
    let hook = TrialHook::<PLACE, G, H, K, W> {
        outer,
        home,
        watch,
        group: PhantomData,
    };
    let mut trial = Trial {
        hook,
        memory: G::Memory::idle(),
        context: PhantomData,
    };
    trial.swap_memory();
    // One type for all such hooks, so that nested groups are compiled twice and not more often.
    let hook: &mut dyn MakeWay<C> = &mut trial.hook;
    let status = group.tick(&mut trial.memory, ctx, watch, hook, env);
    if !matches!(status, Status::Running) {
        group.halt_lanes(&mut trial.memory, watch, ctx);
        group.end(&mut trial.memory, false, ctx);
    }
    drop(trial);
    watch.result(H::Region::NODE, status);
    if matches!(status, Status::Running) {
        displace(home, PLACE, H::Region::DISPLACES, watch, ctx);
        if let Some(state) = home.claim() {
            state.hold(slots, group);
        }
    }
    status
}
