//! No wake-up is lost, whenever it arrives.
//!
//! The runner shares nothing with other threads, so a wake-up can only be ordered against its calls
//! to other code. Each test fires one just before, and just after, each of those calls in turn.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll};

use bt_runtime::{Clock, Runnable, Runner, prelude::*};

use crate::executor::{Executor, STEP, Signal, short_sleep};

#[derive(Default)]
struct Shared {
    signal: Signal,
    /// How many more moments pass before the signal is set.
    countdown: Cell<Option<u32>>,
    has_arrived: Cell<bool>,
}

#[derive(Clone, Default)]
struct World(Rc<Shared>);

impl World {
    fn moment(&self) {
        let left = self.0.countdown.get();
        self.0.countdown.set(left.and_then(|left| left.checked_sub(1)));
        if left == Some(0) {
            self.0.signal.set();
        }
    }

    fn poll_signal(&self, cx: &Context<'_>) -> Poll<()> {
        self.moment();
        let answer = self.0.signal.poll_take(cx).map(|()| self.0.has_arrived.set(true));
        self.moment();
        answer
    }

    fn has_arrived(&self) -> bool {
        self.moment();
        self.0.has_arrived.get()
    }

    fn signal(&self) -> impl Future<Output = ()> + use<> {
        let world = self.clone();
        poll_fn(move |cx| world.poll_signal(cx))
    }

    /// It passes the signal on to the guards, and goes on waiting.
    fn listen(&self) -> impl Future<Output = ()> + use<> {
        let signal = self.signal();
        async {
            signal.await;
            std::future::pending::<()>().await;
        }
    }
}

impl Clock for World {
    fn now_micros(&self) -> u64 {
        self.moment();
        0
    }
}

fn at_every_moment<T: Runnable<World> + Default>(is_event: bool) {
    for moment in 0.. {
        let (world, executor) = (World::default(), Arc::<Executor>::default());
        world.0.countdown.set(Some(moment));
        let (mut tree, mut ctx) = (T::default(), world.clone());
        let sleep = |duration| {
            world.moment();
            short_sleep(duration)
        };
        let runner = Runner::new(&mut tree, &mut ctx, STEP, sleep);
        let mut run = pin!(
            runner
                .events(|world, cx| if is_event { world.poll_signal(cx) } else { Poll::Pending })
                .run()
        );

        let mut answer = executor.settle(run.as_mut());
        let is_asleep_before_it = world.0.countdown.take().is_some();
        if is_asleep_before_it {
            world.0.signal.set();
            assert!(executor.is_woken());
            answer = executor.settle(run.as_mut());
        }
        assert_eq!(answer, Poll::Ready(Status::Success), "moment {moment}");
        if is_asleep_before_it {
            assert!(moment > 5);
            return;
        }
    }
}

bt!(
    type Waits: Tree<World> = timeout<1s, future(World::signal)>;
    type Guards: Tree<World> = timeout<1s, selector<cond(World::has_arrived), running>>;
    type Listens: Tree<World> =
        timeout<1s, selector<cond(World::has_arrived), future(World::listen)>>;
);

#[test]
fn from_a_future() {
    at_every_moment::<Waits>(false);
}

#[test]
fn from_an_event() {
    at_every_moment::<Guards>(true);
}

#[test]
fn from_a_future_that_changes_what_an_earlier_guard_reads() {
    at_every_moment::<Listens>(false);
}
