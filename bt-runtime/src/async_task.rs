//! Futures that a tree polls in its own ticks, without a `Runner`.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::task::Wake;
use core::fmt;
use core::pin::Pin;
use core::sync::atomic::{AtomicBool, Ordering::SeqCst};
use core::task::{Context, Poll, Waker};

use sync_wrapper::SyncWrapper;

use crate::{NextTick, Outcome, Status, Task, TaskWith};

/// What an [`AsyncTask`] needs of the context. An empty `impl` is enough for a tree that is ticked
/// in every frame.
#[diagnostic::on_unimplemented(
    message = "the context `{Self}` cannot run an `AsyncTask`",
    label = "this needs `impl AgentWaker for {Self} {{}}`"
)]
pub trait AgentWaker {
    /// A waker that leads to a tick of this agent. It is asked for at each poll. Without one, the
    /// tree stays awake while a future is pending.
    fn waker(&self) -> Option<Waker> {
        None
    }
}

/// A future that is polled at each tick, in any form of tree. Halting drops it.
///
/// If its output is something that an `act` may return, it is the `T` of `task(T, f, args..)`. The
/// output Running counts as Failure, since nothing is left to run. For any other output, see
/// [`Await`].
///
/// ```
/// use bt_runtime::{AgentWaker, AsyncTask, prelude::*};
///
/// struct Door(u32);
///
/// impl AgentWaker for Door {}
///
/// async fn is_allowed(door: u32) -> bool {
///     door == 7
/// }
///
/// let mut tree = bt!(for Door: task(AsyncTask<bool>, |door| AsyncTask::new(is_allowed(door.0))));
/// assert_eq!(tree.tick(&mut Door(7)), Status::Success);
/// ```
///
/// A future cannot be copied, so this is not `Clone`. A save leaves the future out, and the node
/// fails at its first tick after loading.
pub struct AsyncTask<T> {
    /// `None` once it has ended, and after loading.
    future: Option<SyncWrapper<Pin<Box<dyn Future<Output = T> + Send>>>>,
    /// The waker of the last poll.
    relay: Option<Arc<Relay>>,
    next_tick: NextTick,
}

impl<T> AsyncTask<T> {
    /// Boxes `future`, which is first polled when its node is ticked.
    pub fn new(future: impl Future<Output = T> + Send + 'static) -> Self {
        Self { future: Some(SyncWrapper::new(Box::pin(future))), ..Self::without_future() }
    }

    fn without_future() -> Self {
        Self { future: None, relay: None, next_tick: NextTick::Now }
    }

    /// Gives `Ready(None)` if there is no future.
    fn poll(&mut self, agent: Option<Waker>) -> Poll<Option<T>> {
        let Some(future) = &mut self.future else { return Poll::Ready(None) };
        let relay = agent.map(|agent| Arc::new(Relay { agent, is_woken: AtomicBool::new(false) }));
        let waker = relay.clone().map(Waker::from);
        let last = core::mem::replace(&mut self.relay, relay);
        let cx = &mut Context::from_waker(waker.as_ref().unwrap_or(Waker::noop()));
        let output = future.get_mut().as_mut().poll(cx);
        // A future that went on may have changed what the guards before it read, so they get one
        // more tick. A wake-up that comes too late to be seen here brings that tick itself.
        let has_gone_on = last.is_none_or(|last| last.is_woken.load(SeqCst));
        let can_sleep = waker.is_some() && !has_gone_on;
        self.next_tick = if can_sleep { NextTick::OnEvent } else { NextTick::Now };
        if output.is_ready() {
            *self = Self::without_future();
        }
        output.map(Some)
    }
}

impl<C: AgentWaker + ?Sized, T: Outcome> Task<C> for AsyncTask<T> {
    fn tick(&mut self, ctx: &mut C) -> Status {
        match self.poll(ctx.waker()).map(|output| output.map(T::into_status)) {
            Poll::Pending => Status::Running,
            Poll::Ready(Some(Status::Success)) => Status::Success,
            Poll::Ready(_) => Status::Failure,
        }
    }

    fn next_tick_due(&self, _: &C) -> NextTick {
        self.next_tick
    }
}

impl<T> fmt::Debug for AsyncTask<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.future.is_some() { "AsyncTask(pending)" } else { "AsyncTask(gone)" })
    }
}

/// `task(Await, &mut pending, &mut value)` moves the output of an [`AsyncTask`] into a variable.
/// That output is an `Option`, whose `None` is Failure.
///
/// ```
/// use bt_runtime::{AgentWaker, AsyncTask, Await, prelude::*};
///
/// struct Player(String);
///
/// impl AgentWaker for Player {}
///
/// fn ask_name(_: &Player) -> AsyncTask<Option<String>> {
///     AsyncTask::new(async { Some("Ada".to_owned()) })
/// }
///
/// fn rename(player: &mut Player, name: &String) {
///     player.0.clone_from(name);
/// }
///
/// bt!(
///     type Naming: Tree<Player> = with<name: String, memory_sequence<
///         with<reply: AsyncTask<Option<String>>, from(ask_name), task(Await, &mut reply, &mut name)>,
///         act(rename, &name),
///     >>;
/// );
///
/// let mut player = Player(String::new());
/// Naming::new().tick(&mut player);
/// assert_eq!(player.0, "Ada");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Await {
    can_sleep: bool,
}

impl<C, T> TaskWith<C, (&mut AsyncTask<Option<T>>, &mut T)> for Await
where
    C: AgentWaker + ?Sized,
{
    fn tick(&mut self, ctx: &mut C, (task, value): (&mut AsyncTask<Option<T>>, &mut T)) -> Status {
        let output = task.poll(ctx.waker());
        self.can_sleep = task.next_tick != NextTick::Now;
        match output.map(Option::flatten) {
            Poll::Pending => Status::Running,
            Poll::Ready(None) => Status::Failure,
            Poll::Ready(Some(output)) => {
                *value = output;
                Status::Success
            }
        }
    }

    fn next_tick_due(&self, _: &C) -> NextTick {
        if self.can_sleep { NextTick::OnEvent } else { NextTick::Now }
    }
}

/// Passes each wake-up on to the agent, and remembers that there was one.
struct Relay {
    agent: Waker,
    is_woken: AtomicBool,
}

impl Wake for Relay {
    fn wake(self: Arc<Self>) {
        self.is_woken.store(true, SeqCst);
        self.agent.wake_by_ref();
    }
}

/// Both are saved as a unit, since neither holds anything that outlasts the program.
#[cfg(feature = "serde")]
mod saved {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{AsyncTask, Await};

    impl<T> Serialize for AsyncTask<T> {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            to.serialize_unit()
        }
    }

    impl<'de, T> Deserialize<'de> for AsyncTask<T> {
        fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            <()>::deserialize(from).map(|()| Self::without_future())
        }
    }

    impl Serialize for Await {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            to.serialize_unit()
        }
    }

    impl<'de> Deserialize<'de> for Await {
        fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            <()>::deserialize(from).map(|()| Self::default())
        }
    }
}
