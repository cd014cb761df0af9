//! Working out when a tree next needs a tick.

use core::cell::Cell;
use core::hash::Hasher;

use crate::{Status, Tree};

/// When the next tick can matter. The sooner of two is the lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum NextTick {
    /// At the caller's next regular step.
    Now,
    /// At this reading of the context's [`Clock`](crate::Clock), in microseconds.
    At(u64),
    /// Only after an event, such as a change to the context.
    OnEvent,
}

/// A tree that can tell how long it may sleep. Every generated and dynamic tree can. It is usable
/// as `dyn TickScheduled<C>`.
///
/// ```
/// use bt_runtime::{Clock, NextTick, TickScheduled, prelude::*};
///
/// struct Micros(u64);
///
/// impl Clock for Micros {
///     fn now_micros(&self) -> u64 {
///         self.0
///     }
/// }
///
/// let mut tree = bt!(for Micros: wait<2s>);
/// assert_eq!(tree.tick_scheduled(&mut Micros(10)).1, NextTick::At(2_000_010));
/// ```
pub trait TickScheduled<C: ?Sized>: Tree<C> {
    /// The same as [`Tree::tick`], and also says when the next tick can matter.
    ///
    /// That holds as long as the context changes only by its clock moving forward, and no `cond`
    /// or `from` reads the clock or has an effect. Anything else is an event, after which the
    /// caller must tick. A tick may always come early.
    fn tick_scheduled(&mut self, ctx: &mut C) -> (Status, NextTick);
}

/// The answer of a scheduled tick, or `None` if there has been none.
pub type ScheduledAnswer = Option<(Status, NextTick)>;

/// The body of `Tree::__tick_scheduled` for a generated or dynamic tree.
#[inline]
pub fn tick_scheduled<C: ?Sized>(tree: &mut impl TickScheduled<C>, ctx: &mut C) -> ScheduledAnswer {
    Some(tree.tick_scheduled(ctx))
}

/// A tree whose state after a tick can be compared with that before it.
pub(crate) trait Compare {
    type Summary;

    fn summary(&self) -> Self::Summary;

    fn change_since(&mut self, before: Self::Summary) -> Change;
}

/// What a tick has done to a tree's state.
pub(crate) enum Change {
    None,
    /// It has started a `wait`, ended no node that was running, and changed no memory. So the next
    /// tick asks the same guards, gets the same answers, and comes to that `wait` again.
    StartedWait,
    Other,
}

/// A [`NextTick`] as one number, so that the sooner of two takes one comparison. `At(0)` becomes
/// `Now`, and `At(u64::MAX)`, which is over 500,000 years away, `OnEvent`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Deadline(u64);

impl Deadline {
    const NOW: Self = Self(0);
    const NEVER: Self = Self(u64::MAX);

    #[inline]
    fn new(tick: NextTick) -> Self {
        match tick {
            NextTick::Now => Self::NOW,
            NextTick::At(micros) => Self(micros),
            NextTick::OnEvent => Self::NEVER,
        }
    }

    #[inline]
    fn of_timer(start: u64, micros: u64) -> Self {
        Self(start.saturating_add(micros))
    }

    #[inline]
    fn next_tick(self) -> NextTick {
        match self {
            Self::NOW => NextTick::Now,
            Self::NEVER => NextTick::OnEvent,
            Self(micros) => NextTick::At(micros),
        }
    }
}

/// What the nodes of one tick have asked for so far.
pub struct Schedule {
    /// The soonest tick that a task or a timer from an earlier tick needs.
    asked: Cell<Deadline>,
    /// The end of the last `wait` that has started.
    new_wait: Cell<Deadline>,
}

impl Schedule {
    /// Runs a tick of `tree`. One that ends in another state than it began with wants the next at
    /// once, since that may go another way, unless all that it did was to start a `wait`.
    #[inline]
    pub(crate) fn of_tick<T: Compare>(
        tree: &mut T,
        tick: impl FnOnce(&mut T, &Self) -> Status,
    ) -> (Status, NextTick) {
        let before = tree.summary();
        let schedule =
            Self { asked: Cell::new(Deadline::NEVER), new_wait: Cell::new(Deadline::NEVER) };
        let status = tick(tree, &schedule);
        let (asked, new_wait) = (schedule.asked.get(), schedule.new_wait.get());
        let change = if asked == Deadline::NOW { Change::Other } else { tree.change_since(before) };
        let next = match change {
            Change::None => asked,
            // A sooner timer may be in a step that is now over, which only the next tick can tell.
            Change::StartedWait if new_wait <= asked => new_wait,
            Change::StartedWait | Change::Other => Deadline::NOW,
        };
        (status, next.next_tick())
    }

    #[inline]
    pub(crate) fn ask(&self, tick: NextTick) {
        self.asked.set(self.asked.get().min(Deadline::new(tick)));
    }

    /// Notes that the tick may have changed the context, so that the next is due at once. The end
    /// of a node needs no such note: it either began in this tick, or changes the state.
    #[inline]
    pub(crate) fn note_effect(&self) {
        self.asked.set(Deadline::NOW);
    }

    /// Asks for a tick at the end of a timer from an earlier tick. A new timer asks for none: it
    /// either ends in this tick, or changes the state.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(crate) fn note_timer(&self, start: u64, micros: u64) {
        self.asked.set(self.asked.get().min(Deadline::of_timer(start, micros)));
    }

    /// Notes the end of a `wait` that starts, in case the tick does nothing else.
    #[inline]
    pub(crate) fn note_new_wait(&self, start: u64, micros: u64) {
        self.new_wait.set(Deadline::of_timer(start, micros));
    }
}

#[cfg(target_pointer_width = "64")]
type Word = u64;
#[cfg(not(target_pointer_width = "64"))]
type Word = u32;

/// Two words that stand for a tree's state, the user's own values aside, since there is no room to
/// copy it. A change to one word always shows; other changes cancel at most about once in 2^64.
#[derive(Default, PartialEq)]
pub struct Digest(Word, Word);

#[allow(clippy::cast_possible_truncation)] // A 32-bit word takes the constant's low half.
impl Digest {
    #[inline]
    pub(crate) fn of(write: impl FnOnce(&mut Self)) -> Self {
        let mut digest = Self::default();
        write(&mut digest);
        digest
    }

    /// One Feistel round, which is reversible, so no word is lost. It mixes only older words, so
    /// the first two, such as a timer and a count, cost no more than a copy.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    fn write_word(&mut self, word: Word) {
        let Self(older, newer) = *self;
        // Without the 1, zeros at the start would leave no trace.
        let mixed = (older ^ older >> (Word::BITS / 2 - 1)).wrapping_add(1);
        let mixed = mixed.wrapping_mul(0x85EB_CA87_9E37_79B1_u64 as Word);
        *self = Self(newer ^ mixed.rotate_left(13), older ^ word);
    }
}

// Which conversions change anything depends on `Word`.
#[allow(clippy::cast_possible_truncation, clippy::unnecessary_cast, clippy::useless_conversion)]
impl Hasher for Digest {
    fn finish(&self) -> u64 {
        u64::from(self.0).rotate_left(32) ^ u64::from(self.1)
    }

    #[inline]
    fn write_u32(&mut self, word: u32) {
        self.write_word(word.into());
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.write_word(word as Word);
        if Word::BITS < 64 {
            self.write_word((word >> 32) as Word);
        }
    }

    #[inline]
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    #[inline]
    fn write_u16(&mut self, word: u16) {
        self.write_u32(word.into());
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.write_u32(byte.into());
        }
    }
}
