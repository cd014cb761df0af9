//! Runs a tree on any executor, and sleeps between its ticks.

mod runnable;

use core::future::poll_fn;
use core::pin::pin;
use core::task::{Context, Poll, Waker};
use core::time::Duration;

pub use runnable::Runnable;

use crate::inspect::Observer;
use crate::machine::future::Slots;
use crate::machine::pinning::{FutureMakers, RunsTree, WithSlots};
use crate::{Clock, NextTick, Status};

/// Ticks a tree whenever that can matter, and sleeps in between: until its next deadline, the
/// waker of one of its `future` leaves, or an event of yours. It needs no heap and no particular
/// executor.
///
/// ```
/// use std::time::Duration;
///
/// use bt_runtime::{Clock, Runner, prelude::*};
/// use tokio::time::{Instant, sleep};
///
/// struct Robot(Instant);
///
/// impl Clock for Robot {
///     fn now_micros(&self) -> u64 {
///         self.0.elapsed().as_micros() as u64
///     }
/// }
///
/// async fn dock() {
///     sleep(Duration::from_secs(60)).await;
/// }
///
/// bt!(type Mission: Tree<Robot> = timeout<5min, future(|_| dock())>;);
///
/// # #[tokio::main(flavor = "current_thread", start_paused = true)]
/// # async fn main() {
/// let (mut tree, mut robot) = (Mission::new(), Robot(Instant::now()));
/// let runner = Runner::new(&mut tree, &mut robot, Duration::from_millis(10), sleep);
/// assert_eq!(runner.run().await, Status::Success);
/// # }
/// ```
#[must_use = "a runner does nothing until `run` is awaited"]
pub struct Runner<'a, T, C: ?Sized, S, E = NoEvents<C>, O = NoObserver> {
    tree: &'a mut T,
    settings: Settings<'a, C, S, E, O>,
}

type NoEvents<C> = fn(&mut C, &mut Context<'_>) -> Poll<()>;

pub enum NoObserver {}

impl Observer for NoObserver {}

struct Settings<'a, C: ?Sized, S, E, O> {
    ctx: &'a mut C,
    pace: Pace,
    sleep: S,
    events: E,
    observer: Option<O>,
}

#[derive(Clone, Copy)]
struct Pace {
    step: Duration,
    max_sleep: Option<Duration>,
}

impl Pace {
    /// How long to sleep after a tick that began at `started` and answered `next`.
    fn pause(self, next: NextTick, started: u64, now: u64) -> Option<Duration> {
        let between = |from: u64, to: u64| Duration::from_micros(to.saturating_sub(from));
        let wanted = match next {
            NextTick::Now => Some(self.step.saturating_sub(between(started, now))),
            NextTick::At(end) => Some(between(now, end)),
            NextTick::OnEvent => None,
        };
        wanted.into_iter().chain(self.max_sleep).min()
    }
}

impl<T, C: ?Sized, S, E, O> Runner<'_, T, C, S, E, O> {
    /// Ticks at least this often, as a [`CounterClock`](crate::CounterClock) needs.
    pub fn max_sleep(mut self, duration: Duration) -> Self {
        self.settings.pace.max_sleep = Some(duration);
        self
    }
}

impl<'a, T: Runnable<C>, C: Clock + ?Sized, S> Runner<'a, T, C, S> {
    /// `step` is the period of ticks while the tree is busy. `sleep` is the executor's timer, such
    /// as `tokio::time::sleep`. The context's [`Clock`] must keep the same time: either it reads
    /// it, or [`events`](Self::events) updates it.
    pub fn new<F: Future>(tree: &'a mut T, ctx: &'a mut C, step: Duration, sleep: S) -> Self
    where
        S: FnMut(Duration) -> F,
    {
        let events: NoEvents<C> = |_, _| Poll::Pending;
        let pace = Pace {
            step,
            max_sleep: None,
        };
        Self {
            tree,
            settings: Settings {
                ctx,
                pace,
                sleep,
                events,
                observer: None,
            },
        }
    }
}

