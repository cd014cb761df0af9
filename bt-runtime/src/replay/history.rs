//! A bounded list of steps, in which equal ones share their storage.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::sync::Arc;

/// A point between two steps. A step is a tick, or a halt between ticks.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    pub(super) steps: u64,
    pub(super) ticks: u64,
}

impl Position {
    fn after(self, steps: u64, are_ticks: bool) -> Self {
        Self { steps: self.steps + steps, ticks: self.ticks + if are_ticks { steps } else { 0 } }
    }
}

/// Equal steps in a row.
#[derive(Clone)]
pub(super) struct Run {
    pub(super) trace: Arc<[u8]>,
    pub(super) steps: u64,
    start: Position,
    is_tick: bool,
}

impl Run {
    fn end(&self) -> Position {
        self.start.after(self.steps, self.is_tick)
    }
}

#[derive(Clone)]
pub(super) struct History {
    pub(super) runs: VecDeque<Run>,
    pub(super) end: Position,
    /// How many runs have each trace.
    uses: BTreeMap<Arc<[u8]>, usize>,
    pub(super) room: u64,
}

impl History {
    pub(super) fn new(start: Position, room: u64) -> Self {
        Self { runs: VecDeque::new(), end: start, uses: BTreeMap::new(), room }
    }

    pub(super) fn start(&self) -> Position {
        self.runs.front().map_or(self.end, |run| run.start)
    }

    /// The number of the tick's step, and its trace. Ticks count from 1.
    pub(super) fn find(&self, tick: u64) -> Option<(u64, &[u8])> {
        let index = self.runs.partition_point(|run| run.end().ticks < tick);
        let run = self.runs.get(index)?;
        let offset = tick.checked_sub(run.start.ticks + 1)?;
        Some((run.start.steps + offset, &run.trace))
    }

    pub(super) fn push(&mut self, trace: &[u8], is_tick: bool) {
        self.extend(trace, || trace.into(), 1, is_tick);
    }

    /// Adds the steps of `other` from `step` on. Those before are dropped if some are missing.
    #[cfg(feature = "live")]
    pub(super) fn copy(&mut self, other: &Self, step: u64) {
        let first = other.runs.partition_point(|run| run.end().steps <= step);
        for run in other.runs.range(first..) {
            let skipped = step.saturating_sub(run.start.steps);
            self.skip_to(run.start.after(skipped, run.is_tick));
            let shared = || Arc::clone(&run.trace);
            self.extend(&run.trace, shared, run.steps - skipped, run.is_tick);
        }
        self.skip_to(other.end);
    }

    #[cfg(feature = "live")]
    fn skip_to(&mut self, position: Position) {
        if position.steps != self.end.steps {
            *self = Self::new(position, self.room);
        }
    }

    fn extend(&mut self, trace: &[u8], own: impl FnOnce() -> Arc<[u8]>, steps: u64, is_tick: bool) {
        match self.runs.back_mut() {
            Some(last) if *last.trace == *trace => last.steps += steps,
            _ => {
                let known = self.uses.get_key_value(trace);
                let trace = known.map_or_else(own, |(known, _)| Arc::clone(known));
                *self.uses.entry(Arc::clone(&trace)).or_default() += 1;
                self.runs.push_back(Run { trace, steps, start: self.end, is_tick });
            }
        }
        self.end = self.end.after(steps, is_tick);
        self.drop_before(self.end.steps.saturating_sub(self.room));
    }

    pub(super) fn drop_before(&mut self, step: u64) {
        while let Some(oldest) = self.runs.front_mut() {
            let dropped = step.saturating_sub(oldest.start.steps);
            if dropped < oldest.steps {
                oldest.start = oldest.start.after(dropped, oldest.is_tick);
                oldest.steps -= dropped;
                return;
            }
            match self.uses.get_mut(&oldest.trace) {
                Some(uses @ 2..) => *uses -= 1,
                _ => _ = self.uses.remove(&oldest.trace),
            }
            self.runs.pop_front();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{History, Position};

    #[test]
    fn a_trace_is_stored_once_and_freed_with_its_last_run() {
        let mut history = History::new(Position::default(), 4);
        for trace in [[3, 1], [3, 2], [3, 1], [3, 2]] {
            history.push(&trace, true);
        }
        assert_eq!((history.runs.len(), history.uses.len()), (4, 2));
        for (runs, traces) in [(4, 3), (3, 3), (2, 2), (1, 1)] {
            history.push(&[1, 0], true);
            assert_eq!((history.runs.len(), history.uses.len()), (runs, traces));
        }
    }
}
