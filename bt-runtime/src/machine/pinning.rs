//! Pins the futures of a tree and its subtrees, without a heap or `unsafe`.

use core::marker::PhantomData;
use core::pin::pin;

use super::future::{MakesFuture, Pinned, Slot, Slots};
use crate::Status;
use crate::shape::table::Scope;

/// What makes the futures of a tree: `()`, [`Leaves`], an [`InSubtree`], or a pair of these.
///
/// Safe Rust can pin a value without a heap only in the frame of an `async` block, and cannot
/// get from a pinned tuple to its members. So the leaves add frames, and go on inside them.
pub trait FutureMakers<C: ?Sized> {
    fn pin(
        self,
        scope: Scope,
        pinned: impl Slots<C>,
        then: impl WithSlots<C>,
    ) -> impl Future<Output = Status>;
}

/// What goes on once some slots are pinned.
pub trait WithSlots<C: ?Sized> {
    fn run(self, slots: impl Slots<C>) -> impl Future<Output = Status>;
}

/// What runs a tree, given the makers of its futures.
pub trait RunsTree<C: ?Sized, T: ?Sized> {
    fn run(self, tree: &mut T, makers: impl FutureMakers<C>) -> impl Future<Output = Status>;
}

/// A named tree. It pins its futures itself: if it returned their makers as an `impl Trait`, rustc
/// could not see that the runner is `Send`.
pub trait PinsFutures<C: ?Sized> {
    /// A tree with futures or subtrees overrides this.
    fn __pin(
        _: Scope,
        pinned: impl Slots<C>,
        then: impl WithSlots<C>,
    ) -> impl Future<Output = Status> {
        then.run(pinned)
    }
}

/// The makers of a named tree.
pub struct FuturesOf<N>(pub PhantomData<fn() -> N>);

impl<C: ?Sized, N: PinsFutures<C>> FutureMakers<C> for FuturesOf<N> {
    fn pin(
        self,
        scope: Scope,
        pinned: impl Slots<C>,
        then: impl WithSlots<C>,
    ) -> impl Future<Output = Status> {
        N::__pin(scope, pinned, then)
    }
}

/// A tuple of up to six leaves, each a row and what makes the future in it.
pub struct Leaves<L>(pub L);

/// A row, and the makers of the subtree in it.
pub struct InSubtree<M>(pub u16, pub M);

impl<C: ?Sized> FutureMakers<C> for () {
    fn pin(
        self,
        _: Scope,
        pinned: impl Slots<C>,
        then: impl WithSlots<C>,
    ) -> impl Future<Output = Status> {
        then.run(pinned)
    }
}

/// The slots of one frame, and those that were pinned before it.
struct Frame<'a, S, P>(&'a mut S, P);

macro_rules! frames {
    ($(($($maker:ident $future:ident $index:tt),*))*) => {$(
        impl<C: ?Sized, $($maker: MakesFuture<C>),*> FutureMakers<C> for Leaves<($((u16, $maker),)*)> {
            fn pin(
                mut self,
                scope: Scope,
                mut pinned: impl Slots<C>,
                then: impl WithSlots<C>,
            ) -> impl Future<Output = Status> {
                let nodes = [$(scope.id(self.0.$index.0)),*];
                async move {
                    $(let $future = pin!(None::<$maker::Future>);)*
                    let own = ($(Pinned { node: nodes[$index], make: &mut self.0.$index.1, future: $future },)*);
                    then.run(Frame(&mut pinned, own)).await
                }
            }
        }

        impl<C: ?Sized, S: Slots<C>, $($maker: Slots<C>),*> Slots<C> for Frame<'_, S, ($($maker,)*)> {
            fn find(&mut self, node: u32) -> Option<&mut dyn Slot<C>> {
                self.0.find(node)$(.or(self.1.$index.find(node)))*
            }

            fn is_any_running(&mut self) -> bool {
                self.0.is_any_running() $(|| self.1.$index.is_any_running())*
            }
        }
    )*};
}

// Several to a frame, since rustc limits their depth.
frames! {
    (M0 f0 0)
    (M0 f0 0, M1 f1 1)
    (M0 f0 0, M1 f1 1, M2 f2 2)
    (M0 f0 0, M1 f1 1, M2 f2 2, M3 f3 3)
    (M0 f0 0, M1 f1 1, M2 f2 2, M3 f3 3, M4 f4 4)
    (M0 f0 0, M1 f1 1, M2 f2 2, M3 f3 3, M4 f4 4, M5 f5 5)
}

impl<C: ?Sized, M: FutureMakers<C>> FutureMakers<C> for InSubtree<M> {
    fn pin(
        self,
        scope: Scope,
        pinned: impl Slots<C>,
        then: impl WithSlots<C>,
    ) -> impl Future<Output = Status> {
        self.1.pin(scope.within(self.0), pinned, then)
    }
}

impl<C: ?Sized, A: FutureMakers<C>, B: FutureMakers<C>> FutureMakers<C> for (A, B) {
    fn pin(
        self,
        scope: Scope,
        pinned: impl Slots<C>,
        then: impl WithSlots<C>,
    ) -> impl Future<Output = Status> {
        self.0.pin(
            scope,
            pinned,
            PinNext {
                makers: self.1,
                scope,
                then,
            },
        )
    }
}

struct PinNext<M, K> {
    makers: M,
    scope: Scope,
    then: K,
}

impl<C: ?Sized, M: FutureMakers<C>, K: WithSlots<C>> WithSlots<C> for PinNext<M, K> {
    fn run(self, slots: impl Slots<C>) -> impl Future<Output = Status> {
        self.makers.pin(self.scope, slots, self.then)
    }
}
