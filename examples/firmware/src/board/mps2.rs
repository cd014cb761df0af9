//! Arm's MPS2 with the AN385 image, a Cortex-M3: timer 0 counts, and the dual timer wakes.

use super::Register;

const CONTROL: Register = Register(0x4000_0000);
const VALUE: Register = Register(0x4000_0004);
const RELOAD: Register = Register(0x4000_0008);
const ALARM_LOAD: Register = Register(0x4000_2000);
const ALARM_CONTROL: Register = Register(0x4000_2008);
const ALARM_CLEAR: Register = Register(0x4000_200C);
const CLOCK_100_HZ: Register = Register(0x4002_8014);
const NVIC_ENABLE: Register = Register(0xE000_E100);
const NVIC_UNPEND: Register = Register(0xE000_E280);
const ALARM_IRQ: u32 = 1 << 10;

pub const HZ: u32 = 25_000_000;
pub const SLOW_HZ: u32 = 100;

pub fn start_counter() {
    RELOAD.write(u32::MAX);
    VALUE.write(u32::MAX);
    CONTROL.write(1);
}

pub fn counter() -> u32 {
    // The timer counts down.
    !VALUE.read()
}

pub fn enable_alarm() {
    NVIC_ENABLE.write(ALARM_IRQ);
}

// One shot each time, since QEMU skips every other period of a periodic timer in sleep.
pub fn set_alarm(at: u32) {
    ALARM_CLEAR.write(1);
    NVIC_UNPEND.write(ALARM_IRQ);
    ALARM_LOAD.write(at.wrapping_sub(counter()));
    ALARM_CONTROL.write(0b1010_0011); // enable, interrupt, 32 bits, one shot
}

/// It runs from reset.
pub fn start_slow_counter() {}

pub fn slow_counter() -> u32 {
    CLOCK_100_HZ.read()
}
