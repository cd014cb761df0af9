use super::Clock;

/// A [`Clock`] that goes on from where it was saved, whatever its source reads in the new run.
///
/// A timer in a saved tree holds the time at which it started. Save this clock beside the tree
/// (feature `serde`), and after loading each timer has the time that was left.
///
/// ```
/// use bt_runtime::{Clock, ResumableClock};
///
/// let mut clock = ResumableClock::starting_at(60_000_000);
/// clock.update(500);
/// assert_eq!(clock.now_micros(), 60_000_000);
/// clock.update(750);
/// assert_eq!(clock.now_micros(), 60_000_250);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ResumableClock {
    micros: u64,
    last_reading: Option<u64>,
}

impl ResumableClock {
    /// A clock at time 0.
    #[must_use]
    pub const fn new() -> Self {
        Self::starting_at(0)
    }

    /// A clock at the time `micros`, for a save that stored the reading of its own clock.
    #[must_use]
    pub const fn starting_at(micros: u64) -> Self {
        Self { micros, last_reading: None }
    }

    /// Moves the time on by as much as `reading`, in microseconds, has grown since the last call.
    ///
    /// The first reading of a new or loaded clock only sets the origin, and so does one that is
    /// below the one before. Call it before each tick.
    #[inline]
    pub fn update(&mut self, reading: u64) {
        if let Some(last) = self.last_reading.replace(reading) {
            self.micros = self.micros.wrapping_add(reading.saturating_sub(last));
        }
    }
}

impl Clock for ResumableClock {
    #[inline]
    fn now_micros(&self) -> u64 {
        self.micros
    }
}