impl<'a, T, C: ?Sized, S, O> Runner<'a, T, C, S, NoEvents<C>, O> {
    /// Lets `poll` change the context between ticks. It is polled like a future whenever the runner
    /// wakes, and each `Ready` gets a tick of its own.
    ///
    /// It may answer `Pending` only if its source has, or has ended. A future that it makes and
    /// drops again cannot wake anybody.
    pub fn events<E>(self, poll: E) -> Runner<'a, T, C, S, E, O>
    where
        E: FnMut(&mut C, &mut Context<'_>) -> Poll<()>,
    {
        let Settings {
            ctx,
            pace,
            sleep,
            observer,
            ..
        } = self.settings;
        Runner {
            tree: self.tree,
            settings: Settings {
                ctx,
                pace,
                sleep,
                events: poll,
                observer,
            },
        }
    }
}

impl<'a, T, C: ?Sized, S, E> Runner<'a, T, C, S, E> {
    /// Has `observer` hear every tick and the last halt. Pass `&mut observer` to keep it.
    pub fn observer<O: Observer>(self, observer: O) -> Runner<'a, T, C, S, E, O> {
        let Settings {
            ctx,
            pace,
            sleep,
            events,
            ..
        } = self.settings;
        Runner {
            tree: self.tree,
            settings: Settings {
                ctx,
                pace,
                sleep,
                events,
                observer: Some(observer),
            },
        }
    }
}

impl<T: Runnable<C>, C: Clock + ?Sized, S, F, E, O: Observer> Runner<'_, T, C, S, E, O>
where
    S: FnMut(Duration) -> F,
    F: Future,
    E: FnMut(&mut C, &mut Context<'_>) -> Poll<()>,
{
    /// Runs the tree until it finishes. Once it has been polled, dropping the future halts the
    /// tree, and so drops its futures.
    ///
    /// For a tree that is to run for ever, write `repeat<force_success<..>>` around it.
    pub fn run(self) -> impl Future<Output = Status> {
        self.tree.__run(self.settings)
    }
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

impl<T: Runnable<C>, C: Clock + ?Sized, S, F, E, O: Observer> WithSlots<C>
    for (&mut T, Settings<'_, C, S, E, O>)
where
    S: FnMut(Duration) -> F,
    F: Future,
    E: FnMut(&mut C, &mut Context<'_>) -> Poll<()>,
{
    async fn run(self, slots: impl Slots<C>) -> Status {
        let (
            tree,
            Settings {
                ctx,
                pace,
                mut sleep,
                mut events,
                observer,
            },
        ) = self;
        let mut run = Run {
            tree,
            ctx,
            slots,
            observer,
        };
        poll_fn(|cx| Poll::Ready(_ = events(run.ctx, cx))).await;
        loop {
            let started = run.ctx.now_micros();
            let (status, next) = poll_fn(|cx| Poll::Ready(run.tick(cx.waker()))).await;
            if status != Status::Running {
                return status;
            }
            let mut timer = pin!(
                pace.pause(next, started, run.ctx.now_micros())
                    .map(&mut sleep)
            );
            let (mut has_yielded, mut is_due) = (false, false);
            poll_fn(|cx| {
                is_due = is_due
                    || events(run.ctx, cx).is_ready()
                    || timer
                        .as_mut()
                        .as_pin_mut()
                        .is_some_and(|timer| timer.poll(cx).is_ready());
                // The futures have the runner's own waker, so any wake-up may be theirs. A busy
                // tree polls them at its next step, or they would set the pace of its `act`s.
                let may_be_woken = next != NextTick::Now && run.slots.is_any_running();
                if has_yielded && (is_due || may_be_woken) {
                    return Poll::Ready(());
                }
                // Other tasks get a turn even if there is nothing to wait for.
                if is_due {
                    cx.waker().wake_by_ref();
                }
                has_yielded = true;
                Poll::Pending
            })
            .await;
        }
    }
}

/// A tree with its futures, which is halted when this is dropped.
struct Run<'a, T: Runnable<C>, C: ?Sized, S: Slots<C>, O: Observer> {
    tree: &'a mut T,
    ctx: &'a mut C,
    slots: S,
    observer: Option<O>,
}

impl<T: Runnable<C>, C: ?Sized, S: Slots<C>, O: Observer> Run<'_, T, C, S, O> {
    fn tick(&mut self, waker: &Waker) -> (Status, NextTick) {
        let (status, next) = self.tick_once(waker);
        if status != Status::Running || next == NextTick::Now || !self.slots.is_any_running() {
            return (status, next);
        }
        // A future that was woken may have changed what the guards before it read. One that is
        // woken after its poll in the first tick wakes the runner again.
        self.tick_once(waker)
    }

    fn tick_once(&mut self, waker: &Waker) -> (Status, NextTick) {
        let observer = self
            .observer
            .as_mut()
            .map(|observer| observer as &mut dyn Observer);
        self.tree.__tick(self.ctx, &mut self.slots, waker, observer)
    }
}

impl<T: Runnable<C>, C: ?Sized, S: Slots<C>, O: Observer> Drop for Run<'_, T, C, S, O> {
    fn drop(&mut self) {
        let observer = self
            .observer
            .as_mut()
            .map(|observer| observer as &mut dyn Observer);
        self.tree.__halt(self.ctx, &mut self.slots, observer);
    }
}
