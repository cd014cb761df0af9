//! Each workload as the state machine that one would write without a library.

pub mod chores;
pub mod courier;
pub mod guard;
pub mod guard_tasks;
pub mod lanes;
pub mod mission;
pub mod resume;
pub mod robot;
pub mod route;
pub mod soldier;
pub mod squad;
pub mod survey;

use bt_runtime::Clock;

/// Whether `micros` have passed since `start`. A clock that has gone back restarts the timer.
#[inline(always)]
fn has_elapsed(start: &mut u64, micros: u64, clock: &impl Clock) -> bool {
    let now = clock.now_micros();
    if let Some(elapsed) = now.checked_sub(*start) {
        return elapsed >= micros;
    }
    *start = now;
    false
}
