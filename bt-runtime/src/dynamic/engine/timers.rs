//! `wait`, `timeout` and `cooldown`.
//!
//! A timer's words are its start and, for a `between`, the microseconds that were drawn. A
//! `cooldown` has one more before those, which says whether it is cooling.

use core::time::Duration;

use super::{Host, State, Tick};
use crate::Status::{self, Failure, Running, Success};
use crate::inspect::Reading;

impl<C: ?Sized, H: Host<C>> Tick<'_, C, H> {
    pub(super) fn wait(&self, state: &mut State<H>, id: u32, runs: bool, ctx: &mut C) -> Status {
        let timer = self.program.node(id).words;
        if self.has_expired(state, id, timer, runs, ctx) { Success } else { Running }
    }

    pub(super) fn timeout(&self, state: &mut State<H>, id: u32, runs: bool, ctx: &mut C) -> Status {
        let timer = self.program.node(id).words;
        if runs && state.is_protected(self.program, id) {
            return self.unasked(true).region(state, id + 1, ctx);
        }
        if self.has_expired(state, id, timer, runs, ctx) {
            return Failure;
        }
        self.region(state, id + 1, ctx)
    }

    pub(super) fn cooldown(&self, state: &mut State<H>, id: u32, ctx: &mut C) -> Status {
        let is_cooling = self.program.node(id).words;
        if *state.word(is_cooling) != 0 {
            if !self.has_expired(state, id, is_cooling + 1, true, ctx) {
                return Failure;
            }
            self.clear_words(state, id);
        }
        let status = self.region(state, id + 1, ctx);
        if status == Success {
            let now = state.host.now(ctx);
            self.start_timer(state, id, is_cooling + 1, now, ctx);
            *state.word(is_cooling) = 1;
            self.tell(id, Reading::Clock(now));
            self.tell(id, Reading::Elapsed(0));
        }
        status
    }

    fn start_timer(&self, state: &mut State<H>, id: u32, timer: u32, now: u64, ctx: &mut C) {
        let node = self.program.node(id);
        *state.word(timer) = now;
        if let (Some(low), Some(high)) = (node.value(), node.high()) {
            self.note_effect();
            // Rounded up, so that a timer never ends early. At most 84 bits, so nothing overflows.
            let [low, high] = [low, high]
                .map(|bound| self.read(state, bound, ctx).duration().as_nanos().div_ceil(1000));
            let share = u128::from(state.host.draw(ctx)) * (high.saturating_sub(low) + 1);
            *state.word(timer + 1) = (low + (share >> 32)).try_into().unwrap_or(u64::MAX);
        }
    }

    /// Starts the timer unless it `runs`. If the clock has gone back, it counts from now.
    fn has_expired(
        &self,
        state: &mut State<H>,
        id: u32,
        timer: u32,
        runs: bool,
        ctx: &mut C,
    ) -> bool {
        let (node, now) = (self.program.node(id), state.host.now(ctx));
        if !runs {
            self.start_timer(state, id, timer, now, ctx);
        }
        let start = now.min(*state.word(timer));
        *state.word(timer) = start;
        let duration = match (node.value(), node.high()) {
            (Some(duration), None) => self.read(state, duration, ctx).duration(),
            _ => match *state.word(timer + 1) {
                u64::MAX => Duration::MAX,
                drawn => Duration::from_micros(drawn),
            },
        };
        let has_expired = u128::from(now - start) * 1000 >= duration.as_nanos();
        if let Some(reporter) = self.reporter {
            let period = duration.as_nanos().div_ceil(1000).try_into().ok();
            self.tell(id, Reading::Clock(now));
            self.tell(id, Reading::Elapsed(now - start));
            self.tell(id, Reading::Period(period.unwrap_or(u64::MAX)));
            let is_pending = runs && !has_expired;
            if let (Some(schedule), Some(period), true) = (reporter.schedule, period, is_pending) {
                schedule.note_timer(start, period);
            }
        }
        has_expired
    }
}
