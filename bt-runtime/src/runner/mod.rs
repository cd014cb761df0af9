//! Runs a tree on any executor, and sleeps between its ticks.

mod pace;
mod run;
mod runnable;

use core::task::{Context, Poll};
use core::time::Duration;

use pace::Pace;
use run::Settings;
pub use runnable::Runnable;

use crate::inspect::Observer;
use crate::{Clock, Status};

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
        let pace = Pace::new(step);
        Self { tree, settings: Settings { ctx, pace, sleep, events, observer: None } }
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
        let Settings { ctx, pace, sleep, observer, .. } = self.settings;
        Runner { tree: self.tree, settings: Settings { ctx, pace, sleep, events: poll, observer } }
    }
}

impl<'a, T, C: ?Sized, S, E> Runner<'a, T, C, S, E> {
    /// Has `observer` hear every tick and the last halt. Pass `&mut observer` to keep it.
    pub fn observer<O: Observer>(self, observer: O) -> Runner<'a, T, C, S, E, O> {
        let Settings { ctx, pace, sleep, events, .. } = self.settings;
        Runner {
            tree: self.tree,
            settings: Settings { ctx, pace, sleep, events, observer: Some(observer) },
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
    /// tree, and so drops its futures. A panic in the runner drops them too, but halts nothing:
    /// [`reset`](crate::Tree::reset) the tree after catching it.
    ///
    /// For a tree that is to run for ever, write `repeat<force_success<..>>` around it.
    pub fn run(self) -> impl Future<Output = Status> {
        self.tree.__run(self.settings)
    }
}
