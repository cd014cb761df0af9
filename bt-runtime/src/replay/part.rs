//! The steps that a recorder has kept of one version of its tree.

use alloc::collections::BTreeMap;
use alloc::{sync::Arc, vec::Vec};
use core::ops::{Range, RangeInclusive};

use super::history::{History, Position};
use super::outline::Outline;
use super::series::{Series, Stored};

/// `None` is for the steps in which there was no such value.
pub(super) type Values = Series<Option<Stored>>;

#[derive(Clone)]
pub(super) struct Part {
    pub(super) outline: Arc<Outline>,
    pub(super) history: History,
    /// The ticks of the earlier answers that traces recall.
    pub(super) decisions: BTreeMap<u32, Series<u64>>,
    /// By node and name. The clock and the user's values have no node.
    pub(super) values: BTreeMap<Option<u32>, BTreeMap<Arc<str>, Values>>,
    /// By node, the latest ticks in a row in each of which it was halted and started.
    pub(super) restarts: BTreeMap<u32, RangeInclusive<u64>>,
}

impl Part {
    /// An empty part that keeps the last `room` steps.
    pub(super) fn new(outline: Arc<Outline>, start: Position, room: u64) -> Self {
        Self {
            outline,
            history: History::new(start, room),
            decisions: BTreeMap::new(),
            values: BTreeMap::new(),
            restarts: BTreeMap::new(),
        }
    }

    /// The steps that it holds.
    pub(super) fn steps(&self) -> Range<u64> {
        self.history.start().steps..self.history.end.steps
    }

    /// Adds the steps of `other` from `step` on.
    #[cfg(feature = "live")]
    pub(super) fn copy(&mut self, other: &Self, step: u64) {
        self.history.copy(&other.history, step);
        let Range { start, end } = self.steps();
        let new = step.max(start)..end;
        for (&key, series) in &other.decisions {
            let own = self.decisions.entry(key).or_default();
            own.copy(series, new.clone(), start);
        }
        for (node, name, series) in other.series() {
            let own = self.values.entry(node).or_default();
            let own = own.entry(Arc::clone(name)).or_default();
            own.copy(series, new.clone(), start);
        }
        if let Some(notes) = self.values.get_mut(&None) {
            notes.retain(|name, _| other.value(None, name).is_some());
        }
        self.restarts.clone_from(&other.restarts);
    }

    pub(super) fn series(&self) -> Vec<(Option<u32>, &Arc<str>, &Values)> {
        let nodes = self.values.iter();
        nodes
            .flat_map(|(&node, all)| all.iter().map(move |(name, series)| (node, name, series)))
            .collect()
    }

    /// Notes for the step under way that the decision `key` was made in `tick`.
    pub(super) fn set_decision(&mut self, key: u32, tick: u64) {
        let Range { start, end } = self.steps();
        self.decisions.entry(key).or_default().set(end, tick, start);
    }

    /// Sets a value for the current step, or between steps for the next, and for all after it.
    pub(super) fn set_value(&mut self, node: Option<u32>, name: &str, value: Option<Stored>) {
        let Range { start, end } = self.steps();
        let all = self.values.entry(node).or_default();
        match all.get_mut(name) {
            Some(series) => series.set(end, value, start),
            None => all.entry(name.into()).or_default().set(end, value, start),
        }
    }

    pub(super) fn value(&self, node: Option<u32>, name: &str) -> Option<&Values> {
        self.values.get(&node)?.get(name)
    }
}
