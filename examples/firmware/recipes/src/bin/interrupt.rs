//! Ticks a tree from a timer interrupt.
#![no_std]
#![no_main]

use core::cell::RefCell;

use bt_runtime::{Clock, CounterClock, prelude::*};
use cortex_m_rt::{entry, exception};
use critical_section::Mutex;
use firmware::board;

struct Beacon {
    clock: CounterClock<{ board::HZ }>,
    flashes: u32,
}

impl Clock for Beacon {
    fn now_micros(&self) -> u64 {
        self.clock.now_micros()
    }
}

const DARK: Beacon = Beacon { clock: CounterClock::new(), flashes: 0 };

bt!(
    type Flasher: Tree<Beacon> = cooldown<100ms, act(|beacon| beacon.flashes += 1)>;
);

static BEACON: Mutex<RefCell<(Flasher, Beacon)>> = Mutex::new(RefCell::new((Flasher::new(), DARK)));

#[exception]
fn SysTick() {
    critical_section::with(|cs| {
        let (tree, beacon) = &mut *BEACON.borrow_ref_mut(cs);
        beacon.clock.update(board::counter());
        tree.tick(beacon);
    });
}

#[entry]
fn main() -> ! {
    recipes::start_timers(cortex_m::Peripherals::take().unwrap().SYST);
    // Between two flashes, so this must delay none of them.
    sleep_until(110);
    recipes::hold_interrupts(80);
    sleep_until(950);
    board::exit(critical_section::with(|cs| BEACON.borrow_ref(cs).1.flashes) == 10)
}

fn sleep_until(millis: u32) {
    while board::counter() < millis * recipes::COUNTS_PER_MILLI {
        cortex_m::asm::wfi();
    }
}
