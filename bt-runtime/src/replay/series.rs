//! Values over time, stored as their changes.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use core::{fmt, ops::Range, time::Duration};

#[derive(Clone)]
pub(super) struct Series<T>(VecDeque<(u64, T)>);

impl<T> Default for Series<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Clone + PartialEq> Series<T> {
    /// Gives it a value from `step` on, and forgets what no step from `first_step` on needs.
    pub(super) fn set(&mut self, step: u64, value: T, first_step: u64) {
        if self.0.back().is_some_and(|last| last.0 == step) {
            self.0.pop_back();
        }
        if self.last() != Some(&value) {
            self.0.push_back((step, value));
        }
        while self.0.get(1).is_some_and(|second| second.0 <= first_step) {
            self.0.pop_front();
        }
    }

    pub(super) fn last(&self) -> Option<&T> {
        self.0.back().map(|(_, value)| value)
    }

    pub(super) fn at(&self, step: u64) -> Option<&T> {
        self.during(step..step + 1).next().map(|(_, value)| value)
    }

    /// The changes that give its values in `steps`. The first may be from before them.
    pub(super) fn during(&self, steps: Range<u64>) -> impl Iterator<Item = &(u64, T)> + Clone {
        let begun = self.0.partition_point(|change| change.0 <= steps.start);
        let changes = self.0.range(begun.saturating_sub(1)..);
        changes.take_while(move |change| change.0 < steps.end)
    }

    #[cfg(feature = "live")]
    pub(super) fn copy(&mut self, other: &Self, steps: Range<u64>, first_step: u64) {
        for (step, value) in other.during(steps) {
            self.set(*step, value.clone(), first_step);
        }
    }
}

/// A recorded value. Numbers become text only when somebody looks.
#[derive(Clone, PartialEq)]
pub(super) enum Stored {
    Count(u64),
    Micros(u64),
    /// The bits of an `f32`, so that NaN equals itself.
    Score(u32),
    Text(Arc<str>),
}

impl fmt::Display for Stored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => write!(f, "{count}"),
            Self::Micros(micros) => write!(f, "{:?}", Duration::from_micros(*micros)),
            Self::Score(bits) => write!(f, "{}", f32::from_bits(*bits)),
            Self::Text(text) => f.write_str(text),
        }
    }
}
