//! A cell of about 1,200 mAh and the circuit around it, behind the `embedded-hal` traits.

use core::cell::Cell;
use core::convert::Infallible;

use embedded_hal::i2c::{self, NoAcknowledgeSource, Operation};
use embedded_hal::pwm;

use crate::charger::{MONITOR_ADDRESS, TOP_MILLIVOLTS};

/// A shared reference to it is the converter and the monitor's bus.
#[derive(Default)]
pub struct Circuit {
    /// In milliamps times periods.
    charge: Cell<u32>,
    duty: Cell<u16>,
    pub led: Led,
    /// As the monitor received them.
    limits: Cell<[u8; 10]>,
    writes: Cell<u32>,
    pub celsius: Cell<i8>,
    /// The cell takes current and keeps none of it.
    pub leaks: Cell<bool>,
    pub monitor_is_dead: Cell<bool>,
    pub converter_is_dead: Cell<bool>,
}

const CHARGE_PER_LEVEL: u32 = 1 << 14;

impl Circuit {
    /// `level` goes from 0, deeply discharged, to 1,024, full.
    pub fn set_level(&self, level: u16) {
        self.charge.set(u32::from(level) * CHARGE_PER_LEVEL);
    }

    pub fn level(&self) -> u16 {
        u16::try_from(self.charge.get() / CHARGE_PER_LEVEL).unwrap_or(u16::MAX)
    }

    /// Lets one period pass.
    pub fn advance(&self) {
        if !self.leaks.get() {
            let added = u32::from(self.milliamps());
            self.charge.set(self.charge.get() + added);
        }
    }

    pub fn duty(&self) -> u16 {
        self.duty.get()
    }

    /// How often the converter or the LED was written to, with a new value or not.
    pub fn writes(&self) -> u32 {
        self.writes.get() + self.led.writes.get()
    }

    /// The monitor's alert line.
    pub fn is_alert(&self) -> bool {
        let [v0, v1, v2, v3, a0, a1, a2, a3, c0, c1] = self.limits.get();
        let volts = u16::from_be_bytes([v0, v1])..u16::from_be_bytes([v2, v3]);
        let amps = u16::from_be_bytes([a0, a1])..u16::from_be_bytes([a2, a3]);
        let heat = i8::from_be_bytes([c0])..i8::from_be_bytes([c1]);
        self.monitor_is_dead.get()
            || !volts.contains(&self.millivolts())
            || !amps.contains(&self.milliamps())
            || !heat.contains(&self.celsius.get())
    }

    /// The converter gives the current that is set, or less to stay at the top voltage.
    pub fn milliamps(&self) -> u16 {
        let at_the_top = TOP_MILLIVOLTS.saturating_sub(self.resting_millivolts()) * 8;
        self.duty().min(at_the_top)
    }

    /// The cell has 125 mΩ.
    pub fn millivolts(&self) -> u16 {
        self.resting_millivolts() + self.milliamps() / 8
    }

    fn resting_millivolts(&self) -> u16 {
        match self.level() {
            level @ ..32 => 2800 + level * 16,
            level => 3312 + (level - 32) * 7 / 8,
        }
    }
}

impl pwm::ErrorType for &Circuit {
    type Error = pwm::ErrorKind;
}

impl pwm::SetDutyCycle for &Circuit {
    fn max_duty_cycle(&self) -> u16 {
        1000
    }

    fn set_duty_cycle(&mut self, duty: u16) -> Result<(), Self::Error> {
        if self.converter_is_dead.get() {
            return Err(pwm::ErrorKind::Other);
        }
        self.duty.set(duty);
        self.writes.set(self.writes.get() + 1);
        Ok(())
    }
}

/// A shared reference to it is the LED's PWM.
#[derive(Default)]
pub struct Led {
    percent: Cell<u16>,
    writes: Cell<u32>,
}

impl Led {
    /// The part of the time that it is lit.
    pub fn percent(&self) -> u16 {
        self.percent.get()
    }
}

impl pwm::ErrorType for &Led {
    type Error = Infallible;
}

impl pwm::SetDutyCycle for &Led {
    fn max_duty_cycle(&self) -> u16 {
        100
    }

    fn set_duty_cycle(&mut self, duty: u16) -> Result<(), Infallible> {
        self.percent.set(duty);
        self.writes.set(self.writes.get() + 1);
        Ok(())
    }
}

impl i2c::ErrorType for &Circuit {
    type Error = i2c::ErrorKind;
}

impl i2c::I2c for &Circuit {
    fn transaction(&mut self, address: u8, steps: &mut [Operation<'_>]) -> Result<(), Self::Error> {
        if address != MONITOR_ADDRESS || self.monitor_is_dead.get() {
            return Err(i2c::ErrorKind::NoAcknowledge(NoAcknowledgeSource::Address));
        }
        match steps {
            [Operation::Read([v0, v1, a0, a1, celsius])] => {
                [*v0, *v1] = self.millivolts().to_be_bytes();
                [*a0, *a1] = self.milliamps().to_be_bytes();
                [*celsius] = self.celsius.get().to_be_bytes();
            }
            [Operation::Write(limits)] => {
                let limits = (*limits).try_into().map_err(|_| i2c::ErrorKind::Other)?;
                self.limits.set(limits);
            }
            _ => return Err(i2c::ErrorKind::Other),
        }
        Ok(())
    }
}
