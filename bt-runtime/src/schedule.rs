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
/// assert_eq!(tree.tick_scheduled(&mut Micros(0)).1, NextTick::Now);
/// assert_eq!(tree.tick_scheduled(&mut Micros(10)).1, NextTick::At(2_000_000));
/// ```
pub trait TickScheduled<C: ?Sized>: Tree<C> {
    /// The same as [`Tree::tick`], and also says when the next tick can matter.
    ///
    /// That holds as long as the context changes only by its clock moving forward, and no `cond`
    /// or `from` reads the clock or has an effect. Anything else is an event, after which the
    /// caller must tick. A tick may always come early.
    fn tick_scheduled(&mut self, ctx: &mut C) -> (Status, NextTick);
}

/// The soonest tick that the nodes have asked for so far.
pub struct Schedule(Cell<NextTick>);

impl Schedule {
    /// Runs a tick of `tree`. One that ends in another state than it began with wants the next at
    /// once, since that may go another way.
    #[inline]
    pub(crate) fn of_tick<T: ?Sized>(
        tree: &mut T,
        digest: impl Fn(&mut T, &mut Digest),
        tick: impl FnOnce(&mut T, &Self) -> Status,
    ) -> (Status, NextTick) {
        let digest = |tree: &mut T| {
            let mut all = Digest::default();
            digest(tree, &mut all);
            all
        };
        let (before, schedule) = (digest(tree), Self(Cell::new(NextTick::OnEvent)));
        let status = tick(tree, &schedule);
        let asked = schedule.0.get();
        let is_quiet = asked != NextTick::Now && digest(tree) == before;
        (status, if is_quiet { asked } else { NextTick::Now })
    }

    #[inline]
    pub(crate) fn ask(&self, tick: NextTick) {
        self.0.set(self.0.get().min(tick));
    }

    /// Notes that the tick may have changed the context, so that the next is due at once. The end
    /// of a node needs no such note: it either began in this tick, or changes the state.
    #[inline]
    pub(crate) fn note_effect(&self) {
        self.0.set(NextTick::Now);
    }

    /// Asks for a tick at the end of a timer from an earlier tick. A new timer needs no deadline:
    /// it either ends in this tick, or changes the state.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(crate) fn note_timer(&self, start: u64, micros: u64) {
        if let Some(end) = start.checked_add(micros) {
            self.ask(NextTick::At(end));
        }
    }
}

/// 64 bits that stand for a tree's state, the user's own values aside, since there is no room to
/// copy it. A change to one word always shows; other changes cancel about once in 2^64.
#[derive(Default, PartialEq)]
pub struct Digest(u32, u32);

#[allow(clippy::cast_possible_truncation)] // The high half is written too.
impl Hasher for Digest {
    fn finish(&self) -> u64 {
        u64::from(self.0) << 32 | u64::from(self.1)
    }

    /// One Feistel round: reversible, so no word is lost, and with only 32-bit multiplication.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    fn write_u32(&mut self, word: u32) {
        let own = self.0 ^ word;
        let mixed = (own ^ own >> 15).wrapping_add(1).wrapping_mul(0x9E37_79B1);
        *self = Self(self.1 ^ mixed.rotate_left(13), own);
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.write_u32(word as u32);
        self.write_u32((word >> 32) as u32);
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
