//! The main loop of a charger that sleeps until its next deadline or the monitor's alert.

use bt_runtime::{Clock, CounterClock, NextTick, Status, TickScheduled};
use embedded_hal::{i2c::I2c, pwm::SetDutyCycle};

use crate::PERIOD_MILLIS;
use crate::charger::{Charger, Reading};
use crate::tree::ChargerTree;

const PERIOD_MICROS: u32 = PERIOD_MILLIS * 1000;

/// Senses, ticks, and sets the monitor's limits for the sleep that follows.
pub fn step(
    tree: &mut ChargerTree,
    charger: &mut Charger<impl SetDutyCycle, impl SetDutyCycle>,
    bus: &mut impl I2c,
    now_micros: u64,
) -> (Status, NextTick) {
    let reading = Reading::take(bus).ok();
    charger.sense(now_micros, reading);
    let (status, next) = tree.tick_scheduled(charger);
    let is_watched = reading.is_some_and(|reading| reading.watch(bus).is_ok());
    // No interrupt tells when a failed device answers again.
    let can_sleep = is_watched && !charger.has_converter_failed();
    (status, if can_sleep { next } else { NextTick::Now })
}

/// What a [`Sleeper`] needs of a board.
pub trait Hardware {
    /// Counts up through all 32 bits.
    fn counter(&self) -> u32;

    fn is_alert(&self) -> bool;

    /// Sleeps until the counter reaches `alarm` or the alert is raised, unless either has just
    /// happened. It may return early.
    fn wait_for_interrupt(&mut self, alarm: u32);
}

/// Keeps the time through sleeps of any length, from a counter that counts `HZ` times a second.
///
/// The time moves in whole periods, so a tick sees the same time however late it wakes within one.
pub struct Sleeper<const HZ: u32> {
    clock: CounterClock<HZ>,
    period_start: u32,
}

impl<const HZ: u32> Sleeper<HZ> {
    const COUNTS_PER_PERIOD: u32 = {
        assert!(HZ.is_multiple_of(1000), "the rate must be whole kilohertz");
        HZ / 1000 * PERIOD_MILLIS
    };

    /// The clock must see each turn of the counter. Half of one leaves room to wake late.
    const MOST_PERIODS: u32 = u32::MAX / 2 / Self::COUNTS_PER_PERIOD;

    pub fn new(counter: u32) -> Self {
        let mut clock = CounterClock::new();
        clock.update(counter);
        Self { clock, period_start: counter }
    }

    pub fn now_micros(&self) -> u64 {
        self.clock.now_micros()
    }

    /// Sleeps until `next` or an alert, but at least into the next period, and gives the time.
    pub fn sleep(&mut self, next: NextTick, hardware: &mut impl Hardware) -> u64 {
        let next_period = self.now_micros() + u64::from(PERIOD_MICROS);
        loop {
            let now = self.update(hardware.counter());
            let due = match next {
                _ if hardware.is_alert() => next_period,
                NextTick::Now => next_period,
                NextTick::At(micros) => micros.max(next_period),
                NextTick::OnEvent => u64::MAX,
            };
            if now >= due {
                return now;
            }
            let micros = u32::try_from(due - now).unwrap_or(u32::MAX);
            let periods = micros.div_ceil(PERIOD_MICROS).min(Self::MOST_PERIODS);
            let counts = periods * Self::COUNTS_PER_PERIOD;
            hardware.wait_for_interrupt(self.period_start.wrapping_add(counts));
        }
    }

    fn update(&mut self, counter: u32) -> u64 {
        let into_period = counter.wrapping_sub(self.period_start) % Self::COUNTS_PER_PERIOD;
        self.period_start = counter.wrapping_sub(into_period);
        self.clock.update(self.period_start);
        self.now_micros()
    }
}
