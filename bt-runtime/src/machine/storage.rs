//! The state of a whole generated tree, and the traits that the tree implements.

use core::fmt;
use core::hash::{Hash, Hasher};

use super::halt::{Halt, halt};
use super::pinning::{AnyFutures, PinsFutures, RunsTree};
use super::region::{Region, visit_running};
use super::state::{Idle, Memory};
use super::subtree::Guest;
use super::watch::{Silent, Watch};
use super::way::MakeWay;
use crate::schedule::{Change, Compare, Digest, NextTick, Schedule, TickScheduled};
use crate::shape::table::{Scope, Table};
use crate::{Status, Tree};

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tree named by `bt!`",
    label = "this needs `bt!(type {Self}: Tree<..> = ..;)`"
)]
pub trait Machine: Sized {
    type Root: Region;
    type Futures: AnyFutures;
    const TABLE: &'static Table;
    /// Whether it, or one of its subtrees, has an `uninterruptible`.
    const CAN_PROTECT: bool = false;
    /// Whether each parameter is a `&mut`. Empty if none is.
    const IS_MUTABLE: &'static [bool] = &[];
    /// Which of `Clone`, `PartialEq` and `Hash` it derives, so that its loaded form can have them.
    const DERIVES: &'static [&'static str] = &[];

    fn __storage(&self) -> &Storage<Self>;
    fn __storage_mut(&mut self) -> &mut Storage<Self>;
}

pub type RootOf<M> = <M as Machine>::Root;
pub type RootMemoryOf<M> = <RootOf<M> as Region>::Memory;

/// A tree named by [`bt!`](crate::bt), which can stand in `subtree(..)`. Only `bt!` implements it.
///
/// Use it as the bound of a tree that is generic over a subtree. Such a tree cannot derive the
/// traits that cover its whole state, such as `Clone`.
///
/// ```
/// use bt_runtime::{Subtree, prelude::*};
///
/// bt!(
///     type Twice<N: Subtree<u32>>: Tree<u32> = memory_sequence<subtree(N), subtree(N)>;
///     type AddOne: Tree<u32> = act(|level| *level += 1);
/// );
///
/// let mut level = 0;
/// Twice::<AddOne>::new().tick(&mut level);
/// assert_eq!(level, 2);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a subtree for the context `{C}`",
    label = "this needs `bt!(type {Self}: Tree<{C}> = ..;)`",
    note = "a tree with parameters needs its arguments: `subtree({Self}, &name, ..)`"
)]
pub trait Subtree<C: ?Sized>: Generated<C> + PinsFutures<C> + Default {
    #[doc(hidden)]
    fn __tick_as_guest<K: MakeWay<C> + ?Sized, W: Watch>(
        guest: Guest<'_, Self::Root, K, W>,
        ctx: &mut C,
    ) -> Status;
}

/// A generated tree, named or inline, that can be watched or be part of a dynamic tree.
pub trait Generated<C: ?Sized>: Machine<Root: Halt<C>> + Tree<C> {
    fn tick_with<K: MakeWay<C> + ?Sized, W: Watch>(
        &mut self,
        hook: &mut K,
        is_unasked: bool,
        watch: W,
        ctx: &mut C,
    ) -> Status;

    /// A tree with futures or subtrees overrides this.
    fn run_with(&mut self, runner: impl RunsTree<C, Self>) -> impl Future<Output = Status> {
        runner.run(self, ())
    }
}

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<C: ?Sized, T: Machine + Generated<C>> TickScheduled<C> for T {
    #[inline]
    fn tick_scheduled(&mut self, ctx: &mut C) -> (Status, NextTick) {
        Schedule::of_tick(self, |tree, schedule| tree.tick_with(&mut (), false, schedule, ctx))
    }
}

impl<T: Machine> Compare for T {
    /// The root's place, all the rest of the state, and the memory alone.
    type Summary = (u16, Digest, Digest);

    #[inline]
    fn summary(&self) -> Self::Summary {
        let storage = self.__storage();
        (storage.root.place(), storage.digest_data(), Digest::of(|it| storage.memory.digest(it)))
    }

    #[inline]
    fn change_since(&mut self, (place, data, memory): Self::Summary) -> Change {
        let storage = self.__storage();
        if storage.root.place() == place && storage.digest_data() == data {
            Change::None
        } else if storage.root.has_started_wait_since(place)
            && Digest::of(|it| storage.memory.digest(it)) == memory
        {
            Change::StartedWait
        } else {
            Change::Other
        }
    }
}

/// The field of a generated struct. It has each derivable trait that its contents have.
// The root comes first, since one Thumb instruction loads a byte only from offsets up to 31.
#[repr(C)]
pub struct Storage<M: Machine> {
    pub root: M::Root,
    pub memory: RootMemoryOf<M>,
}

impl<M: Machine> Storage<M> {
    pub const NEW: Self = Self { root: Idle::IDLE, memory: Idle::IDLE };

    #[inline(always)]
    pub fn halt<C: ?Sized, W: Watch>(&mut self, watch: W, ctx: &mut C)
    where
        M::Root: Halt<C>,
    {
        halt(&mut self.root, &mut self.memory, watch, ctx);
    }

    #[inline(always)]
    pub fn reset<C: ?Sized>(&mut self, ctx: &mut C)
    where
        M::Root: Halt<C>,
    {
        self.halt(Silent, ctx);
        self.memory.reset();
    }

    #[cfg(feature = "alloc")]
    pub(crate) fn digest(&self, digest: &mut Digest) {
        super::region::digest_region(&self.root, digest);
        self.memory.digest(digest);
    }

    /// Of all but the root's place.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    fn digest_data(&self) -> Digest {
        Digest::of(|digest| {
            self.root.digest(digest);
            self.memory.digest(digest);
        })
    }

    pub(crate) fn visit_running(&self, visit: &mut dyn FnMut(u32)) {
        visit_running(&self.root, Scope::new(M::TABLE, 0), visit);
    }
}

impl<M: Machine<Root: Clone + Region<Memory: Clone>>> Clone for Storage<M> {
    fn clone(&self) -> Self {
        Self { root: self.root.clone(), memory: self.memory.clone() }
    }
}

impl<M: Machine<Root: Copy + Region<Memory: Copy>>> Copy for Storage<M> {}

impl<M: Machine<Root: PartialEq + Region<Memory: PartialEq>>> PartialEq for Storage<M> {
    fn eq(&self, other: &Self) -> bool {
        self.root == other.root && self.memory == other.memory
    }
}

impl<M: Machine<Root: Eq + Region<Memory: Eq>>> Eq for Storage<M> {}

impl<M: Machine<Root: Hash + Region<Memory: Hash>>> Hash for Storage<M> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.root, &self.memory).hash(hasher);
    }
}

impl<M: Machine<Root: fmt::Debug + Region<Memory: fmt::Debug>>> fmt::Debug for Storage<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (&self.root, &self.memory).fmt(f)
    }
}
