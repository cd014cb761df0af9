//! A whole charger that sleeps, to weigh against `polled_loop`.
#![no_std]
#![no_main]

use bt_runtime::NextTick;
use firmware::sleep::{Hardware, Sleeper, step};
use firmware::{board, tree::ChargerTree};
use proofs::charger::{Output, WiredCharger};

struct Board;

impl Hardware for Board {
    fn counter(&self) -> u32 {
        board::counter()
    }

    /// Stands for reading a pin.
    fn is_alert(&self) -> bool {
        core::hint::black_box(false)
    }

    fn wait_for_interrupt(&mut self, alarm: u32) {
        board::wait_for_interrupt(alarm);
    }
}

#[board::entry]
fn main() -> ! {
    // The alarm has no handler.
    critical_section::with(|_| run())
}

fn run() -> ! {
    let mut charger = WiredCharger::new(Output(0), Output(0));
    let mut tree = ChargerTree::new();
    board::start_counter();
    board::enable_alarm();
    let mut sleeper = Sleeper::<{ board::HZ }>::new(board::counter());
    let mut next = NextTick::Now;
    #[cfg(feature = "run")]
    proofs::image::report_size(
        size_of_val(&charger) + size_of_val(&tree) + size_of_val(&sleeper) + size_of_val(&next),
    );
    loop {
        let now = sleeper.sleep(next, &mut Board);
        (_, next) = step(&mut tree, &mut charger, &mut Output(0), now);
    }
}
