//! Subtrees, which share the region of their host.

use super::guest::{Resumed, has_resumed_copy, resumed};
use super::home::{Home, MakeWay};
use super::parameters::ArgumentsOf;
use super::region::{Halt, interrupt};
use super::storage::{Machine, RootMemoryOf, Subtree};
use super::watch::Watch;
use crate::Status;

#[inline(always)]
pub fn subtree<N, C, H, K, W>(home: &mut H, ctx: &mut C, watch: W, hook: &mut K) -> Status
where
    N: Subtree<C>,
    C: ?Sized,
    H: Home<C, Region = N::Root>,
    K: MakeWay<C> + ?Sized,
    W: Watch,
{
    subtree_with::<N, C, H, K, W>(home, ctx, watch, hook, ())
}

#[inline(always)]
pub fn subtree_with<N, C, H, K, W>(
    home: &mut H,
    ctx: &mut C,
    watch: W,
    hook: &mut K,
    // With a named parameter, rustc would blame its `_` and not the argument that is wrong.
    arguments: impl ArgumentsOf<N, C>,
) -> Status
where
    N: Machine<Root: Halt<C>>,
    C: ?Sized,
    H: Home<C, Region = N::Root>,
    K: MakeWay<C> + ?Sized,
    W: Watch,
{
    N::Code::tick::<N, C, H, K, W>(home, ctx, watch, hook, arguments)
}

/// Whether each use of a subtree gets a copy of its code.
///
/// A type decides this, since rustc instantiates what a dead branch mentions too, and the homes
/// would double with each level.
pub trait Code {
    #[inline(always)]
    fn tick<N, C, H, K, W>(
        home: &mut H,
        ctx: &mut C,
        watch: W,
        hook: &mut K,
        arguments: impl ArgumentsOf<N, C>,
    ) -> Status
    where
        N: Machine<Root: Halt<C>>,
        C: ?Sized,
        H: Home<C, Region = N::Root>,
        K: MakeWay<C> + ?Sized,
        W: Watch,
    {
        // A second copy spares most ticks the calls through `dyn Home`.
        if const { has_resumed_copy::<W>() } {
            if let Some(home) = resumed(home) {
                return resume::<N, C, K, W>(home, hook, watch, ctx, arguments);
            }
        }
        tick_apart::<N, C, W>(home, &mut { hook }, watch, ctx, arguments)
    }
}

pub struct CompiledOnce;

impl Code for CompiledOnce {}

pub struct Inlined;

impl Code for Inlined {
    #[inline(always)]
    fn tick<N, C, H, K, W>(
        home: &mut H,
        ctx: &mut C,
        watch: W,
        hook: &mut K,
        arguments: impl ArgumentsOf<N, C>,
    ) -> Status
    where
        N: Machine<Root: Halt<C>>,
        C: ?Sized,
        H: Home<C, Region = N::Root>,
        K: MakeWay<C> + ?Sized,
        W: Watch,
    {
        if const { N::HEIGHT <= TALLEST_INLINED } {
            arguments.tick_as_guest(home, hook, watch, ctx)
        } else {
            CompiledOnce::tick::<N, C, H, K, W>(home, ctx, watch, hook, arguments)
        }
    }
}

/// Each inlined guest holds the code that halts all its hosts, so a long chain of them would
/// take cubic time to compile.
const TALLEST_INLINED: usize = 2;

#[inline]
fn resume<N: Machine<Root: Halt<C>>, C: ?Sized, K: MakeWay<C> + ?Sized, W: Watch>(
    mut home: Resumed<'_, N::Root>,
    hook: &mut K,
    watch: W,
    ctx: &mut C,
    arguments: impl ArgumentsOf<N, C>,
) -> Status {
    arguments.tick_as_guest(&mut home, hook, watch, ctx)
}

#[inline(never)]
fn tick_apart<N: Machine<Root: Halt<C>>, C: ?Sized, W: Watch>(
    home: &mut dyn Home<C, Region = N::Root>,
    hook: &mut dyn MakeWay<C>,
    watch: W,
    ctx: &mut C,
    arguments: impl ArgumentsOf<N, C>,
) -> Status {
    arguments.tick_as_guest(home, hook, watch, ctx)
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
