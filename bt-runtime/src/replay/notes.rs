//! Stores the user's own values, and forgets the names that have gone out of use.

use alloc::collections::BTreeMap;
use alloc::{string::String, vec::Vec};
use core::fmt;

use super::recording::Recording;
use super::series::Stored;
use super::values::Texts;

/// How many names are kept that were last given before the recording's first step.
const MOST_UNUSED: usize = 256;

#[derive(Clone, Default)]
pub(super) struct Notes {
    /// By name, the step for which it was last given.
    given: BTreeMap<String, u64>,
    /// How many names were left when some were last forgotten.
    left: usize,
    texts: Texts,
}

impl Notes {
    pub(super) fn store(&mut self, recording: &mut Recording, name: &str, value: &dyn fmt::Debug) {
        self.texts.store(&mut recording.current, None, name, value);
        let step = recording.end().steps;
        if let Some(given) = self.given.get_mut(name) {
            *given = step;
            return;
        }
        self.given.insert(name.into(), step);
        // Seldom enough that each name pays a constant share.
        if self.given.len() > self.left + self.left / 4 {
            self.forget_unused(recording);
        }
    }

    /// The last value of each name.
    pub(super) fn latest(&self, recording: &Recording) -> Vec<(&str, Option<Stored>)> {
        let last = |name| recording.current.value(None, name)?.last()?.clone();
        self.given.keys().map(|name| (name.as_str(), last(name))).collect()
    }

    fn forget_unused(&mut self, recording: &mut Recording) {
        let first = recording.start().steps;
        let unused = self.given.iter().filter(|(_, step)| **step < first);
        let mut unused: Vec<_> = unused.map(|(name, &step)| (step, name.clone())).collect();
        unused.sort_unstable();
        for (_, name) in unused.iter().rev().skip(MOST_UNUSED) {
            self.given.remove(name);
            recording.current.values.entry(None).or_default().remove(name.as_str());
        }
        self.left = self.given.len();
    }
}
