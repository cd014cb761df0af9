//! All that a recorder has kept, and copies of it for another thread.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use core::mem;

use super::history::Position;
use super::outline::Outline;
use super::part::Part;

/// Each version of the tree holds a copy of its shape. A recorder that is wrongly given two trees
/// in turn would otherwise keep one for each tick.
const MOST_VERSIONS: usize = 100;

/// A part for each version of the tree. Each begins where the one before it ends.
#[derive(Clone)]
pub(super) struct Recording {
    /// None of these is empty.
    earlier: VecDeque<Part>,
    pub(super) current: Part,
}

impl Recording {
    /// An empty recording that keeps the last `room` steps.
    pub(super) fn new(outline: Arc<Outline>, room: u64) -> Self {
        Self { earlier: VecDeque::new(), current: Part::new(outline, Position::default(), room) }
    }

    /// From the oldest to the newest.
    pub(super) fn parts(&self) -> impl DoubleEndedIterator<Item = &Part> {
        self.earlier.iter().chain([&self.current])
    }

    pub(super) fn start(&self) -> Position {
        self.earlier.front().unwrap_or(&self.current).history.start()
    }

    pub(super) fn end(&self) -> Position {
        self.current.history.end
    }

    pub(super) fn part_with(&self, tick: u64) -> Option<&Part> {
        self.parts().find(|part| tick <= part.history.end.ticks)
    }

    /// The steps from now on are of another version of the tree.
    pub(super) fn begin_part(&mut self, outline: Arc<Outline>) {
        let new = Part::new(outline, self.end(), self.current.history.room);
        let old = mem::replace(&mut self.current, new);
        if !old.steps().is_empty() {
            self.earlier.push_back(old);
        }
        if self.earlier.len() == MOST_VERSIONS {
            self.earlier.pop_front();
        }
    }

    pub(super) fn push(&mut self, trace: &[u8], is_tick: bool) {
        self.current.history.push(trace, is_tick);
        self.make_room();
    }

    fn make_room(&mut self) {
        let first = self.end().steps.saturating_sub(self.current.history.room);
        while let Some(oldest) = self.earlier.front_mut() {
            oldest.history.drop_before(first);
            if !oldest.steps().is_empty() {
                return;
            }
            self.earlier.pop_front();
        }
    }
}

#[cfg(feature = "live")]
impl Recording {
    /// A copy of the steps from `step` on, which is a whole recording.
    ///
    /// Like [`catch_up`](Self::catch_up), it works out no reason, makes no text and copies no
    /// trace: its time goes by the number of steps that it takes, and of series.
    pub(super) fn since(&self, step: u64) -> Self {
        let mut copy = Self::new(Arc::clone(&self.current.outline), self.current.history.room);
        copy.copy(self, step);
        copy
    }

    /// Adds what is new in `original`, of which this is an earlier copy.
    pub(super) fn catch_up(&mut self, original: &Self) {
        self.copy(original, self.end().steps);
    }

    fn copy(&mut self, other: &Self, step: u64) {
        let known = other.earlier.partition_point(|part| part.steps().end <= step);
        for part in other.earlier.range(known..).chain([&other.current]) {
            if part.outline.version != self.current.outline.version {
                self.begin_part(Arc::clone(&part.outline));
            }
            self.current.copy(part, step);
            let start = self.current.steps().start;
            if self.earlier.back().is_some_and(|last| last.steps().end != start) {
                self.earlier.clear();
            }
        }
        self.make_room();
    }
}
