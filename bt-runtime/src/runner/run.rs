//! The runner's loop: a tick, and then a sleep.

use core::future::poll_fn;
use core::pin::pin;
use core::task::{Context, Poll, Waker};
use core::time::Duration;

use super::Runnable;
use super::pace::{Pace, Pause};
use crate::inspect::Observer;
use crate::machine::future::PinnedFutures;
use crate::machine::pinning::{AfterPinning, FutureMakers, RunsTree};
use crate::{Clock, NextTick, Status};

pub struct Settings<'a, C: ?Sized, S, E, O> {
    pub ctx: &'a mut C,
    pub pace: Pace,
    pub sleep: S,
    pub events: E,
    pub observer: Option<O>,
}

impl<T: Runnable<C>, C: Clock + ?Sized, S, F, E, O: Observer> RunsTree<C, T>
    for Settings<'_, C, S, E, O>
where
    S: FnMut(Duration) -> F,
    F: Future,
    E: FnMut(&mut C, &mut Context<'_>) -> Poll<()>,
{
    fn run(self, tree: &mut T, makers: impl FutureMakers<C>) -> impl Future<Output = Status> {
        makers.pin(T::__scope(), (), (tree, self))
    }
}

impl<T: Runnable<C>, C: Clock + ?Sized, S, F, E, O: Observer> AfterPinning<C>
    for (&mut T, Settings<'_, C, S, E, O>)
where
    S: FnMut(Duration) -> F,
    F: Future,
    E: FnMut(&mut C, &mut Context<'_>) -> Poll<()>,
{
    async fn run(self, pinned: impl PinnedFutures<C>) -> Status {
        let (tree, Settings { ctx, mut pace, mut sleep, mut events, observer }) = self;
        let mut run = Run { tree, ctx, pinned, observer, may_halt: false };
        poll_fn(|cx| Poll::Ready(_ = events(run.ctx, cx))).await;
        loop {
            let started = run.ctx.now_micros();
            let (status, next) = poll_fn(|cx| Poll::Ready(run.tick(cx.waker()))).await;
            if status != Status::Running {
                run.may_halt = true;
                return status;
            }
            let Pause { duration, is_over } = pace.pause(next, started, run.ctx.now_micros());
            let mut timer = pin!(duration.filter(|_| !is_over).map(&mut sleep));
            let (mut has_yielded, mut is_due) = (false, false);
            poll_fn(|cx| {
                run.may_halt = false;
                is_due = is_due
                    || events(run.ctx, cx).is_ready()
                    || is_over
                    || timer.as_mut().as_pin_mut().is_some_and(|timer| timer.poll(cx).is_ready());
                // The futures have the runner's own waker, so any wake-up may be theirs. A busy
                // tree waits for its next step anyway, or they would speed up its `act`s.
                let may_be_woken = next != NextTick::Now && run.pinned.is_any_running();
                if has_yielded && (is_due || may_be_woken) {
                    return Poll::Ready(());
                }
                // Other tasks get a turn even if there is nothing to wait for.
                if is_due {
                    cx.waker().wake_by_ref();
                }
                (has_yielded, run.may_halt) = (true, true);
                Poll::Pending
            })
            .await;
        }
    }
}

/// A tree with its futures, which is halted when this is dropped.
struct Run<'a, T: Runnable<C>, C: ?Sized, S: PinnedFutures<C>, O: Observer> {
    tree: &'a mut T,
    ctx: &'a mut C,
    pinned: S,
    observer: Option<O>,
    /// False while the runner calls the user's code. If it is dropped then, that code has panicked,
    /// and a second panic in a hook would abort the process.
    may_halt: bool,
}

impl<T: Runnable<C>, C: ?Sized, S: PinnedFutures<C>, O: Observer> Run<'_, T, C, S, O> {
    fn tick(&mut self, waker: &Waker) -> (Status, NextTick) {
        let (status, next) = self.tick_once(waker);
        if status != Status::Running || next == NextTick::Now || !self.pinned.is_any_running() {
            return (status, next);
        }
        // A future that was woken may have changed what the guards before it read. One that is
        // woken after its poll in the first tick wakes the runner again.
        self.tick_once(waker)
    }

    fn tick_once(&mut self, waker: &Waker) -> (Status, NextTick) {
        let observer = self.observer.as_mut().map(|observer| observer as &mut dyn Observer);
        self.tree.__tick(self.ctx, &mut self.pinned, waker, observer)
    }
}

impl<T: Runnable<C>, C: ?Sized, S: PinnedFutures<C>, O: Observer> Drop for Run<'_, T, C, S, O> {
    fn drop(&mut self) {
        if !self.may_halt {
            return;
        }
        let observer = self.observer.as_mut().map(|observer| observer as &mut dyn Observer);
        self.tree.__halt(self.ctx, &mut self.pinned, observer);
    }
}
