//! What differs between the boards, and the way out to the emulator or debugger.
//!
//! Each board has a 32-bit counter that counts up `HZ` times a second, and an alarm that ends a
//! `wfi` when the counter reaches a value. A second, slow counter lets the tests time a sleep
//! without the first.

use core::ffi::CStr;
use core::panic::PanicInfo;

#[cfg(target_arch = "arm")]
use cortex_m::asm::wfi;
#[cfg(target_arch = "riscv32")]
use riscv::asm::wfi;
use semihosting::sys::arm_compat::sys_write0;

#[cfg_attr(board = "microbit", path = "microbit.rs")]
#[cfg_attr(board = "mps2", path = "mps2.rs")]
#[cfg_attr(board = "virt", path = "virt.rs")]
mod hardware;

#[cfg(target_arch = "arm")]
pub use cortex_m_rt::entry;
pub use hardware::{
    HZ, SLOW_HZ, counter, enable_alarm, slow_counter, start_counter, start_slow_counter,
};
#[cfg(target_arch = "riscv32")]
pub use riscv_rt::entry;

pub const COUNTS_PER_PERIOD: u32 = HZ / 1000 * crate::PERIOD_MILLIS;

/// Paces the ticks. Interrupts must stay masked from its start on, as its alarm has no handler.
pub struct Timer {
    period_start: u32,
}

impl Timer {
    pub fn start() -> Self {
        start_counter();
        enable_alarm();
        Self { period_start: counter() }
    }

    /// Waits for the end of the period, unless that has passed, and reads the counter.
    pub fn sleep(&mut self) -> u32 {
        let end = self.period_start.wrapping_add(COUNTS_PER_PERIOD);
        hardware::set_alarm(end);
        // An alarm that was set too late rings only after a whole turn, so the counter decides.
        loop {
            let now = counter();
            let elapsed = now.wrapping_sub(self.period_start);
            if elapsed >= COUNTS_PER_PERIOD {
                // Missed periods are dropped: a burst of ticks would outrun the circuit.
                let missed_one = elapsed >= 2 * COUNTS_PER_PERIOD;
                self.period_start = if missed_one { now } else { end };
                return now;
            }
            wfi();
        }
    }
}

/// Sleeps until any interrupt, or `alarm`, which must be less than half a turn ahead. Says whether
/// it slept. Interrupts must be masked: one that is pending then still ends the sleep.
pub fn wait_for_interrupt(alarm: u32) -> bool {
    hardware::set_alarm(alarm);
    // An alarm that was set too late rings only after a whole turn.
    let is_ahead = (1..1 << 31).contains(&alarm.wrapping_sub(counter()));
    if is_ahead {
        wfi();
    }
    is_ahead
}

/// Stands for slow work in the tests.
pub fn stay_busy(counts: u32) {
    let start = counter();
    while counter().wrapping_sub(start) < counts {
        // Reading a register is slow in QEMU, so mostly do something else.
        for round in 0..counts.min(100) {
            core::hint::black_box(round);
        }
    }
}

pub fn print_line(parts: &[&CStr]) {
    for part in parts {
        sys_write0(part);
    }
    sys_write0(c"\n");
}

pub fn exit(passed: bool) -> ! {
    semihosting::process::exit((!passed).into())
}

/// Rust requires one. The linker drops it from an image that cannot panic.
#[panic_handler]
fn panic(_: &PanicInfo<'_>) -> ! {
    print_line(&[c"panicked"]);
    exit(false)
}

/// The address of a 32-bit register of this board.
struct Register(usize);

impl Register {
    fn read(self) -> u32 {
        // SAFETY: only the boards' modules make a `Register`, from their board's memory map.
        unsafe { (self.0 as *const u32).read_volatile() }
    }

    fn write(self, value: u32) {
        // SAFETY: as above, and none of these registers gives a device access to memory.
        unsafe { (self.0 as *mut u32).write_volatile(value) }
    }
}
