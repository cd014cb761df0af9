//! Halting what runs in a region.

use super::region::{Region, is_among, rarely, running_node};
use super::state::Idle;
use super::watch::Watch;
use crate::Status;

const FEW_PLACES: usize = 8;
const MOST_HOOKS_INLINED: usize = 3;

pub trait Halt<C: ?Sized>: Region {
    const HOOKS: usize = 0;
    /// Whether `unwind` is too large for a copy wherever something may be halted.
    const IS_LARGE: bool = Self::HOOKS > MOST_HOOKS_INLINED;
    /// Whether `unwind` touches the memory. If it does not, a caller may pass a blank one.
    const USES_MEMORY: bool = false;

    /// Halts the running place and then each scope around it, until the place is `kept`. The status
    /// that it returns means nothing.
    #[inline(always)]
    fn unwind<W: Watch>(
        region: &mut Self,
        _memory: &mut Self::Memory,
        _kept: u16,
        watch: W,
        _ctx: &mut C,
    ) -> Status {
        after_halt(running_node(region), region, watch)
    }
}

/// Counts a region's halt hooks, from the counts of the regions inside each place that has any.
pub const fn count_hooks(mut places: &[&[usize]]) -> usize {
    let mut all = 0_usize;
    while let [place, later @ ..] = places {
        let (mut inside, mut own) = (*place, 0_usize);
        while let [first, rest @ ..] = inside {
            (inside, own) = (rest, own.saturating_add(*first));
        }
        (places, all) = (later, all.saturating_add(if own == 0 { 1 } else { own }));
    }
    all
}

/// Leaves the region idle after a halt, and tells an observer that `node` was halted.
#[inline(always)]
pub fn after_halt<R: Region, W: Watch>(node: Option<u16>, region: &mut R, watch: W) -> Status {
    if let (true, Some(node)) = (W::ACTIVE, node) {
        watch.halted(node, R::FIRST_NODE);
    }
    region.reset();
    Status::Failure
}

#[inline(always)]
fn unwind<C: ?Sized, R: Halt<C>, W: Watch>(
    region: &mut R,
    memory: &mut R::Memory,
    kept: u16,
    is_apart: bool,
    watch: W,
    ctx: &mut C,
) {
    if W::ACTIVE {
        if let Some(node) = running_node(region) {
            watch.halting(node);
        }
    }
    if !R::IS_LARGE || R::NODES.len() <= FEW_PLACES && !is_apart {
        R::unwind(region, memory, kept, watch, ctx);
    } else if R::USES_MEMORY {
        unwind_apart(region, ctx, (kept, watch), memory);
    } else {
        // The address of the memory would take a register in every tick.
        unwind_apart_without_memory(region, ctx, (kept, watch));
    }
}

seldom_called! {
    fn unwind_apart<C: ?Sized, R: Halt<C>, W: Watch>(
        region: &mut R,
        ctx: &mut C,
        // A pair, since `win64` passes four arguments in registers, and counts zero-sized ones.
        (kept, watch): (u16, W),
        memory: &mut R::Memory,
    ) {
        R::unwind(region, memory, kept, watch, ctx);
    }
}

seldom_called! {
    fn unwind_apart_without_memory<C: ?Sized, R: Halt<C>, W: Watch>(
        region: &mut R,
        ctx: &mut C,
        (kept, watch): (u16, W),
    ) {
        R::unwind(region, &mut R::Memory::idle(), kept, watch, ctx);
    }
}

/// Halts the running place if it is one of `first..=last`, which are inside the scope `kept`.
///
/// No higher place runs, though the state may still name one: see [`leave`](super::region::leave).
#[inline(always)]
pub fn halt_places<C: ?Sized, R: Halt<C>, W: Watch>(
    region: &mut R,
    memory: &mut R::Memory,
    first: u16,
    last: u16,
    kept: u16,
    watch: W,
    ctx: &mut C,
) {
    halt_places_after(region, memory, first, last, kept, watch, ctx, || {});
}

/// Like [`halt_places`], but runs `before_call` first if the hooks are called out of line.
#[inline(always)]
#[allow(clippy::too_many_arguments)]
pub fn halt_places_after<C: ?Sized, R: Halt<C>, W: Watch>(
    region: &mut R,
    memory: &mut R::Memory,
    first: u16,
    last: u16,
    kept: u16,
    watch: W,
    ctx: &mut C,
    before_call: impl FnOnce(),
) {
    if first > last || (!R::HAS_HOOKS && !W::ACTIVE && kept == 0) {
        return;
    }
    // In a small region, an inlined halt of one place comes down to that place's hooks.
    let is_apart = R::IS_LARGE && (first < last || R::NODES.len() > FEW_PLACES);
    // The upper bound tells the optimizer which hooks to leave out of a copy.
    let is_running = if is_apart { region.place() >= first } else { is_among(region, first, last) };
    if is_running {
        rarely();
        if is_apart {
            before_call();
        }
        unwind(region, memory, kept, is_apart, watch, ctx);
    }
}

/// Keeps a staged value on the stack. In a register that outlasts a call, every tick would have
/// to save and restore that register.
#[inline(always)]
pub fn spill<T>(staged: &mut T) {
    if size_of::<T>() <= 32 && !cfg!(target_os = "none") {
        core::hint::black_box(staged);
    }
}

/// Halts a region that is about to be dropped.
#[inline(always)]
pub fn halt_inside<C: ?Sized, R: Halt<C>, W: Watch>(
    region: &mut R,
    memory: &mut R::Memory,
    watch: W,
    ctx: &mut C,
) {
    if R::HAS_HOOKS || W::ACTIVE {
        unwind(region, memory, 0, R::IS_LARGE, watch, ctx);
    }
}

/// Halts a region and leaves it idle.
#[inline(always)]
pub fn halt<C: ?Sized, R: Halt<C>, W: Watch>(
    region: &mut R,
    memory: &mut R::Memory,
    watch: W,
    ctx: &mut C,
) {
    halt_inside(region, memory, watch, ctx);
    region.reset();
}

/// Calls the function with the region when it is dropped, by a panic too.
pub struct OnDrop<'a, R, F: FnMut(&mut R)>(pub &'a mut R, pub F);

impl<R, F: FnMut(&mut R)> Drop for OnDrop<'_, R, F> {
    #[inline(always)]
    fn drop(&mut self) {
        (self.1)(self.0);
    }
}
