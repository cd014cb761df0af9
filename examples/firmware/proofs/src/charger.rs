//! The charger on outputs that cost what a register costs.

use core::convert::Infallible;
use core::hint::black_box;

use bt_runtime::Clock;
use embedded_hal::{i2c, pwm};
use fastrand::Rng;
use firmware::charger::{Charger, Reading};

use crate::Workload;

pub type WiredCharger = Charger<Output, Output>;

/// Stands for a memory-mapped register: every write takes place.
#[derive(Clone, Debug, PartialEq)]
pub struct Output(pub u16);

impl Output {
    fn write(&mut self, value: u16) {
        // SAFETY: the pointer comes from a reference.
        unsafe { (&raw mut self.0).write_volatile(value) }
    }
}

impl pwm::ErrorType for Output {
    type Error = Infallible;
}

impl pwm::SetDutyCycle for Output {
    fn max_duty_cycle(&self) -> u16 {
        1000
    }

    fn set_duty_cycle(&mut self, duty: u16) -> Result<(), Infallible> {
        self.write(duty);
        Ok(())
    }
}

impl i2c::ErrorType for Output {
    type Error = i2c::ErrorKind;
}

/// The compiler can assume nothing about the bytes or the result.
impl i2c::I2c for Output {
    fn transaction(&mut self, _: u8, steps: &mut [i2c::Operation<'_>]) -> Result<(), Self::Error> {
        black_box(steps);
        black_box(Ok(()))
    }
}

impl Workload for WiredCharger {
    fn new() -> Self {
        Self::new(Output(0), Output(0))
    }

    /// Readings fall on both sides of each threshold, and times on both sides of each deadline.
    fn stir(&mut self, rng: &mut Rng) {
        const MINUTE: u64 = 60_000_000;
        let now = self.now_micros();
        let now = match rng.u8(..100) {
            0 => rng.u64(..=now),
            1..10 => now + rng.u64(..3) * 60 * MINUTE,
            10..20 => (now + 10 * MINUTE).saturating_sub(1),
            20..30 => now + 1,
            _ => now + rng.u64(..3) * 10 * MINUTE,
        };
        let millivolts = [2500, 2999, 2999, 3000, 3500, 4099, 4100, 4199, 4200];
        let milliamps = [49, 50, 99, 100, 500, 999, 1000];
        let reading = Reading {
            millivolts: millivolts[rng.usize(..millivolts.len())],
            milliamps: milliamps[rng.usize(..milliamps.len())],
            celsius: if rng.u8(..100) == 0 { 50 } else { 25 },
        };
        self.sense(now, Some(reading));
    }
}
