//! `wait`, `timeout` and `cooldown`.

use core::time::Duration;

use super::{Engine, Step, UserCode};
use crate::inspect::Reading;

impl<C: ?Sized> Engine<'_, C> {
    pub(super) fn is_cooling(&mut self, id: u32) -> bool {
        let step = self.step(id);
        if self.state.get(step.is_cooling()) != 0 && self.has_expired(id, true) {
            self.state.clear(step);
        }
        self.state.get(step.is_cooling()) != 0
    }

    pub(super) fn start_cooling(&mut self, id: u32) {
        let now = self.user.now(self.ctx);
        self.start_timer(id, now);
        self.state.set(self.step(id).is_cooling(), 1);
        self.report_reading(id, Reading::Clock(now));
        self.report_reading(id, Reading::Elapsed(0));
    }

    fn start_timer(&mut self, id: u32, now: u64) {
        let step = self.step(id);
        self.state.set(step.start(), now);
        if let Some(drawn) = step.drawn() {
            self.note_effect();
            // Rounded up, so that a timer never ends early. At most 84 bits, so nothing overflows.
            let [low, high] =
                [0, 1].map(|end| self.read(step, end).duration().as_nanos().div_ceil(1000));
            let share = u128::from(self.user.draw(self.ctx)) * (high.saturating_sub(low) + 1);
            self.state.set(drawn, (low + (share >> 32)).try_into().unwrap_or(u64::MAX));
        }
    }

    /// Reads the clock and checks the timer, after starting it unless it already `runs`.
    #[inline(never)]
    pub(super) fn has_expired(&mut self, id: u32, runs: bool) -> bool {
        let now = self.user.now(self.ctx);
        if !runs {
            self.start_timer(id, now);
        }
        #[cfg(feature = "testing")]
        if let Some(has_run_out) = self.user.tester().and_then(|it| it.has_run_out(id, runs)) {
            return has_run_out;
        }
        self.has_run_out(id, self.step(id), now, runs)
    }
}

impl<C: ?Sized, U: UserCode<C> + ?Sized> Engine<'_, C, U> {
    #[inline]
    pub(super) fn stop_timer(&mut self, step: &Step) {
        self.state.set(step.start(), 0);
        if let Some(drawn) = step.drawn() {
            self.state.set(drawn, 0);
        }
    }

    /// Checks the timer at the time `now`, and restarts it if the clock has gone back. `runs` says
    /// that it began in an earlier tick.
    #[inline]
    pub(super) fn has_run_out(&mut self, id: u32, step: &Step, now: u64, runs: bool) -> bool {
        let start = now.min(self.state.get(step.start()));
        self.state.set(step.start(), start);
        let duration = match step.drawn().map(|drawn| self.state.get(drawn)) {
            None => self.read(step, 0).duration(),
            Some(u64::MAX) => Duration::MAX,
            Some(drawn) => Duration::from_micros(drawn),
        };
        let has_expired = u128::from(now - start) * 1000 >= duration.as_nanos();
        if self.reporter.is_some() || self.schedule.is_some() {
            let period = duration.as_nanos().div_ceil(1000).try_into().unwrap_or(u64::MAX);
            self.report_reading(id, Reading::Clock(now));
            self.report_reading(id, Reading::Elapsed(now - start));
            self.report_reading(id, Reading::Period(period));
            match self.schedule.filter(|_| !has_expired) {
                Some(schedule) if runs => schedule.note_timer(start, period),
                // If a tick ends at a new `wait`, that is the last timer that it has started.
                Some(schedule) => schedule.note_new_wait(start, period),
                None => {}
            }
        }
        has_expired
    }
}
