//! How long a timer lasts: a value, or a draw between two.

use core::time::Duration;

use super::env::Env;
use super::{Value, Variables};
use crate::Random;

/// The operand of `wait`, `timeout` and `cooldown`.
pub trait DurationSource<C: ?Sized>: Send + Sync {
    /// Called when the timer starts.
    fn start(&mut self, _ctx: &mut C, _env: impl Env<C>) {}

    /// Called whenever the timer is compared with the clock.
    fn duration(&mut self, ctx: &C, variables: &Variables<'_>) -> Duration;
}

impl<C: ?Sized> DurationSource<C> for Value<'_, C, Duration> {
    #[inline]
    fn duration(&mut self, ctx: &C, variables: &Variables<'_>) -> Duration {
        self.get(ctx, variables)
    }
}

pub struct Between<'a, C: ?Sized> {
    low: Value<'a, C, Duration>,
    high: Value<'a, C, Duration>,
    drawn: Duration,
}

pub fn between<'a, C: Random + ?Sized>(
    low: Value<'a, C, Duration>,
    high: Value<'a, C, Duration>,
) -> Between<'a, C> {
    Between {
        low,
        high,
        drawn: Duration::ZERO,
    }
}

impl<C: Random + ?Sized> DurationSource<C> for Between<'_, C> {
    fn start(&mut self, ctx: &mut C, env: impl Env<C>) {
        let variables = env.variables();
        env.note_effect();
        // Rounded up, so that a timer never ends early. At most 84 bits, so nothing overflows.
        let micros = |duration: Duration| duration.as_nanos().div_ceil(1000);
        let low = micros(self.low.get(ctx, variables));
        let high = micros(self.high.get(ctx, variables));
        let drawn = low + ((u128::from(ctx.next_u32()) * (high.saturating_sub(low) + 1)) >> 32);
        self.drawn = u64::try_from(drawn).map_or(Duration::MAX, Duration::from_micros);
    }

    fn duration(&mut self, _: &C, _: &Variables<'_>) -> Duration {
        self.drawn
    }
}
