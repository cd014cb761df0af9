//! Ticks only those agents of a crowd that are due or were woken.

use alloc::collections::BTreeMap;
use alloc::collections::btree_map::{Entry, OccupiedEntry};
use alloc::vec::Vec;
use core::hint::black_box;
use core::num::NonZeroU64;
use core::ops::Range;
use core::{fmt, iter};

use crate::NextTick;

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
/// assert_eq!(ticks, 4); // Each started its wait, and then found nothing to do.
/// ```
#[derive(Clone, Default)]
pub struct Scheduler {
    /// A bit for each agent. Unlike a queue it holds none twice, and keeps them in order.
    awake: Vec<u64>,
    timers: Timers,
}

impl Scheduler {
    /// One without agents. [`wake`](Self::wake) adds them.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            awake: Vec::new(),
            timers: Timers { is_set: Vec::new(), of_agent: Vec::new(), buckets: BTreeMap::new() },
        }
    }

    /// Makes an agent due. Call it for a new agent, and after each event that concerns one.
    ///
    /// # Panics
    ///
    /// If `index` does not fit in a `u32`.
    #[inline]
    pub fn wake(&mut self, index: usize) {
        self.reserve(index);
        self.awake[index / 64] |= bit(index);
    }

    /// Forgets an agent, until its index is woken again. It does not halt the tree.
    pub fn remove(&mut self, index: usize) {
        if let Some(word) = self.awake.get_mut(index / 64) {
            *word &= !bit(index);
            self.timers.clear(index);
        }
    }

    /// Calls `tick` once for each agent that is due at `now`, lowest index first, and schedules the
    /// agent by its answer. One that answers [`NextTick::Now`] is due in the next call.
    ///
    /// `now` is the reading of the agents' [`Clock`](crate::Clock). If `tick` panics, that agent and
    /// those after it are still due.
    #[inline]
    pub fn tick_due(&mut self, now: u64, tick: impl FnMut(usize) -> NextTick) {
        self.timers.expire(now, &mut self.awake);
        self.tick_words(0..self.awake.len(), tick);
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
        self.timers.expire(now, &mut self.awake);
        for start in (0..self.awake.len()).step_by(PREFETCHED_WORDS) {
            let words = start..self.awake.len().min(start + PREFETCHED_WORDS);
            if size_of::<A>() <= LARGEST_PREFETCHED {
                self.prefetch(words.clone(), agents);
            }
            self.tick_words(words, |index| tick(index, &mut agents[index]));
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
        self.reserve(index);
        if self.timers.follow(index, next) {
            self.wake(index);
        }
    }

    #[inline]
    fn tick_words(&mut self, words: Range<usize>, mut tick: impl FnMut(usize) -> NextTick) {
        for (number, word) in words.clone().zip(&mut self.awake[words]) {
            for index in indices(number, *word) {
                if !self.timers.follow(index, tick(index)) {
                    *word &= !bit(index);
                }
            }
        }
    }

    /// Loads the due agents into the cache together, since their ticks would wait for memory one
    /// after another. Safe code can read a value of any type only by swapping it with itself.
    #[inline]
    fn prefetch<A>(&self, words: Range<usize>, agents: &mut [A]) {
        let (zero, mut read) = (black_box(0), 0);
        for (number, &word) in words.clone().zip(&self.awake[words]) {
            // The processor fetches ahead by itself where all are awake.
            if word != u64::MAX {
                for index in indices(number, word) {
                    agents.swap(index, index + zero);
                    read ^= self.timers.of_agent[index].position;
                }
            }
        }
        black_box(read);
    }

    #[inline]
    fn reserve(&mut self, index: usize) {
        if index / 64 >= self.awake.len() {
            self.grow(index);
        }
    }

    #[cold]
    fn grow(&mut self, index: usize) {
        assert!(u32::try_from(index).is_ok(), "an agent's index must fit in a u32");
        let agents = (index | 63).saturating_add(1);
        self.timers.of_agent.resize(agents, Timer::default());
        self.timers.is_set.resize(index / 64 + 1, 0);
        self.awake.resize(index / 64 + 1, 0);
    }
}

impl fmt::Debug for Scheduler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let awake: u32 = self.awake.iter().map(|word| word.count_ones()).sum();
        let timers: usize = self.timers.buckets.values().map(Vec::len).sum();
        f.debug_struct("Scheduler").field("awake", &awake).field("timers", &timers).finish()
    }
}

#[inline]
fn bit(index: usize) -> u64 {
    1 << (index % 64)
}

