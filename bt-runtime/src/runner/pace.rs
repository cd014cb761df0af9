//! How long the runner sleeps between two ticks.

use core::time::Duration;

use crate::NextTick;

/// A timer that counts whole milliseconds, as tokio's does, can end this late without any stall.
const TIMER_SLACK: Duration = Duration::from_millis(3);

pub struct Pace {
    step: Duration,
    pub max_sleep: Option<Duration>,
    /// The clock's reading at which the next step is due, while the tree is busy.
    step_due: Option<Duration>,
}

pub struct Pause {
    /// `None` is until an event.
    pub duration: Option<Duration>,
    /// The next step is overdue. Even a sleep of 0 may take a millisecond, and never catch up.
    pub is_over: bool,
}

impl Pace {
    pub fn new(step: Duration) -> Self {
        Self { step, max_sleep: None, step_due: None }
    }

    /// The pause after a tick that began at `started` and answered `next`.
    pub fn pause(&mut self, next: NextTick, started: u64, now: u64) -> Pause {
        let [started, now] = [started, now].map(Duration::from_micros);
        self.step_due = (next == NextTick::Now).then(|| self.next_step(started));
        let end = match next {
            NextTick::Now => self.step_due,
            NextTick::At(micros) => Some(Duration::from_micros(micros)),
            NextTick::OnEvent => None,
        };
        // A clock that goes back during a tick does not lengthen the step.
        let from = if next == NextTick::Now { now.max(started) } else { now };
        let wanted = end.map(|end| end.saturating_sub(from));
        Pause {
            duration: wanted.into_iter().chain(self.max_sleep).min(),
            is_over: !self.step.is_zero() && self.step_due.is_some_and(|due| due <= now),
        }
    }

    /// A step counts from when the last one was due, so that late timers do not add up. After an
    /// early tick or a stall it counts from the tick, so that missed steps are not made up for.
    fn next_step(&self, started: Duration) -> Duration {
        let is_on_time = |due: &Duration| {
            started.checked_sub(*due).is_some_and(|late| late < self.step.max(TIMER_SLACK))
        };
        self.step_due.filter(is_on_time).unwrap_or(started).saturating_add(self.step)
    }
}
