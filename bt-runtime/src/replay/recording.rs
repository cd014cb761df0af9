//! All that a recorder has kept, and copies of it for another thread.

use alloc::collections::BTreeMap;
use alloc::{sync::Arc, vec::Vec};
use core::ops::{Range, RangeInclusive};

use super::history::History;
use super::outline::Outline;
use super::series::{Series, Stored};

#[derive(Clone)]
pub(super) struct Recording {
    pub(super) outline: Arc<Outline>,
    pub(super) history: History,
    /// The ticks of the earlier answers that traces recall.
    pub(super) decisions: BTreeMap<u32, Series<u64>>,
    /// By node and name. The clock and the user's values have no node.
    pub(super) values: BTreeMap<Option<u32>, BTreeMap<Arc<str>, Series<Stored>>>,
    /// By node, the latest ticks in a row in each of which it was halted and started.
    pub(super) restarts: BTreeMap<u32, RangeInclusive<u64>>,
    pub(super) heard_another_tree: bool,
}

impl Recording {
    /// An empty recording that keeps the last `room` steps.
    pub(super) fn new(outline: Arc<Outline>, room: u64) -> Self {
        Self {
            outline,
            history: History::new(room),
            decisions: BTreeMap::new(),
            values: BTreeMap::new(),
            restarts: BTreeMap::new(),
            heard_another_tree: false,
        }
    }

    /// The steps that it holds.
    pub(super) fn steps(&self) -> Range<u64> {
        self.history.start().steps..self.history.end.steps
    }

    /// A copy of the steps from `step` on, which is a whole recording.
    ///
    /// Like [`catch_up`](Self::catch_up), it works out no reason, makes no text and copies no
    /// trace: its time goes by the number of steps that it takes, and of series.
    #[cfg_attr(not(feature = "live"), allow(dead_code))]
    pub(super) fn since(&self, step: u64) -> Self {
        let mut part = Self::new(Arc::clone(&self.outline), self.history.room);
        part.copy(self, step);
        part
    }

    /// Adds what is new in `original`, of which this is an earlier copy.
    #[cfg_attr(not(feature = "live"), allow(dead_code))]
    pub(super) fn catch_up(&mut self, original: &Self) {
        self.copy(original, self.history.end.steps);
    }

    fn copy(&mut self, other: &Self, step: u64) {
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
        self.restarts.clone_from(&other.restarts);
        self.heard_another_tree = other.heard_another_tree;
    }

    pub(super) fn series(&self) -> Vec<(Option<u32>, &Arc<str>, &Series<Stored>)> {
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
    pub(super) fn set_value(&mut self, node: Option<u32>, name: &str, value: Stored) {
        let Range { start, end } = self.steps();
        let all = self.values.entry(node).or_default();
        match all.get_mut(name) {
            Some(series) => series.set(end, value, start),
            None => all.entry(name.into()).or_default().set(end, value, start),
        }
    }

    pub(super) fn value(&self, node: Option<u32>, name: &str) -> Option<&Series<Stored>> {
        self.values.get(&node)?.get(name)
    }
}
