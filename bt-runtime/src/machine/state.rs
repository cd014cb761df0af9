//! What every piece of a generated state has in common.

use core::marker::PhantomData;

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

/// What a region or a group holds while it runs.
pub trait State: Sized {
    /// What outlasts a run.
    type Memory: Idle;

    /// Reports the running places of the regions inside this one, innermost first.
    fn visit_inside(&self, _scope: Scope, _visit: &mut dyn FnMut(u32)) {}
}

/// The way from a region to the state `S` that its place number `PLACE` holds: a group's, or the
/// root region of a subtree.
pub trait Holds<const PLACE: u16, S: State>: State {
    const NODE: u16;
    /// Whether a later place of the region can be running when this one is ticked.
    const DISPLACES: bool;

    fn inner(&mut self) -> Option<&mut S>;
    fn inner_memory(memory: &mut Self::Memory) -> &mut S::Memory;
    /// Makes the place the running one, and leaves the region's slots alone.
    fn hold(&mut self, inner: S);
}

/// Makes the place the running one, with an idle state inside.
#[inline]
pub fn hold_idle<const PLACE: u16, S: State + Idle>(region: &mut impl Holds<PLACE, S>) {
    region.hold(S::idle());
}
