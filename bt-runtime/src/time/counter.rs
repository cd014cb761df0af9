use super::Clock;

/// A [`Clock`] fed from a counter of `BITS` bits that counts `HZ` times a second, and wraps.
///
/// It never drifts from the counter. At 32,768 Hz and at any whole number of kilohertz below
/// 4 GHz, it divides in 32 bits only.
///
/// ```
/// use bt_runtime::{Clock, CounterClock};
///
/// let mut clock = CounterClock::<16_000_000>::new();
/// clock.update(u32::MAX - 15);
/// let before = clock.now_micros();
/// clock.update(32);
/// assert_eq!(clock.now_micros() - before, 3);
/// ```
///
/// With the feature `serde` it saves its time. A counter starts anew in each run, so the first
/// [`update`](Self::update) of a loaded clock only notes where the counter stands.
///
/// A rate of 0 does not compile, nor does a width outside 1 to 32:
///
/// ```compile_fail,E0080
/// bt_runtime::CounterClock::<0>::new().update(1);
/// ```
///
/// ```compile_fail,E0080
/// bt_runtime::CounterClock::<1000, 0>::new().update(1);
/// ```
///
/// ```compile_fail,E0080
/// bt_runtime::CounterClock::<1000, 33>::new().update(1);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CounterClock<const HZ: u32, const BITS: u32 = 32> {
    micros: u64,
    counter: u32,
    /// What is left over of a microsecond, in parts of `CYCLE.counts`, or `JUST_LOADED`.
    fraction: u32,
}

/// Says that `counter` is not known yet. No real fraction is this large, and a field of its own
/// would make the clock half as big again.
#[cfg(feature = "serde")]
const JUST_LOADED: u32 = u32::MAX;

/// The shortest time that is a whole number of both counts and microseconds.
struct Cycle {
    counts: u32,
    micros: u32,
}

impl<const HZ: u32, const BITS: u32> CounterClock<HZ, BITS> {
    const CYCLE: Cycle = {
        assert!(HZ > 0, "a `CounterClock` needs a rate above 0 Hz");
        let (mut divisor, mut rest) = (HZ, 1_000_000);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Cycle { counts: HZ / divisor, micros: 1_000_000 / divisor }
    };

    const MASK: u32 = {
        assert!(matches!(BITS, 1..=32), "a `CounterClock` needs a width of 1 to 32 bits");
        u32::MAX >> (32 - BITS)
    };

    /// A clock at time 0, for a counter at 0.
    #[must_use]
    pub const fn new() -> Self {
        Self { micros: 0, counter: 0, fraction: 0 }
    }

    #[cfg(feature = "serde")]
    pub(super) const fn loaded(micros: u64) -> Self {
        Self { micros, counter: 0, fraction: JUST_LOADED }
    }

    /// Moves the time on to `counter`, of which only the low `BITS` bits matter. For a counter
    /// that counts down, pass `!counter`.
    ///
    /// Call it before each tick, and more often than the counter wraps: a whole turn between two
    /// calls is not counted.
    #[inline]
    pub fn update(&mut self, counter: u32) {
        #[cfg(feature = "serde")]
        if self.fraction == JUST_LOADED {
            (self.counter, self.fraction) = (counter, 0);
        }
        let Cycle { counts, micros } = Self::CYCLE;
        let elapsed = counter.wrapping_sub(self.counter) & Self::MASK;
        let whole_cycles = u64::from(elapsed / counts) * u64::from(micros);
        let parts = u64::from(elapsed % counts) * u64::from(micros) + u64::from(self.fraction);
        // The rate is constant, so only one branch is compiled.
        #[allow(clippy::cast_possible_truncation)] // `parts` is below `counts * (micros + 1)`.
        let (rest, fraction) = if counts.checked_mul(micros + 1).is_some() {
            (u64::from(parts as u32 / counts), parts as u32 % counts)
        } else {
            let counts = u64::from(counts);
            (parts / counts, (parts % counts) as u32)
        };
        *self = Self { micros: self.micros.wrapping_add(whole_cycles + rest), counter, fraction };
    }
}

impl<const HZ: u32, const BITS: u32> Clock for CounterClock<HZ, BITS> {
    #[inline]
    fn now_micros(&self) -> u64 {
        self.micros
    }
}

#[cfg(test)]
mod tests {
    use super::{Clock, CounterClock};

    /// Compares with a count that never wraps, over steps of every size.
    fn keeps_exact_time<const HZ: u32>() {
        let mut clock = CounterClock::<HZ>::new();
        let (mut counter, mut total, mut seed) = (0_u32, 0_u128, HZ);
        let edges = [0, 1, u32::MAX, HZ - 1, HZ - 1, HZ, u32::MAX];
        let random = (0..3200).map(|round| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            seed >> (round % 32)
        });
        for step in edges.into_iter().chain(random) {
            counter = counter.wrapping_add(step);
            total += u128::from(step);
            clock.update(counter);
            let exact = total * 1_000_000 / u128::from(HZ);
            assert_eq!(u128::from(clock.now_micros()), exact, "{HZ} Hz");
        }
    }

    #[test]
    fn common_rates_never_drift() {
        keeps_exact_time::<1>();
        keeps_exact_time::<1_000>();
        keeps_exact_time::<32_768>();
        keeps_exact_time::<1_000_000>();
        keeps_exact_time::<14_745_600>();
        keeps_exact_time::<168_000_000>();
    }

    #[test]
    fn rates_on_both_sides_of_32_bit_division_never_drift() {
        keeps_exact_time::<4_293>();
        keeps_exact_time::<4_297>();
        keeps_exact_time::<3_999_999_000>();
        keeps_exact_time::<{ u32::MAX }>();
    }

    #[test]
    fn the_time_wraps_without_a_panic() {
        let mut clock = CounterClock::<1> { micros: u64::MAX, ..CounterClock::new() };
        clock.update(1);
        assert_eq!(clock.now_micros(), 999_999);
    }
}
