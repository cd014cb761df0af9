//! Tests that the timer neither stalls nor rushes after a tick that overruns its period.
#![no_std]
#![no_main]

use firmware::board::{self, COUNTS_PER_PERIOD as PERIOD, Timer};
use firmware::scenarios::{Verdict, expect};

/// Room for the instructions between two readings of the counter.
const SLACK: u32 = board::HZ / 1000;

fn recovers(timer: &mut Timer, work: u32) -> Verdict {
    timer.sleep();
    board::stay_busy(work);
    let done = board::counter();
    let [first, second, third] = [(); 3].map(|()| timer.sleep());
    let allowed = PERIOD.saturating_sub(work) + SLACK;
    expect(first.wrapping_sub(done) <= allowed, c"a tick that is due comes at once")?;
    expect(second.wrapping_sub(first) <= PERIOD + SLACK, c"the next follows within a period")?;
    expect(third.wrapping_sub(second).abs_diff(PERIOD) <= SLACK, c"missed periods are dropped")
}

#[board::entry]
fn main() -> ! {
    critical_section::with(|_| {
        let mut timer = Timer::start();
        let verdict = [1, 2, 3, 4, 5, 11]
            .into_iter()
            .try_for_each(|halves| recovers(&mut timer, halves * (PERIOD / 2)));
        if let Err(claim) = verdict {
            board::print_line(&[c"late ticks: FAILED, expected that ", claim]);
        }
        board::exit(verdict.is_ok())
    })
}
