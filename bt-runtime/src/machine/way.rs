//! How a task that starts in one function halts what it displaces in the functions that called it.

use core::any::Any;
use core::mem;

use super::halt::{Halt, halt_places};
use super::region::{Region, put};
use super::state::Idle;
use super::watch::{Watch, note_effect};
use crate::Status;

/// The variables that a `future` mentions. Only the code that makes it knows their types.
pub type AnyVariables<'a> = [&'a dyn Any];

/// Lets a leaf that starts reach the regions around its subtree or lane.
pub trait MakeWay<C: ?Sized> {
    /// Halts what the leaf displaces in those regions, outermost first.
    fn make_way(&mut self, ctx: &mut C);

    /// Has the runner make the future of the node.
    #[inline(always)]
    fn start_future(&mut self, _node: u32, _ctx: &C, _variables: &AnyVariables<'_>) {}
}

/// The hook of a whole tree, around which there is nothing to halt.
impl<C: ?Sized> MakeWay<C> for () {
    #[inline(always)]
    fn make_way(&mut self, _: &mut C) {}
}

#[inline(always)]
pub fn make_way<C: ?Sized, K: MakeWay<C> + ?Sized, W: Watch>(
    node: u16,
    hook: &mut K,
    watch: W,
    ctx: &mut C,
) {
    watch.reach(node);
    note_effect(watch);
    hook.make_way(ctx);
}

/// The places of a region that a subtree or a lane displaces once it starts a task: those above the
/// scope `kept`, up to `last`.
pub struct Rivals<'a, R: Region, K: ?Sized, W> {
    region: &'a mut R,
    memory: &'a mut R::Memory,
    last: u16,
    kept: u16,
    outer: &'a mut K,
    watch: W,
}

impl<'a, R: Region, K: ?Sized, W: Watch> Rivals<'a, R, K, W> {
    #[inline(always)]
    pub fn new(
        region: &'a mut R,
        memory: &'a mut R::Memory,
        last: u16,
        kept: u16,
        outer: &'a mut K,
        watch: W,
    ) -> Self {
        Self { region, memory, last, kept, outer, watch }
    }

    /// Calls `tick` with the part of the memory that `own` picks, and with a hook that halts the
    /// rivals.
    ///
    /// All such hooks have one type, so that a subtree is compiled twice and not for each use.
    #[inline(always)]
    pub fn tick_ahead<C: ?Sized, M>(
        self,
        own: impl Fn(&mut R::Memory) -> &mut M,
        tick: impl FnOnce(&mut M, &mut dyn MakeWay<C>) -> Status,
    ) -> Status
    where
        R: Halt<C>,
        K: MakeWay<C>,
    {
        let (real, spare) = (self.memory, R::Memory::idle());
        let mut both = Memories { real, spare, own, is_swapped: R::USES_MEMORY };
        both.swap();
        let (part, memory) = if R::USES_MEMORY {
            (&mut both.spare, &mut *both.real)
        } else {
            (&mut *both.real, &mut both.spare)
        };
        tick((both.own)(part), &mut Rivals { memory, ..self })
    }
}

impl<C: ?Sized, R: Halt<C>, K: MakeWay<C> + ?Sized, W: Watch> MakeWay<C> for Rivals<'_, R, K, W> {
    #[inline(always)]
    fn make_way(&mut self, ctx: &mut C) {
        self.outer.make_way(ctx);
        let first = self.kept.wrapping_add(1);
        halt_places(self.region, self.memory, first, self.last, self.kept, self.watch, ctx);
        if self.kept == 0 {
            // It holds nothing by now. This tells the optimizer that no second halt is needed.
            put(self.region, R::idle());
        }
    }

    #[inline(always)]
    fn start_future(&mut self, node: u32, ctx: &C, variables: &AnyVariables<'_>) {
        self.outer.start_future(node, ctx, variables);
    }
}

/// A subtree borrows its part of the memory while its hook needs the whole to halt a rival. So one
/// of them gets a spare memory, into which that part is swapped if the halt uses any.
struct Memories<'a, T, M, F: Fn(&mut T) -> &mut M> {
    real: &'a mut T,
    spare: T,
    own: F,
    is_swapped: bool,
}

impl<T, M, F: Fn(&mut T) -> &mut M> Memories<'_, T, M, F> {
    #[inline(always)]
    fn swap(&mut self) {
        if self.is_swapped {
            mem::swap((self.own)(self.real), (self.own)(&mut self.spare));
        }
    }
}

/// The part goes back even if a leaf panics.
impl<T, M, F: Fn(&mut T) -> &mut M> Drop for Memories<'_, T, M, F> {
    #[inline(always)]
    fn drop(&mut self) {
        self.swap();
    }
}
