//! A whole charger that polls, to weigh against `sleeping_loop`.
#![no_std]
#![no_main]

use bt_runtime::{Clock, CounterClock, Tree};
use firmware::board::{self, Timer};
use firmware::{charger::Reading, tree::ChargerTree};
use proofs::charger::{Output, WiredCharger};

#[board::entry]
fn main() -> ! {
    // The alarm has no handler.
    critical_section::with(|_| run())
}

fn run() -> ! {
    let mut charger = WiredCharger::new(Output(0), Output(0));
    let mut tree = ChargerTree::new();
    let mut clock = CounterClock::<{ board::HZ }>::new();
    let mut timer = Timer::start();
    #[cfg(feature = "run")]
    proofs::image::report_size(
        size_of_val(&charger) + size_of_val(&tree) + size_of_val(&clock) + size_of_val(&timer),
    );
    loop {
        clock.update(timer.sleep());
        charger.sense(clock.now_micros(), Reading::take(&mut Output(0)).ok());
        tree.tick(&mut charger);
    }
}