/// The agents whose bits are set in the word with this number.
#[inline]
fn indices(number: usize, mut word: u64) -> impl Iterator<Item = usize> {
    iter::from_fn(move || {
        let lowest = NonZeroU64::new(word)?.trailing_zeros();
        word &= word - 1;
        Some(number * 64 + lowest as usize)
    })
}

/// Few enough that the agents are still in the cache when they are ticked.
const PREFETCHED_WORDS: usize = 64;

/// In bytes. Prefetching copies a whole agent, of which a tick may read little.
const LARGEST_PREFETCHED: usize = 256;

/// Deadlines this close share an entry of the map, which keeps it small however many there are.
const BUCKET_MICROS: u64 = 4096;

/// At most one deadline for each agent.
///
/// Cache misses are the main cost. So a timer that is set and runs out never reads `of_agent`. Only
/// one that is cancelled does.
#[derive(Clone, Default)]
struct Timers {
    /// A bit for each agent that has a deadline.
    is_set: Vec<u64>,
    /// Valid only for the agents whose bit in `is_set` is 1.
    of_agent: Vec<Timer>,
    /// By `deadline / BUCKET_MICROS`. None is empty.
    buckets: BTreeMap<u64, Vec<Sleeper>>,
}

#[derive(Clone, Copy, Default)]
#[repr(Rust, packed(4))]
struct Timer {
    deadline: u64,
    /// Where the agent is in its bucket, so that it can leave without a search.
    position: u32,
}

#[derive(Clone, Copy)]
struct Sleeper {
    index: u32,
    /// `deadline % BUCKET_MICROS`.
    offset: u16,
}

#[allow(clippy::cast_possible_truncation)] // `grow` has checked that every index fits.
impl Timers {
    /// Sets the deadline that `next` asks for, and returns whether the agent stays awake instead.
    #[inline]
    fn follow(&mut self, index: usize, next: NextTick) -> bool {
        match next {
            // The old deadline stays: a woken agent often goes back to it, and until its next
            // answer it is due anyway.
            NextTick::Now => return true,
            NextTick::At(deadline) => self.set(index, deadline),
            NextTick::OnEvent => self.clear(index),
        }
        false
    }

    fn set(&mut self, index: usize, deadline: u64) {
        if self.is_set[index / 64] & bit(index) != 0 {
            if deadline == { self.of_agent[index].deadline } {
                return;
            }
            self.clear(index);
        }
        let number = deadline / BUCKET_MICROS;
        let bucket = match self.buckets.last_entry() {
            // Saves the search for agents that all wait equally long.
            Some(last) if *last.key() == number => last.into_mut(),
            _ => self.buckets.entry(number).or_default(),
        };
        let position = bucket.len() as u32;
        bucket.push(Sleeper { index: index as u32, offset: (deadline % BUCKET_MICROS) as u16 });
        self.of_agent[index] = Timer { deadline, position };
        self.is_set[index / 64] |= bit(index);
    }

    fn clear(&mut self, index: usize) {
        if self.is_set[index / 64] & bit(index) == 0 {
            return;
        }
        self.is_set[index / 64] &= !bit(index);
        let Timer { deadline, position } = self.of_agent[index];
        if let Entry::Occupied(mut entry) = self.buckets.entry(deadline / BUCKET_MICROS) {
            let bucket = entry.get_mut();
            bucket.swap_remove(position as usize);
            if let Some(moved) = bucket.get(position as usize) {
                self.of_agent[moved.index as usize].position = position;
            }
            release_room(entry);
        }
    }

    /// Wakes the agents whose deadline is `now` or earlier.
    fn expire(&mut self, now: u64, awake: &mut [u64]) {
        while let Some(mut entry) = self.buckets.first_entry() {
            let Some(elapsed) = now.checked_sub(entry.key() * BUCKET_MICROS) else {
                return;
            };
            let mut kept = 0;
            entry.get_mut().retain(|sleeper| {
                let index = sleeper.index as usize;
                let is_later = u64::from(sleeper.offset) > elapsed;
                if is_later {
                    self.of_agent[index].position = kept;
                    kept += 1;
                } else {
                    self.is_set[index / 64] &= !bit(index);
                    awake[index / 64] |= bit(index);
                }
                is_later
            });
            release_room(entry);
            if kept > 0 {
                return;
            }
        }
    }
}

/// Frees a bucket's spare capacity, or each could keep room for the whole crowd.
fn release_room(mut entry: OccupiedEntry<'_, u64, Vec<Sleeper>>) {
    let bucket = entry.get_mut();
    if bucket.is_empty() {
        entry.remove();
    } else if bucket.len() < bucket.capacity() / 4 {
        bucket.shrink_to(2 * bucket.len());
    }
}
