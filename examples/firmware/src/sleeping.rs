//! Tests that the charger does the same asleep as polled, and prints how often it wakes.
#![no_std]
#![no_main]

use core::ffi::CStr;

use bt_runtime::NextTick;
use firmware::board::{self, HZ, SLOW_HZ};
use firmware::comparison::{FAULTS, TOLERANCE_MILLIS, Timebase, WHOLE_CHARGE, WakeUps, compare};
use firmware::scenarios::{Verdict, expect};
use firmware::sleep::{Hardware, Sleeper};

#[derive(Default)]
struct Timers {
    stopwatch_start: u32,
}

impl Timebase for Timers {
    fn counter(&self) -> u32 {
        board::counter()
    }

    fn sleep_until(&mut self, count: u32) -> u32 {
        let mut wake_ups = 0;
        while (1..1 << 31).contains(&count.wrapping_sub(board::counter())) {
            wake_ups += u32::from(board::wait_for_interrupt(count));
        }
        wake_ups
    }

    fn restart_stopwatch(&mut self) {
        self.stopwatch_start = board::slow_counter();
    }

    fn stopwatch_millis(&self) -> u32 {
        let counts = board::slow_counter().wrapping_sub(self.stopwatch_start);
        counts / SLOW_HZ * 1000 + counts % SLOW_HZ * 1000 / SLOW_HZ
    }
}

/// The board with no monitor.
struct TimerOnly;

impl Hardware for TimerOnly {
    fn counter(&self) -> u32 {
        board::counter()
    }

    fn is_alert(&self) -> bool {
        false
    }

    fn wait_for_interrupt(&mut self, alarm: u32) {
        board::wait_for_interrupt(alarm);
    }
}

fn long_sleeps_end_on_time(timers: &mut Timers) -> Verdict {
    const TURN: u32 = u32::MAX / HZ;
    for seconds in [TURN / 2, TURN, TURN + 1, 3 * TURN + 7] {
        timers.restart_stopwatch();
        let mut sleeper = Sleeper::<HZ>::new(board::counter());
        let end = sleeper.now_micros() + u64::from(seconds) * 1_000_000;
        let now = sleeper.sleep(NextTick::At(end), &mut TimerOnly);
        let error = timers.stopwatch_millis().abs_diff(seconds * 1000);
        expect(now == end, c"the clock counts each turn")?;
        expect(error <= TOLERANCE_MILLIS, c"a long sleep ends on time")?;
    }
    Ok(())
}

fn test_all() -> Result<[WakeUps; 2], &'static CStr> {
    let timers = &mut Timers::default();
    long_sleeps_end_on_time(timers)?;
    compare::<HZ>(&FAULTS, timers)?;
    let [polled, sleeping] = compare::<HZ>(&WHOLE_CHARGE, timers)?;
    expect(polled.total >= 100 * sleeping.total, c"polling wakes 100 times as often")?;
    Ok([polled, sleeping])
}

#[board::entry]
fn main() -> ! {
    critical_section::with(|_| {
        board::start_counter();
        board::start_slow_counter();
        board::enable_alarm();
        let result = test_all();
        match result {
            Ok([polled, sleeping]) => semihosting::println!(
                "wake-ups: {} polled, {} sleeping ({} alerts, {} other ticks, {} for the counter)",
                polled.total,
                sleeping.total,
                sleeping.alerts,
                sleeping.ticks - sleeping.alerts,
                sleeping.total - sleeping.ticks,
            ),
            Err(claim) => board::print_line(&[c"sleeping: FAILED, expected that ", claim]),
        }
        board::exit(result.is_ok())
    })
}
