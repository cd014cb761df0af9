//! QEMU's `virt`, a RISC-V board: the machine timer, of which the clock needs only the low half.

use super::Register;

const ALARM_LOW: Register = Register(0x0200_4000);
const ALARM_HIGH: Register = Register(0x0200_4004);
const TIME_LOW: Register = Register(0x0200_BFF8);
const TIME_HIGH: Register = Register(0x0200_BFFC);

pub const HZ: u32 = 10_000_000;
pub const SLOW_HZ: u32 = HZ >> 7;

/// It runs from reset.
pub fn start_counter() {}

pub fn counter() -> u32 {
    TIME_LOW.read()
}

pub fn enable_alarm() {
    // SAFETY: interrupts are masked, so this one only ends a `wfi`.
    unsafe { riscv::register::mie::set_mtimer() };
}

pub fn set_alarm(at: u32) {
    // The high half first: a carry between the two reads then makes the alarm early, never late.
    let high = TIME_HIGH.read();
    let wraps_first = at < counter();
    ALARM_HIGH.write(high.wrapping_add(wraps_first.into()));
    ALARM_LOW.write(at);
}

pub fn start_slow_counter() {}

pub fn slow_counter() -> u32 {
    loop {
        let (high, low) = (TIME_HIGH.read(), TIME_LOW.read());
        if high == TIME_HIGH.read() {
            return high << 25 | low >> 7;
        }
    }
}
