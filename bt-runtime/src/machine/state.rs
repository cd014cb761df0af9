//! What every piece of a generated state has in common.

use core::marker::PhantomData;

use super::home::MakeWay;
use super::watch::Watch;
use crate::Status;
use crate::schedule::Digest;
use crate::shape::table::Scope;

/// State that has a starting value.
pub trait Idle: Sized {
    const IDLE: Self;

    /// The same value for use at run time. A constant is copied whole, unused bytes included,
    /// which on a microcontroller links `memcpy`.
    #[inline]
    fn idle() -> Self {
        Self::IDLE
    }

    #[inline]
    fn reset(&mut self) {
        *self = Self::idle();
    }
}

impl Idle for () {
    const IDLE: Self = ();
}

impl<T> Idle for PhantomData<T> {
    const IDLE: Self = Self;
}

impl<T> Idle for Option<T> {
    const IDLE: Self = None;

    #[inline]
    fn idle() -> Self {
        None
    }
}

macro_rules! idle_at_zero {
    ($($integer:ty),*) => {$(
        impl Idle for $integer {
            const IDLE: Self = 0;
        }
    )*};
}

idle_at_zero!(u8, u16, u32, u64, usize);

/// What outlasts a run.
pub trait Memory: Idle {
    /// Forgets what lasts only as long as the variables around it: see `resume_sequence`.
    #[inline(always)]
    fn end_scope(&mut self) {}

    /// Writes what it remembers, the user's own values aside.
    #[inline(always)]
    fn digest(&self, _digest: &mut Digest) {}
}

impl Memory for () {}

/// What a region or a group holds while it runs.
pub trait State: Sized {
    type Memory: Memory;

    /// Whether an `uninterruptible` in it holds the nodes above it.
    #[inline(always)]
    fn is_protected(&self) -> bool {
        false
    }

    /// The same for the subtree or group that the running place holds.
    #[inline(always)]
    fn is_protected_inside(&self) -> bool {
        false
    }

    /// Writes its timers and counters, and the places inside it.
    #[inline(always)]
    fn digest(&self, _digest: &mut Digest) {}

    /// Reports the running places of the regions inside this one, innermost first.
    fn visit_inside(&self, _scope: Scope, _visit: &mut dyn FnMut(u32)) {}
}

/// The way from a region to the state `S` that its place number `PLACE` holds: a group's, a lane's,
/// or the root region of a subtree.
pub trait Holds<const PLACE: u16, S: State>: State {
    /// The timers and counters that the place holds beside it.
    type Slots: Copy;
    const NODE: u16;
    /// Whether a later place of the region can be running when this one is ticked.
    const DISPLACES: bool;

    fn inner(&mut self) -> Option<&mut S>;
    fn inner_memory(memory: &mut Self::Memory) -> &mut S::Memory;
    /// Makes the place the running one.
    fn hold(&mut self, slots: Self::Slots, inner: S);
}

/// Makes the place the running one, with an idle state inside.
#[inline]
pub fn hold_idle<const PLACE: u16, S: State + Idle, R: Holds<PLACE, S>>(
    region: &mut R,
    slots: R::Slots,
) {
    region.hold(slots, S::idle());
}

/// The state of a place that holds regions of its own.
pub trait Group: State {
    /// What it is given when it starts, such as its variable.
    type Start;

    fn new(start: Self::Start) -> Self;
}

pub trait HaltGroup<C: ?Sized>: Group {
    fn halt_lanes<W: Watch>(&mut self, memory: &mut Self::Memory, watch: W, ctx: &mut C);

    /// Follows `halt_lanes`, whether the group has finished or is being halted.
    #[inline(always)]
    fn end(&mut self, _memory: &mut Self::Memory, _is_halted: bool, _ctx: &mut C) {}
}

/// `E` is what the tick needs from the code around it.
pub trait TickGroup<C: ?Sized, E>: HaltGroup<C> {
    /// Whether it halts what it displaces before it starts, as a task does.
    const MAKES_WAY: bool = false;
    /// Whether a run calls code of the user's that may change the context.
    const HAS_EFFECT: bool = false;

    /// An error is the node's result, and then it does not start.
    fn start(ctx: &mut C, env: &mut E) -> Result<Self::Start, Status>;

    fn tick<K: MakeWay<C> + ?Sized, W: Watch>(
        &mut self,
        memory: &mut Self::Memory,
        ctx: &mut C,
        watch: W,
        hook: &mut K,
        env: E,
    ) -> Status;
}
