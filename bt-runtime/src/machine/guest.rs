//! The home of a region that has state only while it holds the running leaf of another.

use core::marker::PhantomData;

use super::IS_FIRMWARE;
use super::home::{Home, displace, would_displace};
use super::region::Halt;
use super::state::{Holds, State, hold_idle};
use super::watch::Watch;
use crate::Status;

/// Every access goes through to the host, so that the leaves of the region `S` start, displace and
/// resume exactly as the host's own do.
pub struct Guest<'a, const PLACE: u16, S: State, R: Holds<PLACE, S>, H: ?Sized, W> {
    host: &'a mut H,
    host_slots: R::Slots,
    host_watch: W,
    region: PhantomData<S>,
}

#[inline(always)]
pub fn guest<const PLACE: u16, S: State, C: ?Sized, H, W>(
    host: &mut H,
    host_slots: <H::Region as Holds<PLACE, S>>::Slots,
    host_watch: W,
) -> Guest<'_, PLACE, S, H::Region, H, W>
where
    H: Home<C, Region: Holds<PLACE, S>> + ?Sized,
{
    Guest {
        host,
        host_slots,
        host_watch,
        region: PhantomData,
    }
}

impl<const PLACE: u16, C, S, R, H, W> Home<C> for Guest<'_, PLACE, S, R, H, W>
where
    C: ?Sized,
    S: Halt<C>,
    R: Holds<PLACE, S>,
    H: Home<C, Region = R> + ?Sized,
    W: Watch,
{
    type Region = S;

    #[inline(always)]
    fn parts(&mut self) -> (Option<&mut S>, &mut S::Memory) {
        let (state, memory) = self.host.parts();
        let inner = match state {
            Some(state) => state.inner(),
            None => None,
        };
        (inner, R::inner_memory(memory))
    }

    #[inline(always)]
    fn claim(&mut self) -> Option<&mut S> {
        let host = self.host.claim()?;
        hold_idle::<PLACE, S, R>(host, self.host_slots);
        host.inner()
    }

    /// The host's tick goes on, and records where it stops.
    #[inline(always)]
    fn finish(&mut self, status: Status) -> Status {
        status
    }

    #[inline(always)]
    fn is_guest(&self) -> bool {
        true
    }

    #[inline(always)]
    fn evict(&mut self, ctx: &mut C) {
        displace(self.host, PLACE, R::DISPLACES, self.host_watch, ctx);
    }

    #[inline(always)]
    fn can_evict(&self) -> bool {
        R::DISPLACES || self.host.can_evict()
    }

    #[inline(always)]
    fn must_evict(&mut self) -> bool {
        would_displace(self.host, PLACE, R::DISPLACES)
    }
}

/// The home of a guest that runs. It has nothing to displace, and need not look for its state.
pub struct Resumed<'a, R: State>(pub &'a mut R, &'a mut R::Memory);

impl<C: ?Sized, R: Halt<C>> Home<C> for Resumed<'_, R> {
    type Region = R;

    #[inline(always)]
    fn parts(&mut self) -> (Option<&mut R>, &mut R::Memory) {
        (Some(self.0), self.1)
    }

    #[inline(always)]
    fn finish(&mut self, status: Status) -> Status {
        status
    }
}

/// Whether a guest that runs is ticked by a second copy of its code, with that home.
pub const fn has_resumed_copy<W: Watch>() -> bool {
    !W::ACTIVE && !IS_FIRMWARE
}

#[inline(always)]
pub fn resumed<C: ?Sized, H: Home<C>>(guest: &mut H) -> Option<Resumed<'_, H::Region>> {
    match guest.parts() {
        (Some(state), memory) => Some(Resumed(state, memory)),
        (None, _) => None,
    }
}
