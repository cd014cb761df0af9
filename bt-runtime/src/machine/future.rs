//! `future` leaves. A future cannot be pinned inside a tree that can move, so the runner keeps it,
//! and the tree only says when to start, poll and drop it.

use core::any::Any;
use core::marker::PhantomData;
use core::pin::{Pin, pin};
use core::task::{Context, Poll, Waker};

use super::home::{AnyVariables, MakeWay};
use super::watch::{Futures, Watch, note_effect};
use crate::shape::table::Scope;
use crate::status::sealed::IntoStatus;
use crate::{Outcome, Status};

/// What the place of a running `future` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FutureMark;

pub fn variable_at<'a, T: Any>(variables: &AnyVariables<'a>, index: usize) -> Option<&'a T> {
    variables.get(index)?.downcast_ref()
}

#[inline]
pub fn tick_future<C: ?Sized, K: MakeWay<C> + ?Sized, W: Watch>(
    row: u16,
    starts: bool,
    hook: &mut K,
    watch: W,
    ctx: &C,
    variables: &AnyVariables<'_>,
) -> Status {
    const {
        assert!(
            W::HAS_FUTURES,
            "a tree with a `future` cannot be ticked by hand: await `bt_runtime::Runner::run`"
        );
    }
    let Some(Futures { scope, poll, .. }) = watch.futures() else {
        return Status::Failure;
    };
    let node = scope.id(row);
    // One whose output was Running is made anew, as an `act` would be called again.
    let mut answer = if starts { None } else { poll(node) };
    if answer.is_none() {
        hook.start_future(node, ctx, variables);
        answer = poll(node);
    }
    match answer {
        Some(Poll::Pending) => Status::Running,
        Some(Poll::Ready(status)) => {
            note_effect(watch);
            status
        }
        None => Status::Failure,
    }
}

#[inline]
pub fn drop_future(row: u16, watch: impl Watch) {
    if let Some(Futures { scope, clear, .. }) = watch.futures() {
        clear(scope.id(row));
    }
}

pub trait MakesFuture<C: ?Sized> {
    type Future: Future<Output: Outcome>;

    fn make(&mut self, ctx: &C, variables: &AnyVariables<'_>) -> Option<Self::Future>;
}

impl<C: ?Sized, M, F: Future<Output: Outcome>> MakesFuture<C> for M
where
    M: FnMut(&C, &AnyVariables<'_>) -> Option<F>,
{
    type Future = F;

    fn make(&mut self, ctx: &C, variables: &AnyVariables<'_>) -> Option<F> {
        self(ctx, variables)
    }
}

/// Tells the closure its signature.
pub fn future_maker<C: ?Sized, F, M>(_: super::inline::Context<C>, make: M) -> M
where
    M: FnMut(&C, &AnyVariables<'_>) -> Option<F>,
{
    make
}

/// Where rustc reports a function that returns something else.
pub fn checked_future<F: Future<Output: Outcome>>(future: F) -> F {
    future
}

/// Room for the future of one leaf.
pub trait Slot<C: ?Sized> {
    fn start(&mut self, ctx: &C, variables: &AnyVariables<'_>);
    /// Drops the future once it is ready. `None` if there is none.
    fn poll(&mut self, waker: &Waker) -> Option<Poll<Status>>;
    fn clear(&mut self);
}

/// The slots of all leaves of a tree, by their nodes.
pub trait Slots<C: ?Sized> {
    fn find(&mut self, node: u32) -> Option<&mut dyn Slot<C>>;
    fn is_any_running(&self) -> bool;
}

impl<C: ?Sized> Slots<C> for () {
    fn find(&mut self, _: u32) -> Option<&mut dyn Slot<C>> {
        None
    }

    fn is_any_running(&self) -> bool {
        false
    }
}

/// One slot, and the list of those pinned before it.
struct Pinned<'a, M, F, S> {
    node: u32,
    make: &'a mut M,
    future: Pin<&'a mut Option<F>>,
    earlier: &'a mut S,
}

impl<C: ?Sized, M: MakesFuture<C>, S> Slot<C> for Pinned<'_, M, M::Future, S> {
    fn start(&mut self, ctx: &C, variables: &AnyVariables<'_>) {
        self.future.set(self.make.make(ctx, variables));
    }

    fn poll(&mut self, waker: &Waker) -> Option<Poll<Status>> {
        let answer = self
            .future
            .as_mut()
            .as_pin_mut()?
            .poll(&mut Context::from_waker(waker));
        if answer.is_ready() {
            self.future.set(None);
        }
        Some(answer.map(IntoStatus::into_status))
    }

    fn clear(&mut self) {
        self.future.set(None);
    }
}

impl<C: ?Sized, M: MakesFuture<C>, S: Slots<C>> Slots<C> for Pinned<'_, M, M::Future, S> {
    fn find(&mut self, node: u32) -> Option<&mut dyn Slot<C>> {
        if node == self.node {
            Some(self)
        } else {
            self.earlier.find(node)
        }
    }

    fn is_any_running(&self) -> bool {
        self.future.is_some() || self.earlier.is_any_running()
    }
}

/// What makes the futures of a tree: `()`, a [`FutureLeaf`], an [`InSubtree`], or a pair of these.
///
/// Safe Rust can pin a value without a heap only in the frame of an `async` block, and cannot
/// get from a pinned tuple to its members. So each leaf adds a frame, and goes on inside it.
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

/// A row, and what makes the future of the leaf in it.
pub struct FutureLeaf<M>(pub u16, pub M);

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

impl<C: ?Sized, M: MakesFuture<C>> FutureMakers<C> for FutureLeaf<M> {
    #[allow(clippy::manual_async_fn)] // An `async fn` would hold each argument twice.
    fn pin(
        mut self,
        scope: Scope,
        mut pinned: impl Slots<C>,
        then: impl WithSlots<C>,
    ) -> impl Future<Output = Status> {
        let node = scope.id(self.0);
        async move {
            let future = pin!(None::<M::Future>);
            then.run(Pinned {
                node,
                make: &mut self.1,
                future,
                earlier: &mut pinned,
            })
            .await
        }
    }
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
