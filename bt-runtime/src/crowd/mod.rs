//! Ticks only those agents of a crowd that are due or were woken.

mod timers;
#[cfg(target_has_atomic = "ptr")]
mod wakers;

use alloc::vec::Vec;
use core::fmt;

use branches::prefetch_read_data;

use crate::NextTick;
use timers::Timers;
#[cfg(target_has_atomic = "ptr")]
pub use wakers::Wakers;

/// Which agents need a tick, and when.
///
/// It holds no trees, and knows an agent only by an index, such as its place in a slice. Its memory
/// grows with the highest index, however often agents are woken.
///
/// ```
/// use bt_runtime::{ResumableClock, TickScheduled, crowd::Scheduler, prelude::*};
///
/// bt!(type Idler: Tree<ResumableClock> = wait<2s>;);
///
/// let (mut agents, mut clock) = ([Idler::new(), Idler::new()], ResumableClock::new());
/// let mut scheduler = Scheduler::new();
/// (0..agents.len()).for_each(|index| scheduler.wake(index));
///
/// let mut ticks = 0;
/// for now in (0..1_000_000).step_by(10_000) {
///     clock.update(now);
///     scheduler.tick_due_in(&mut agents, now, |_, agent| {
///         ticks += 1;
///         agent.tick_scheduled(&mut clock).1
///     });
/// }
/// assert_eq!(ticks, 2); // Each started its wait.
/// ```
#[derive(Clone, Default)]
pub struct Scheduler {
    /// A bit for each agent. Unlike a queue it holds none twice, and keeps them in order.
    awake: Vec<u64>,
    /// A bit for each agent that has been removed, since its wakers may outlast it. It is only
    /// as long as the last of those needs.
    removed: Vec<u64>,
    timers: Timers,
    #[cfg(target_has_atomic = "ptr")]
    woken: wakers::Woken,
}

impl Scheduler {
    /// One without agents. [`wake`](Self::wake) adds them.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            awake: Vec::new(),
            removed: Vec::new(),
            timers: Timers::new(),
            #[cfg(target_has_atomic = "ptr")]
            woken: wakers::Woken::new(),
        }
    }

    /// Makes an agent due. Call it for a new agent, and after each event that concerns one.
    ///
    /// # Panics
    ///
    /// If `index` does not fit in a `u32`.
    #[inline]
    pub fn wake(&mut self, index: usize) {
        self.add(index);
        self.awake[index / 64] |= bit(index);
    }

    /// Forgets an agent, until its index is woken again. It does not halt the tree.
    pub fn remove(&mut self, index: usize) {
        if let Some(word) = self.awake.get_mut(index / 64) {
            *word &= !bit(index);
            self.timers.cancel(index);
            self.removed.resize(self.removed.len().max(index / 64 + 1), 0);
            self.removed[index / 64] |= bit(index);
        }
    }

    /// What makes the wakers of this scheduler's agents, for their futures. A clone of the
    /// scheduler does not hear them.
    #[cfg(target_has_atomic = "ptr")]
    pub fn wakers(&mut self) -> Wakers {
        self.woken.wakers()
    }

    /// Calls `tick` once for each agent that is due at `now`, lowest index first, and schedules the
    /// agent by its answer. One that answers [`NextTick::Now`] is due in the next call.
    ///
    /// `now` is the reading of the agents' [`Clock`](crate::Clock). If `tick` panics, that agent and
    /// those after it are still due.
    #[inline]
    pub fn tick_due(&mut self, now: u64, mut tick: impl FnMut(usize) -> NextTick) {
        // A slice of `()` takes no memory.
        self.tick_due_in(&mut [(); usize::MAX], now, |index, ()| tick(index));
    }

    /// [`tick_due`](Self::tick_due) for agents in a slice, which `tick` gets with their indices. It
    /// is faster when they do not fit in the cache.
    ///
    /// # Panics
    ///
    /// If an index that is due is outside `agents`.
    #[inline]
    pub fn tick_due_in<A>(
        &mut self,
        agents: &mut [A],
        now: u64,
        mut tick: impl FnMut(usize, &mut A) -> NextTick,
    ) {
        self.wake_due(now);
        let (mut due, mut number) = ([0; LISTED], 0);
        while let Some(&word) = self.awake.get(number) {
            let first = number * 64;
            let run = agents.get_mut(first..).and_then(<[A]>::first_chunk_mut::<64>);
            if let (u64::MAX, Some(run)) = (word, run) {
                // The processor fetches ahead by itself where all are awake.
                for (offset, agent) in run.iter_mut().enumerate() {
                    self.follow(first | offset, tick(first | offset, agent));
                }
                number += 1;
                continue;
            }
            let count = list_awake(&self.awake, &mut number, &mut due, agents);
            for &index in &due[..count] {
                let index = index as usize;
                self.follow(index, tick(index, &mut agents[index]));
            }
        }
    }

    /// Takes the answer of a tick that ran outside [`tick_due`](Self::tick_due), as on another
    /// thread. It replaces the agent's deadline, but an agent that is already due stays so.
    ///
    /// # Panics
    ///
    /// If `index` does not fit in a `u32`.
    #[inline]
    pub fn schedule(&mut self, index: usize, next: NextTick) {
        self.add(index);
        match next {
            NextTick::Now => self.wake(index),
            NextTick::At(deadline) => self.timers.set(index, deadline),
            NextTick::OnEvent => _ = self.timers.cancel(index),
        }
    }

    fn wake_due(&mut self, now: u64) {
        self.timers.expire(now, &mut self.awake);
        #[cfg(target_has_atomic = "ptr")]
        for index in self.woken.take() {
            if let Some(word) = self.awake.get_mut(index / 64) {
                *word |= bit(index) & !self.removed.get(index / 64).unwrap_or(&0);
            }
        }
    }

    /// Takes the answer of an agent that is awake.
    #[inline(always)]
    #[allow(clippy::inline_always)] // Each way out of a tick then leads straight to its arm.
    fn follow(&mut self, index: usize, next: NextTick) {
        match next {
            // The old deadline can stay, since the agent is due until its next answer anyway.
            NextTick::Now => return,
            NextTick::At(deadline) => self.timers.set(index, deadline),
            NextTick::OnEvent => _ = self.timers.cancel(index),
        }
        self.awake[index / 64] &= !bit(index);
    }

    #[inline]
    fn add(&mut self, index: usize) {
        if let Some(word) = self.removed.get_mut(index / 64) {
            *word &= !bit(index);
        }
        if index / 64 >= self.awake.len() {
            self.grow(index);
        }
    }

    #[cold]
    fn grow(&mut self, index: usize) {
        assert!(u32::try_from(index).is_ok(), "an agent's index must fit in a u32");
        self.timers.grow((index | 63).saturating_add(1));
        self.awake.resize(index / 64 + 1, 0);
    }
}

