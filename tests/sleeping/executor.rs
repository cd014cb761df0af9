//! An executor that polls only when it has been woken, and a world for its trees.

use std::cell::{Cell, RefCell};
use std::future::{Pending, pending, poll_fn};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use bt_runtime::Clock;

pub const STEP: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Executor(AtomicBool);

impl Wake for Executor {
    fn wake(self: Arc<Self>) {
        self.0.store(true, SeqCst);
    }
}

impl Executor {
    /// Polls once, and then for as long as the future is woken.
    pub fn settle<F: Future>(self: &Arc<Self>, mut future: Pin<&mut F>) -> Poll<F::Output> {
        for _ in 0..1000 {
            self.0.store(false, SeqCst);
            let answer = future.as_mut().poll(&mut Context::from_waker(&self.clone().into()));
            if answer.is_ready() || !self.is_woken() {
                return answer;
            }
        }
        panic!("the runner does not sleep");
    }

    pub fn is_woken(&self) -> bool {
        self.0.load(SeqCst)
    }
}

/// A step is over at once, and any longer sleep never is.
pub async fn short_sleep(duration: Duration) {
    if duration > STEP {
        never(duration).await;
    }
}

pub fn never(_: Duration) -> Pending<()> {
    pending()
}

#[derive(Default)]
pub struct Signal {
    is_set: Cell<bool>,
    waker: Cell<Option<Waker>>,
}

impl Signal {
    pub fn set(&self) {
        self.is_set.set(true);
        if let Some(waker) = self.waker.take() {
            waker.wake();
        }
    }

    pub fn poll_take(&self, cx: &Context<'_>) -> Poll<()> {
        if self.is_set.take() {
            return Poll::Ready(());
        }
        self.waker.set(Some(cx.waker().clone()));
        Poll::Pending
    }
}

#[derive(Clone, Default)]
pub struct World {
    pub signal: Rc<Signal>,
    pub is_alarmed: Rc<Cell<bool>>,
    log: Rc<RefCell<Vec<String>>>,
}

impl Clock for World {
    fn now_micros(&self) -> u64 {
        0
    }
}

impl World {
    pub fn say(&self, what: impl Into<String>) {
        self.log.borrow_mut().push(what.into());
    }

    pub fn said(&self) -> String {
        self.log.take().join(", ")
    }

    /// A future that waits for the signal, and says when it is made and dropped.
    pub fn request(&self, name: &str) -> impl Future<Output = ()> + use<> {
        struct SaysDrop(World, String);

        impl Drop for SaysDrop {
            fn drop(&mut self) {
                self.0.say(format!("drop {}", self.1));
            }
        }

        self.say(format!("make {name}"));
        let guard = SaysDrop(self.clone(), name.to_owned());
        async move {
            let guard = guard;
            poll_fn(|cx| guard.0.signal.poll_take(cx)).await;
        }
    }
}
