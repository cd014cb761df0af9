//! The BBC micro:bit, a Cortex-M0: TIMER0 of its nRF51. The slow counter is TIMER1, which has 32
//! bits only in QEMU.

use super::Register;

const START: Register = Register(0x4000_8000);
const CAPTURE_1: Register = Register(0x4000_8044);
const COMPARED_0: Register = Register(0x4000_8140);
const ENABLE_INTERRUPT: Register = Register(0x4000_8304);
const BIT_MODE: Register = Register(0x4000_8508);
const PRESCALER: Register = Register(0x4000_8510);
const CC_0: Register = Register(0x4000_8540);
const CC_1: Register = Register(0x4000_8544);
const SLOW_START: Register = Register(0x4000_9000);
const SLOW_CAPTURE_0: Register = Register(0x4000_9040);
const SLOW_BIT_MODE: Register = Register(0x4000_9508);
const SLOW_PRESCALER: Register = Register(0x4000_9510);
const SLOW_CC_0: Register = Register(0x4000_9540);
const NVIC_ENABLE: Register = Register(0xE000_E100);
const NVIC_UNPEND: Register = Register(0xE000_E280);
const TIMER0_IRQ: u32 = 1 << 8;

pub const HZ: u32 = 1_000_000;
pub const SLOW_HZ: u32 = 31_250;

pub fn start_counter() {
    BIT_MODE.write(3); // 32 bits
    PRESCALER.write(4); // 16 MHz / 2^4
    START.write(1);
}

pub fn counter() -> u32 {
    CAPTURE_1.write(1);
    CC_1.read()
}

pub fn enable_alarm() {
    ENABLE_INTERRUPT.write(1 << 16); // on compare 0
    NVIC_ENABLE.write(TIMER0_IRQ);
}

pub fn set_alarm(at: u32) {
    CC_0.write(at);
    COMPARED_0.write(0);
    NVIC_UNPEND.write(TIMER0_IRQ);
}

pub fn start_slow_counter() {
    SLOW_BIT_MODE.write(3);
    SLOW_PRESCALER.write(9);
    SLOW_START.write(1);
}

pub fn slow_counter() -> u32 {
    SLOW_CAPTURE_0.write(1);
    SLOW_CC_0.read()
}
