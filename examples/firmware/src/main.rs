//! Charges a simulated cell three times by the board's timer, and exits with the result.
#![no_std]
#![no_main]

use core::cell::RefCell;

use bt_runtime::{Clock, CounterClock};
use critical_section::Mutex;
use firmware::board::{self, Timer};
use firmware::scenarios::{SCENARIOS, play};
use firmware::tree::ChargerTree;

static TREE: Mutex<RefCell<ChargerTree>> = Mutex::new(RefCell::new(ChargerTree::new()));

fn play_all(tree: &mut ChargerTree) -> bool {
    // Each board's counter wraps several times before the end.
    let mut timer = Timer::start();
    let mut clock = CounterClock::<{ board::HZ }>::new();
    let mut next_period = || {
        clock.update(timer.sleep());
        clock.now_micros()
    };

    let mut passed = true;
    for (name, scenario) in &SCENARIOS {
        match play(*scenario, tree, &mut next_period) {
            Ok(()) => board::print_line(&[name, c": ok"]),
            Err(claim) => {
                board::print_line(&[name, c": FAILED, expected that ", claim]);
                passed = false;
            }
        }
    }
    passed
}

#[board::entry]
fn main() -> ! {
    // Interrupts stay masked: the timer's only ends the sleep, and needs no handler.
    critical_section::with(|masked| {
        let tree = TREE.borrow(masked).try_borrow_mut();
        board::exit(tree.is_ok_and(|mut tree| play_all(&mut tree)))
    })
}
