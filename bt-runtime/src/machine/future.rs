//! Futures, as leaves and as the values of variables. A future cannot be pinned inside a tree that can move, so the runner keeps it,
//! and the tree only says when to start, poll and drop it.

use core::any::Any;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

use super::inline::{self, Checked};
use super::watch::{Futures, Watch, note_effect};
use super::way::{AnyVariables, MakeWay};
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
pub fn start_future<C: ?Sized, K: MakeWay<C> + ?Sized, W: Watch>(
    row: u16,
    hook: &mut K,
    watch: W,
    ctx: &C,
    variables: &AnyVariables<'_>,
) {
    if let Some(Futures { scope, .. }) = watch.futures() {
        hook.start_future(scope.id(row), ctx, variables);
    }
}

#[inline]
pub fn tick_future<C: ?Sized, K: MakeWay<C> + ?Sized, W: Watch>(
    row: u16,
    hook: &mut K,
    watch: W,
    ctx: &C,
    variables: &AnyVariables<'_>,
) -> Status {
    let mut is_pending = false;
    let status = await_value(row, hook, watch, ctx, variables, &mut is_pending);
    status.unwrap_or(if is_pending { Status::Running } else { Status::Failure })
}

/// Polls the node's future, which is made first if there is none, and gives its answer.
#[inline]
pub fn await_value<T: 'static, C: ?Sized, K: MakeWay<C> + ?Sized, W: Watch>(
    row: u16,
    hook: &mut K,
    watch: W,
    ctx: &C,
    variables: &AnyVariables<'_>,
    is_pending: &mut bool,
) -> Option<T> {
    const {
        assert!(
            W::HAS_FUTURES,
            "a tree with a `future` cannot be ticked by hand: await `bt_runtime::Runner::run`"
        );
    }
    let (Futures { scope, poll, .. }, mut answer) = (watch.futures()?, None);
    let node = scope.id(row);
    // A future that ended with the output Running is made anew, as an `act` is called again.
    let is_polled = poll(node, &mut answer) || {
        hook.start_future(node, ctx, variables);
        poll(node, &mut answer)
    };
    *is_pending = is_polled && answer.is_none();
    if answer.is_some() {
        note_effect(watch);
    }
    answer
}

#[inline]
pub fn drop_future(row: u16, watch: impl Watch) {
    if let Some(Futures { scope, clear, .. }) = watch.futures() {
        clear(scope.id(row));
    }
}

pub trait MakesFuture<C: ?Sized> {
    type Future: Future;
    /// What the tree gets of its output.
    type Answer: 'static;

    fn make(&mut self, ctx: &C, variables: &AnyVariables<'_>) -> Option<Self::Future>;
    fn answer(output: <Self::Future as Future>::Output) -> Self::Answer;
}

impl<C: ?Sized, M, F: Future<Output: Outcome>> MakesFuture<C> for M
where
    M: FnMut(&C, &AnyVariables<'_>) -> Option<F>,
{
    type Future = F;
    type Answer = Status;

    fn make(&mut self, ctx: &C, variables: &AnyVariables<'_>) -> Option<F> {
        self(ctx, variables)
    }

    fn answer(output: F::Output) -> Status {
        output.into_status()
    }
}

/// Makes a future whose output goes to a variable as it is.
#[derive(Clone)]
pub struct ForVariable<M>(pub M);

impl<C: ?Sized, M, F: Future<Output: 'static>> MakesFuture<C> for ForVariable<M>
where
    M: FnMut(&C, &AnyVariables<'_>) -> Option<F>,
{
    type Future = F;
    type Answer = F::Output;

    fn make(&mut self, ctx: &C, variables: &AnyVariables<'_>) -> Option<F> {
        self.0(ctx, variables)
    }

    fn answer(output: F::Output) -> F::Output {
        output
    }
}

/// Returns `future`. The bound makes rustc report one that does not give the variable's type.
pub fn future_of<T, F: Future<Output = T>>(future: F) -> F {
    future
}

/// Returns `make`. The bound lets rustc infer the types of that closure's parameters.
pub fn future_maker<C: ?Sized, F, M>(_: inline::Context<C>, make: M) -> M
where
    M: FnMut(&C, &AnyVariables<'_>) -> Option<F>,
{
    make
}

#[diagnostic::on_unimplemented(
    message = "a `future` cannot give `{Self}`",
    label = "its output must be `Status`, `bool`, `()` or `Option<Status>`",
    note = "an error must not vanish unseen: handle a `Result` in the future, then give a `Status`"
)]
pub trait FutureOutput {}

#[diagnostic::do_not_recommend]
impl<T: Outcome> FutureOutput for T {}

/// The bound makes rustc report a `future(f)` here if `f` returns no suitable future.
pub fn checked_future<F: Future<Output: FutureOutput>>(future: F) -> Checked<IsFuture, (), F> {
    Checked::new(future)
}

pub struct IsFuture;

impl<F: Future<Output: Outcome>> Checked<IsFuture, (), F> {
    pub fn leaf(self) -> F {
        self.0
    }
}

/// Room for the future of one leaf.
pub trait PinnedFuture<C: ?Sized> {
    fn start(&mut self, ctx: &C, variables: &AnyVariables<'_>);
    /// Says whether there was a future. One that is ready is dropped, and `answer`, which is an
    /// `Option` of its [`Answer`](MakesFuture::Answer), is set.
    fn poll(&mut self, waker: &Waker, answer: &mut dyn Any) -> bool;
    fn clear(&mut self);
}

/// The room for the futures of all leaves of a tree, by their nodes.
pub trait PinnedFutures<C: ?Sized> {
    fn find(&mut self, node: u32) -> Option<&mut dyn PinnedFuture<C>>;
    /// It takes `&mut self`, so that no future needs to be `Sync`.
    fn is_any_running(&mut self) -> bool;
}

impl<C: ?Sized> PinnedFutures<C> for () {
    fn find(&mut self, _: u32) -> Option<&mut dyn PinnedFuture<C>> {
        None
    }

    fn is_any_running(&mut self) -> bool {
        false
    }
}

pub(super) struct Pinned<'a, M, F> {
    pub node: u32,
    pub make: &'a mut M,
    pub future: Pin<&'a mut Option<F>>,
}

impl<C: ?Sized, M: MakesFuture<C>> PinnedFuture<C> for Pinned<'_, M, M::Future> {
    fn start(&mut self, ctx: &C, variables: &AnyVariables<'_>) {
        self.future.set(self.make.make(ctx, variables));
    }

    fn poll(&mut self, waker: &Waker, answer: &mut dyn Any) -> bool {
        let Some(future) = self.future.as_mut().as_pin_mut() else { return false };
        if let Poll::Ready(output) = future.poll(&mut Context::from_waker(waker)) {
            self.future.set(None);
            if let Some(answer) = answer.downcast_mut() {
                *answer = Some(M::answer(output));
            }
        }
        true
    }

    fn clear(&mut self) {
        self.future.set(None);
    }
}

impl<C: ?Sized, M: MakesFuture<C>> PinnedFutures<C> for Pinned<'_, M, M::Future> {
    fn find(&mut self, node: u32) -> Option<&mut dyn PinnedFuture<C>> {
        (node == self.node).then_some(self)
    }

    fn is_any_running(&mut self) -> bool {
        self.future.is_some()
    }
}
