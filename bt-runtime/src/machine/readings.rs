//! Reports scores, timers and counts to an observer. In a plain tick all of it compiles to nothing.

use core::fmt::Debug;
use core::ops::Deref;

use super::timer::{HasTimer, Period};
use super::watch::Watch;
use crate::reading::Reading;

#[inline(always)]
pub fn tell_score<W: Watch>(watch: W, child: u16, score: f32) -> f32 {
    if W::ACTIVE {
        watch.reading(child, Reading::Score(score));
    }
    score
}

#[inline(always)]
pub fn tell_weight<W: Watch>(watch: W, child: u16, weight: u16) -> u16 {
    if W::ACTIVE {
        watch.reading(child, Reading::Weight(weight));
    }
    weight
}

/// Reports `count + more`, for a node that has not stored its new count yet.
#[inline(always)]
pub fn tell_count<W: Watch>(watch: W, node: u16, count: impl TryInto<u64>, more: u8) {
    if W::ACTIVE {
        let count = count.try_into().unwrap_or(u64::MAX);
        watch.reading(node, Reading::Count(count.saturating_add(more.into())));
    }
}

/// Reports a timer. The time is its start plus `elapsed`, since an observer causes no clock
/// reading.
#[inline(always)]
pub fn tell_timer<W: Watch>(
    watch: W,
    node: u16,
    mut timer: impl HasTimer,
    elapsed: u64,
    period: Period,
) {
    if W::ACTIVE {
        let start = timer.timer().micros();
        watch.reading(node, Reading::Clock(start.wrapping_add(elapsed)));
        watch.reading(node, Reading::Elapsed(elapsed));
        watch.reading(node, Reading::Period(period.micros()));
    }
}

/// Reports a timer that has just started, and whose period has not been read.
#[inline(always)]
pub fn tell_start<W: Watch, T: HasTimer>(watch: W, node: u16, mut timer: T) -> T {
    if W::ACTIVE {
        watch.reading(node, Reading::Clock(timer.timer().micros()));
        watch.reading(node, Reading::Elapsed(0));
    }
    timer
}

#[inline(always)]
pub fn tell_wait(watch: impl Watch, node: u16) {
    watch.waits(node);
}

/// `Shown(&value).get()` gives the value if its type is known to be `Debug` where that is written.
/// Otherwise the method is found through `Deref`, and gives `None`.
pub struct Shown<'a, T: ?Sized>(pub &'a T);

pub struct NotShown;

impl<'a, T: Debug> Shown<'a, T> {
    #[inline(always)]
    pub fn get(&self) -> Option<&'a dyn Debug> {
        Some(self.0)
    }
}

impl<T: ?Sized> Deref for Shown<'_, T> {
    type Target = NotShown;

    #[inline(always)]
    fn deref(&self) -> &NotShown {
        &NotShown
    }
}

impl NotShown {
    #[inline(always)]
    pub fn get<'a>(&self) -> Option<&'a dyn Debug> {
        None
    }
}

/// Gives a closure the signature that ties its result to its argument.
#[inline(always)]
pub fn shows<T: ?Sized, F: Fn(&T) -> Option<&dyn Debug>>(show: F) -> F {
    show
}
