//! The arithmetic of `wait`, `timeout` and `cooldown`.

use core::time::Duration;

use super::readings::tell_timer;
use super::region::rarely;
use super::state::Idle;
use super::watch::Watch;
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

    /// The microseconds, or `u64::MAX` for `Forever`.
    #[inline(always)]
    pub const fn micros(self) -> u64 {
        match self {
            Self::Micros(micros) => micros,
            Self::Forever => u64::MAX,
        }
    }
}

/// When a timer started. To spare a tree padding, it is aligned only as the processor needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(any(target_arch = "x86_64", target_arch = "aarch64"), repr(C, packed))]
#[cfg_attr(not(any(target_arch = "x86_64", target_arch = "aarch64")), repr(C, packed(4)))]
pub struct Timer(u64);

impl Idle for Timer {
    const IDLE: Self = Self(0);
}

impl Timer {
    #[inline(always)]
    pub const fn start(now: u64) -> Self {
        Self(now)
    }

    pub const fn micros(self) -> u64 {
        self.0
    }

    /// Microseconds since the start. If the clock has gone back past it, starts again.
    // On a microcontroller, inlining it takes twice the flash of a call.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub fn elapsed(&mut self, now: u64) -> u64 {
        now.checked_sub(self.0).unwrap_or_else(|| {
            rarely();
            self.0 = now;
            0
        })
    }
}

#[inline(always)]
fn is_over(elapsed: u64, period: Period) -> bool {
    matches!(period, Period::Micros(micros) if elapsed >= micros)
}

/// A timer whose duration was drawn when it started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, packed(4))]
pub struct DrawnTimer {
    pub(crate) timer: Timer,
    pub(crate) micros: u64,
}

impl Idle for DrawnTimer {
    const IDLE: Self = Self { timer: Timer::IDLE, micros: 0 };
}

impl DrawnTimer {
    /// The duration is `low + (draw * (high - low + 1) >> 32)`, in halves that fit in 64 bits.
    #[inline]
    pub fn start(now: u64, low: Period, high: Period, draw: impl FnOnce() -> u32) -> Self {
        let [low, high] = [low, high].map(Period::micros);
        let (range, draw) = (high.saturating_sub(low), u64::from(draw()));
        let lower = draw.wrapping_mul((range & 0xFFFF_FFFF).wrapping_add(1)) >> 32;
        let offset = draw.wrapping_mul(range >> 32).wrapping_add(lower);
        Self { timer: Timer::start(now), micros: low.wrapping_add(offset) }
    }

    #[inline(always)]
    pub fn period(self) -> Period {
        Period::Micros(self.micros)
    }
}

pub trait HasTimer: Copy {
    fn timer(&mut self) -> &mut Timer;
}

impl HasTimer for Timer {
    #[inline(always)]
    fn timer(&mut self) -> &mut Timer {
        self
    }
}

impl HasTimer for DrawnTimer {
    #[inline(always)]
    fn timer(&mut self) -> &mut Timer {
        &mut self.timer
    }
}

/// Whether a timer that this tick has started is over. It asks for no tick: the state has changed,
/// so the next comes at once.
#[inline(always)]
pub fn is_over_at_once(watch: impl Watch, node: u16, timer: impl HasTimer, period: Period) -> bool {
    tell_timer(watch, node, timer, 0, period);
    is_over(0, period)
}

/// Like [`is_over_at_once`], for a `wait` whose end this tick may give as its answer.
#[inline(always)]
pub fn is_wait_over_at_once(
    watch: impl Watch,
    node: u16,
    timer: impl HasTimer,
    period: Period,
) -> bool {
    if let Some(schedule) = watch.schedule() {
        schedule.note_new_wait({ timer }.timer().micros(), period.micros());
    }
    is_over_at_once(watch, node, timer, period)
}

/// Whether a timer from an earlier tick is over. If not, asks for a tick at its end.
#[inline(always)]
pub fn is_over_by_now(
    timer: &mut impl HasTimer,
    watch: impl Watch,
    node: u16,
    now: u64,
    period: Period,
) -> bool {
    let elapsed = timer.timer().elapsed(now);
    is_over_after(timer, watch, node, elapsed, period)
}

/// Like [`is_over_by_now`], for a timer whose `elapsed` time has already been read.
#[inline(always)]
pub fn is_over_after(
    timer: &mut impl HasTimer,
    watch: impl Watch,
    node: u16,
    elapsed: u64,
    period: Period,
) -> bool {
    tell_timer(watch, node, *timer, elapsed, period);
    let is_over = is_over(elapsed, period);
    if let (false, Some(schedule), Period::Micros(micros)) = (is_over, watch.schedule(), period) {
        schedule.note_timer(timer.timer().micros(), micros);
    }
    is_over
}

/// Whether a cooldown has yet to run out. One that has is forgotten.
#[inline(always)]
pub fn is_cooling(
    watch: impl Watch,
    node: u16,
    cooldown: &mut Option<impl HasTimer>,
    now: u64,
    period: Period,
) -> bool {
    if let Some(timer) = cooldown {
        if !is_over_by_now(timer, watch, node, now, period) {
            return true;
        }
    }
    *cooldown = None;
    false
}

#[inline(always)]
pub fn is_cooling_as_drawn(
    watch: impl Watch,
    node: u16,
    cooldown: &mut Option<DrawnTimer>,
    now: u64,
) -> bool {
    is_cooling(watch, node, cooldown, now, cooldown.unwrap_or(DrawnTimer::IDLE).period())
}
