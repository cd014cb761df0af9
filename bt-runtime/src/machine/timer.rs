//! The arithmetic of `wait`, `timeout` and `cooldown`.

use core::time::Duration;

use crate::Clock;

#[inline(always)]
pub fn now<C: Clock + ?Sized>(ctx: &C) -> u64 {
    ctx.now_micros()
}

/// A duration in the clock's unit.
#[derive(Clone, Copy)]
pub enum Period {
    Micros(u64),
    /// Longer than a clock can count.
    Forever,
}

impl Period {
    /// Rounds up, so that a timer never ends early.
    #[inline]
    pub const fn new(duration: Duration) -> Self {
        let fraction = duration.subsec_nanos().div_ceil(1000) as u64;
        let seconds = duration.as_secs();
        if seconds > u64::MAX / 1_000_000 {
            return Self::Forever;
        }
        match seconds.wrapping_mul(1_000_000).checked_add(fraction) {
            Some(micros) => Self::Micros(micros),
            None => Self::Forever,
        }
    }
}

/// When a timer started. Aligned to four bytes, which spares a tree four of padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, packed(4))]
pub struct Timer(u64);

impl Timer {
    /// What a slot holds while no node uses it.
    pub const UNUSED: Self = Self(0);

    #[inline(always)]
    pub const fn start(now: u64) -> Self {
        Self(now)
    }

    pub const fn micros(self) -> u64 {
        self.0
    }

    /// Microseconds since the start. If the clock has gone back past it, starts again.
    // On a microcontroller a copy takes twice the flash of a call.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn elapsed(&mut self, now: u64) -> u64 {
        now.checked_sub(self.0).unwrap_or_else(|| {
            self.0 = now;
            0
        })
    }
}

#[inline(always)]
pub fn is_over(elapsed: u64, period: Period) -> bool {
    matches!(period, Period::Micros(micros) if elapsed >= micros)
}

/// Whether a cooldown has yet to run out. One that has is forgotten.
#[inline(always)]
pub fn is_cooling(cooldown: &mut Option<Timer>, now: u64, period: Period) -> bool {
    if let Some(timer) = cooldown {
        if !is_over(timer.elapsed(now), period) {
            return true;
        }
    }
    *cooldown = None;
    false
}