impl fmt::Debug for Scheduler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let awake: u32 = self.awake.iter().map(|word| word.count_ones()).sum();
        let timers = self.timers.count();
        f.debug_struct("Scheduler")
            .field("awake", &awake)
            .field("timers", &timers)
            .finish_non_exhaustive()
    }
}

#[inline]
fn bit(index: usize) -> u64 {
    1 << (index % 64)
}

/// Lists and prefetches the agents of the words from `number` on, until the list is nearly full.
/// Moves `number` past those words, and gives how many it has listed.
#[allow(clippy::cast_possible_truncation)] // `grow` has checked that every index fits.
#[inline(never)] // The ticks would take the registers of its loops.
fn list_awake<A>(
    awake: &[u64],
    number: &mut usize,
    due: &mut [u32; LISTED],
    agents: &[A],
) -> usize {
    let (mut count, mut first) = (0, *number * 64);
    for &(mut word) in &awake[*number..] {
        if word != 0 {
            while word != 0 {
                let index = first + word.trailing_zeros() as usize;
                due[count % LISTED] = index as u32;
                prefetch(agents, index);
                (count, word) = (count + 1, word & (word - 1));
            }
            if count > LISTED - 64 {
                *number = first / 64 + 1;
                return count;
            }
        }
        first += 64;
    }
    *number = awake.len();
    count
}

/// Starts to load an agent into the cache, or the ticks would wait for memory one after another.
#[inline]
fn prefetch<A>(agents: &[A], index: usize) {
    let Some(last) = size_of::<A>().min(PREFETCHED_BYTES).checked_sub(1) else { return };
    let start = agents.as_ptr().wrapping_add(index).cast::<u8>();
    for line in 0..last.div_ceil(CACHE_LINE) {
        prefetch_read_data::<u8, 0>(start.wrapping_add(line * CACHE_LINE));
    }
    // An agent may begin anywhere in a line, so its last byte may be in one more.
    prefetch_read_data::<u8, 0>(start.wrapping_add(last));
}

/// How many agents are listed, fetched and ticked together. They must fit in the cache.
const LISTED: usize = 256;

/// Of each agent. A tick may read little of a large one.
const PREFETCHED_BYTES: usize = 256;

const CACHE_LINE: usize = 64;
