//! The tree's context: the latest measurements, a converter and an LED.
//!
//! Neither output needs the processor between two changes. The converter regulates by itself, up
//! to the top voltage and to a current that its PWM input sets. The LED is on a PWM slow enough
//! to see.

use core::ops::Range;

use bt_runtime::Clock;
use embedded_hal::{i2c::I2c, pwm::SetDutyCycle};

pub const PRECHARGE_MILLIAMPS: u16 = 100;
pub const FAST_MILLIAMPS: u16 = 1000;
const TAPER_MILLIAMPS: u16 = 50;

pub const FAST_MILLIVOLTS: u16 = 3000;
const RECHARGE_MILLIVOLTS: u16 = 4100;
pub const TOP_MILLIVOLTS: u16 = 4200;
const SAFE_MILLIVOLTS: Range<u16> = 2000..4301;

const LOWEST_CELSIUS: i8 = 0;
const TRIP_CELSIUS: i8 = 45;
const RESUME_CELSIUS: i8 = 40;

/// The cell monitor sends millivolts and milliamps, both big-endian, and then degrees Celsius.
/// It takes a lower and an upper limit for each, and raises its alert while a value is outside
/// them or it has failed.
pub const MONITOR_ADDRESS: u8 = 0x36;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    pub millivolts: u16,
    pub milliamps: u16,
    pub celsius: i8,
}

impl Reading {
    /// Asks the cell monitor.
    pub fn take<B: I2c>(bus: &mut B) -> Result<Self, B::Error> {
        let mut bytes = [0; 5];
        bus.read(MONITOR_ADDRESS, &mut bytes)?;
        Ok(Self {
            millivolts: u16::from_be_bytes([bytes[0], bytes[1]]),
            milliamps: u16::from_be_bytes([bytes[2], bytes[3]]),
            celsius: i8::from_be_bytes([bytes[4]]),
        })
    }

    /// Has the monitor raise its alert once a value crosses any threshold that this file uses.
    pub fn watch<B: I2c>(self, bus: &mut B) -> Result<(), B::Error> {
        const MILLIVOLTS: [u16; 5] = [
            SAFE_MILLIVOLTS.start,
            FAST_MILLIVOLTS,
            RECHARGE_MILLIVOLTS,
            TOP_MILLIVOLTS,
            SAFE_MILLIVOLTS.end,
        ];
        const CELSIUS: [i8; 3] = [LOWEST_CELSIUS, RESUME_CELSIUS, TRIP_CELSIUS];

        let volts = narrow(0..u16::MAX, self.millivolts, &MILLIVOLTS);
        let amps = narrow(0..u16::MAX, self.milliamps, &[TAPER_MILLIAMPS]);
        let heat = narrow(i8::MIN..i8::MAX, self.celsius, &CELSIUS);
        let limits = [
            volts.start.to_be_bytes(),
            volts.end.to_be_bytes(),
            amps.start.to_be_bytes(),
            amps.end.to_be_bytes(),
            [heat.start.to_be_bytes()[0], heat.end.to_be_bytes()[0]],
        ];
        bus.write(MONITOR_ADDRESS, limits.as_flattened())
    }
}

/// The part of `range` that is on the same side of each threshold as `value`.
fn narrow<T: Copy + Ord>(mut range: Range<T>, value: T, thresholds: &[T]) -> Range<T> {
    for &threshold in thresholds {
        if threshold <= value {
            range.start = range.start.max(threshold);
        } else {
            range.end = range.end.min(threshold);
        }
    }
    range
}

#[derive(Clone, Copy)]
pub enum Light {
    Off,
    Blinking,
    On,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Charger<P, L> {
    converter: P,
    led: L,
    now_micros: u64,
    reading: Reading,
    unsafe_to_charge: bool,
    /// A write to the converter has failed. That is a fault until the power is cycled.
    converter_failed: bool,
}

impl<P, L> Clock for Charger<P, L> {
    fn now_micros(&self) -> u64 {
        self.now_micros
    }
}

impl<P: SetDutyCycle, L: SetDutyCycle> Charger<P, L> {
    /// The converter and the LED must be off.
    pub fn new(converter: P, led: L) -> Self {
        Self {
            converter,
            led,
            now_micros: 0,
            reading: Reading::default(),
            unsafe_to_charge: true,
            converter_failed: false,
        }
    }

    /// Takes in what the next tick is to see. A missing reading is a fault.
    pub fn sense(&mut self, now_micros: u64, reading: Option<Reading>) {
        if self.converter_failed {
            self.switch_off();
        }
        let too_hot = if self.unsafe_to_charge { RESUME_CELSIUS } else { TRIP_CELSIUS };
        let is_safe = |cell: Reading| {
            SAFE_MILLIVOLTS.contains(&cell.millivolts)
                && (LOWEST_CELSIUS..too_hot).contains(&cell.celsius)
        };
        self.unsafe_to_charge = self.converter_failed || !reading.is_some_and(is_safe);
        self.reading = reading.unwrap_or_default();
        self.now_micros = now_micros;
    }

    pub fn has_fault(&self) -> bool {
        self.unsafe_to_charge
    }

    pub fn has_converter_failed(&self) -> bool {
        self.converter_failed
    }

    pub fn is_full(&self) -> bool {
        self.reading.millivolts >= RECHARGE_MILLIVOLTS
    }

    pub fn takes_fast_charge(&self) -> bool {
        self.reading.millivolts >= FAST_MILLIVOLTS
    }

    pub fn is_at_top_voltage(&self) -> bool {
        self.reading.millivolts >= TOP_MILLIVOLTS
    }

    pub fn has_tapered(&self) -> bool {
        self.reading.milliamps < TAPER_MILLIAMPS
    }

    /// One step of the converter's duty cycle is one milliamp.
    pub fn supply(&mut self, milliamps: u16) {
        self.converter_failed |= self.converter.set_duty_cycle(milliamps).is_err();
    }

    pub fn switch_off(&mut self) {
        self.supply(0);
    }

    pub fn light(&mut self, light: Light) {
        let duty = match light {
            Light::Off => 0,
            Light::Blinking => self.led.max_duty_cycle() / 2,
            Light::On => self.led.max_duty_cycle(),
        };
        // A dead LED is no reason to stop charging.
        let _ = self.led.set_duty_cycle(duty);
    }
}
