//! What the programs in `bin/` share.
#![no_std]

use cortex_m::peripheral::{SYST, syst::SystClkSource};
use firmware::board;

pub const COUNTS_PER_MILLI: u32 = board::HZ / 1000;

/// Starts the board's counter, and makes `SysTick` interrupt every millisecond.
pub fn start_timers(mut systick: SYST) {
    board::start_counter();
    systick.set_clock_source(SystClkSource::Core);
    systick.set_reload(COUNTS_PER_MILLI - 1);
    systick.clear_current();
    systick.enable_interrupt();
    systick.enable_counter();
}

/// Keeps interrupts out, as a write to flash would, to test what a late tick does.
pub fn hold_interrupts(millis: u32) {
    critical_section::with(|_| board::stay_busy(millis * COUNTS_PER_MILLI));
}
