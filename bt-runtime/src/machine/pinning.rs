//! Pins the futures of a tree and its subtrees, without a heap or `unsafe`.

use core::marker::PhantomData;
use core::pin::pin;

use super::future::{MakesFuture, Pinned, PinnedFuture, PinnedFutures};
use super::storage::Machine;
use crate::Status;
use crate::shape::table::Scope;

/// What makes the futures of a tree: `()`, [`Leaves`], [`FuturesOf`], or a pair of these.
///
/// Safe Rust can pin a value without a heap only as a local of an `async` block, and cannot get
/// from a pinned tuple to its members. So each few leaves get such a block, a *frame*, and the rest
/// of the run is awaited inside it.
pub trait FutureMakers<C: ?Sized> {
    type Any: AnyFutures;

    fn pin(
        self,
        scope: Scope,
        pinned: impl PinnedFutures<C>,
        then: impl AfterPinning<C>,
    ) -> impl Future<Output = Status>;
}

/// Whether there may be futures. As a type, it keeps the subtrees that have none from counting
/// towards rustc's recursion limit.
pub trait AnyFutures {
    const IS_SO: bool;
    type Or<Other: AnyFutures>: AnyFutures;

    fn pin<C: ?Sized>(
        makers: impl FutureMakers<C>,
        scope: Scope,
        pinned: impl PinnedFutures<C>,
        then: impl AfterPinning<C>,
    ) -> impl Future<Output = Status>;
}

pub struct HasFutures<const IS_SO: bool>;

impl AnyFutures for HasFutures<false> {
    const IS_SO: bool = false;
    type Or<Other: AnyFutures> = Other;

    fn pin<C: ?Sized>(
        _: impl FutureMakers<C>,
        _: Scope,
        pinned: impl PinnedFutures<C>,
        then: impl AfterPinning<C>,
    ) -> impl Future<Output = Status> {
        then.run(pinned)
    }
}

impl AnyFutures for HasFutures<true> {
    const IS_SO: bool = true;
    type Or<Other: AnyFutures> = Self;

    fn pin<C: ?Sized>(
        makers: impl FutureMakers<C>,
        scope: Scope,
        pinned: impl PinnedFutures<C>,
        then: impl AfterPinning<C>,
    ) -> impl Future<Output = Status> {
        makers.pin(scope, pinned, then)
    }
}

/// What runs next, inside the frames in which futures have been pinned.
pub trait AfterPinning<C: ?Sized>: Sized {
    fn run(self, pinned: impl PinnedFutures<C>) -> impl Future<Output = Status>;

    /// Pins the futures of `makers`, and then runs. Since it is called on a type parameter, rustc
    /// follows it into the subtrees only for a tree that is given to a runner.
    fn run_with_more<M: FutureMakers<C>>(
        self,
        makers: M,
        scope: Scope,
        pinned: impl PinnedFutures<C>,
    ) -> impl Future<Output = Status> {
        M::Any::pin(makers, scope, pinned, self)
    }
}

/// What runs a tree, given the makers of its futures.
pub trait RunsTree<C: ?Sized, T: ?Sized> {
    fn run(self, tree: &mut T, makers: impl FutureMakers<C>) -> impl Future<Output = Status>;
}

/// A named tree. It pins its futures itself: if it returned their makers as an `impl Trait`, rustc
/// could not see that the runner is `Send`.
pub trait PinsFutures<C: ?Sized>: Machine {
    /// A tree with futures or subtrees overrides this.
    fn __pin(
        _: Scope,
        pinned: impl PinnedFutures<C>,
        then: impl AfterPinning<C>,
    ) -> impl Future<Output = Status> {
        then.run(pinned)
    }
}

/// Makes the futures of the named tree `N`. It holds the row of the `subtree` node, if `N` is one.
pub struct FuturesOf<N>(pub Option<u16>, pub PhantomData<fn() -> N>);

impl<C: ?Sized, N: PinsFutures<C>> FutureMakers<C> for FuturesOf<N> {
    type Any = N::Futures;

    fn pin(
        self,
        scope: Scope,
        pinned: impl PinnedFutures<C>,
        then: impl AfterPinning<C>,
    ) -> impl Future<Output = Status> {
        N::__pin(self.0.map_or(scope, |row| scope.within(row)), pinned, then)
    }
}

/// A tuple of up to six leaves, each a row and what makes the future in it.
pub struct Leaves<L>(pub L);

impl<C: ?Sized> FutureMakers<C> for () {
    type Any = HasFutures<false>;

    fn pin(
        self,
        _: Scope,
        pinned: impl PinnedFutures<C>,
        then: impl AfterPinning<C>,
    ) -> impl Future<Output = Status> {
        then.run(pinned)
    }
}

/// The futures that were pinned before a frame, and those of the frame itself.
struct Frame<'a, S, P>(&'a mut S, P);

macro_rules! frames {
    ($(($($maker:ident $future:ident $index:tt),*))*) => {$(
        impl<C: ?Sized, $($maker: MakesFuture<C>),*> FutureMakers<C> for Leaves<($((u16, $maker),)*)> {
            type Any = HasFutures<true>;

            fn pin(
                mut self,
                scope: Scope,
                mut pinned: impl PinnedFutures<C>,
                then: impl AfterPinning<C>,
            ) -> impl Future<Output = Status> {
                let nodes = [$(scope.id(self.0.$index.0)),*];
                async move {
                    $(let $future = pin!(None::<$maker::Future>);)*
                    let own = ($(Pinned { node: nodes[$index], make: &mut self.0.$index.1, future: $future },)*);
                    then.run(Frame(&mut pinned, own)).await
                }
            }
        }

        impl<C: ?Sized, S: PinnedFutures<C>, $($maker: PinnedFutures<C>),*> PinnedFutures<C> for Frame<'_, S, ($($maker,)*)> {
            fn find(&mut self, node: u32) -> Option<&mut dyn PinnedFuture<C>> {
                self.0.find(node)$(.or(self.1.$index.find(node)))*
            }

            fn is_any_running(&mut self) -> bool {
                self.0.is_any_running() $(|| self.1.$index.is_any_running())*
            }
        }
    )*};
}

// A frame holds several futures, since rustc limits how deep `async` blocks nest.
frames! {
    (M0 f0 0)
    (M0 f0 0, M1 f1 1)
    (M0 f0 0, M1 f1 1, M2 f2 2)
    (M0 f0 0, M1 f1 1, M2 f2 2, M3 f3 3)
    (M0 f0 0, M1 f1 1, M2 f2 2, M3 f3 3, M4 f4 4)
    (M0 f0 0, M1 f1 1, M2 f2 2, M3 f3 3, M4 f4 4, M5 f5 5)
}

impl<C: ?Sized, A: FutureMakers<C>, B: FutureMakers<C>> FutureMakers<C> for (A, B) {
    type Any = <A::Any as AnyFutures>::Or<B::Any>;

    fn pin(
        self,
        scope: Scope,
        pinned: impl PinnedFutures<C>,
        then: impl AfterPinning<C>,
    ) -> impl Future<Output = Status> {
        A::Any::pin(self.0, scope, pinned, PinNext { makers: self.1, scope, then })
    }
}

struct PinNext<M, K> {
    makers: M,
    scope: Scope,
    then: K,
}

impl<C: ?Sized, M: FutureMakers<C>, K: AfterPinning<C>> AfterPinning<C> for PinNext<M, K> {
    fn run(self, pinned: impl PinnedFutures<C>) -> impl Future<Output = Status> {
        M::Any::pin(self.makers, self.scope, pinned, self.then)
    }
}
