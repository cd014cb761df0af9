//! Embassy's time, in microseconds from the board's counter. On real hardware the HAL supplies
//! this.
//!
//! `SysTick` only wakes the sleepers, so an interrupt that comes late loses no time.

use core::cell::RefCell;
use core::task::Waker;

use bt_runtime::{Clock, CounterClock};
use cortex_m_rt::exception;
use critical_section::Mutex;
use embassy_time_driver::{Driver, time_driver_impl};
use embassy_time_queue_utils::Queue;
use firmware::board;

/// 100 ms before 32 bits of milliseconds run out, and 32 of microseconds with them, so that a time
/// that is cut short anywhere shows in the first run and not after 49 days.
const TIME_AT_RESET: u64 = ((1 << 32) - 100) * 1000;

struct CounterDriver {
    clock: Mutex<RefCell<CounterClock<{ board::HZ }>>>,
    sleepers: Mutex<RefCell<Queue>>,
}

impl Driver for CounterDriver {
    fn now(&self) -> u64 {
        critical_section::with(|cs| {
            let mut clock = self.clock.borrow_ref_mut(cs);
            clock.update(board::counter());
            TIME_AT_RESET + clock.now_micros()
        })
    }

    fn schedule_wake(&self, at: u64, waker: &Waker) {
        critical_section::with(|cs| self.sleepers.borrow_ref_mut(cs).schedule_wake(at, waker));
    }
}

time_driver_impl!(static DRIVER: CounterDriver = CounterDriver {
    clock: Mutex::new(RefCell::new(CounterClock::new())),
    sleepers: Mutex::new(RefCell::new(Queue::new())),
});

#[exception]
fn SysTick() {
    let now = DRIVER.now();
    critical_section::with(|cs| DRIVER.sleepers.borrow_ref_mut(cs).next_expiration(now));
}
