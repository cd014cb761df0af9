//! Wakes agents from futures and other threads.

use alloc::sync::Arc;
use alloc::task::Wake;
use core::task::Waker;

use crossbeam_queue::SegQueue;

/// Makes wakers for the agents of one [`Scheduler`](super::Scheduler). It borrows nothing, so the
/// agents' contexts can use it during their ticks.
#[derive(Clone, Debug)]
pub struct Wakers(Arc<SegQueue<usize>>);

impl Wakers {
    /// A waker that makes this agent due in the next frame, unless it has been removed.
    #[must_use]
    pub fn of(&self, index: usize) -> Waker {
        Arc::new(OfAgent(self.clone(), index)).into()
    }
}

struct OfAgent(Wakers, usize);

impl Wake for OfAgent {
    fn wake(self: Arc<Self>) {
        self.0.0.push(self.1);
    }
}

/// The indices that wakers have sent. It allocates when the first waker is asked for.
#[derive(Default)]
pub(super) struct Woken(Option<Wakers>);

impl Woken {
    pub const fn new() -> Self {
        Self(None)
    }

    pub fn wakers(&mut self) -> Wakers {
        self.0.get_or_insert_with(|| Wakers(Arc::default())).clone()
    }

    /// Takes only those that are there now, or a busy thread could hold up the frame.
    pub fn take(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|Wakers(queue)| (0..queue.len()).map_while(|_| queue.pop()))
    }
}

/// With a shared queue, a scheduler's clone would take wake-ups away from it.
impl Clone for Woken {
    fn clone(&self) -> Self {
        Self::new()
    }
}
