//! Subtrees, which share the region of their host.

use core::marker::PhantomData;

use super::home::{Home, MakeWay, displace, would_displace};
use super::parameters::ArgumentsOf;
use super::region::{Halt, interrupt};
use super::state::{Holds, hold_idle};
use super::storage::{Machine, RootMemoryOf, Subtree};
use super::watch::Watch;
use crate::Status;

/// The home of the subtree `N`: every access goes through to the host, so that the subtree's
/// leaves start, displace and resume exactly as the host's own do.
struct Guest<'a, const PLACE: u16, N, R, H: ?Sized, W> {
    host: &'a mut H,
    host_watch: W,
    types: PhantomData<(N, R)>,
}

impl<const PLACE: u16, C, N, R, H, W> Home<C> for Guest<'_, PLACE, N, R, H, W>
where
    C: ?Sized,
    N: Machine<Root: Halt<C>>,
    R: Holds<PLACE, N::Root>,
    H: Home<C, Region = R> + ?Sized,
    W: Watch,
{
    type Region = N::Root;

    #[inline(always)]
    fn parts(&mut self) -> (Option<&mut N::Root>, &mut RootMemoryOf<N>) {
        let (state, memory) = self.host.parts();
        let inner = match state {
            Some(state) => state.inner(),
            None => None,
        };
        (inner, R::inner_memory(memory))
    }

    #[inline(always)]
    fn claim(&mut self) -> Option<&mut N::Root> {
        let host = self.host.claim()?;
        hold_idle::<PLACE, N::Root>(host);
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

#[inline(always)]
pub fn subtree<const PLACE: u16, N, C, H, K, W>(
    host: &mut H,
    ctx: &mut C,
    watch: W,
    hook: &mut K,
) -> Status
where
    N: Subtree<C>,
    C: ?Sized,
    H: Home<C, Region: Holds<PLACE, N::Root>> + ?Sized,
    K: MakeWay<C> + ?Sized,
    W: Watch,
{
    subtree_with::<PLACE, N, C, H, K, W>(host, ctx, watch, hook, ())
}

#[inline(always)]
pub fn subtree_with<const PLACE: u16, N, C, H, K, W>(
    host: &mut H,
    ctx: &mut C,
    watch: W,
    hook: &mut K,
    // With a named parameter, rustc would blame its `_` and not the argument that is wrong.
    arguments: impl ArgumentsOf<N, C>,
) -> Status
where
    N: Machine<Root: Halt<C>>,
    C: ?Sized,
    H: Home<C, Region: Holds<PLACE, N::Root>> + ?Sized,
    K: MakeWay<C> + ?Sized,
    W: Watch,
{
    let mut guest = Guest::<PLACE, N, H::Region, H, W> {
        host,
        host_watch: watch,
        types: PhantomData,
    };
    let watch = watch.within(H::Region::NODE);
    if const { N::HEIGHT <= TALLEST_INLINED } {
        arguments.tick_as_guest(&mut guest, hook, watch, ctx)
    } else {
        tick_apart::<N, C, W>(&mut guest, &mut { hook }, watch, ctx, arguments)
    }
}

/// Each inlined guest holds the code that halts all its hosts, so a long chain of them would
/// take cubic time to compile.
const TALLEST_INLINED: usize = 2;

#[inline(never)]
fn tick_apart<N: Machine, C: ?Sized, W: Watch>(
    home: &mut dyn Home<C, Region = N::Root>,
    hook: &mut dyn MakeWay<C>,
    watch: W,
    ctx: &mut C,
    arguments: impl ArgumentsOf<N, C>,
) -> Status {
    arguments.tick_as_any_guest(home, hook, watch, ctx)
}

/// The [`Machine::HEIGHT`] of a tree with these subtrees.
pub const fn height_above(mut subtrees: &[usize]) -> usize {
    let mut height = 0;
    while let [first, rest @ ..] = subtrees {
        if *first >= height {
            height = *first + 1;
        }
        subtrees = rest;
    }
    height
}

pub const fn is_any(mut flags: &[bool]) -> bool {
    while let [false, rest @ ..] = flags {
        flags = rest;
    }
    !flags.is_empty()
}

#[inline(always)]
pub fn halt_subtree<N: Machine<Root: Halt<C>>, C: ?Sized, W: Watch>(
    state: &mut N::Root,
    memory: &mut RootMemoryOf<N>,
    node: u16,
    watch: W,
    ctx: &mut C,
) {
    interrupt(state, memory, watch.within(node), ctx);
}
