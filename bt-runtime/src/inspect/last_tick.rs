//! An observer that remembers one tick.

use core::fmt;

use super::draw::Text;
use super::{Node, Observer};
use crate::Status;

/// An [`Observer`] that keeps what each node did in the last tick or halt of one tree.
///
/// The storage is yours, one byte for each node: an array, a slice or a `Vec`. A tree has
/// `tree.shape().walk().len()` nodes. Of those that do not fit nothing is known, and
/// [`text`](Self::text) says so.
///
/// ```
/// use bt_runtime::inspect::{Inspect, LastTick, Observe};
/// use bt_runtime::prelude::*;
///
/// fn is_low(charge: &u8) -> bool {
///     *charge < 20
/// }
///
/// let mut tree = bt!(selector<dock: sequence<cond(is_low), running>, work: running>);
/// let mut last = LastTick::new([0; 5]);
/// tree.tick_observed(&mut 90, &mut last);
/// tree.tick_observed(&mut 10, &mut last);
/// assert_eq!(
///     last.text(tree.shape()).to_string(),
///     "\
/// selector [Running]
/// ├── dock: sequence [Running]
/// │   ├── cond(is_low) [Success]
/// │   └── running [Running]
/// └── work: running [halted]
/// "
/// );
/// ```
#[derive(Clone, Debug)]
pub struct LastTick<S> {
    marks: S,
    /// The root has answered or been halted, so the next report belongs to a new tick or halt.
    over: bool,
}

/// What one node did.
#[derive(Clone, Copy)]
pub(crate) struct Mark(pub(crate) u8);

impl Mark {
    /// The bits that hold 0, or else the status's number plus 1.
    const STATUS: u8 = 3;
    const HALTED: u8 = 4;

    pub(crate) fn status(self) -> Option<Status> {
        let all = [None, Some(Status::Success), Some(Status::Failure), Some(Status::Running)];
        all[usize::from(self.0 & Self::STATUS)]
    }

    pub(crate) fn halted(self) -> bool {
        self.0 & Self::HALTED != 0
    }
}

impl<S: AsRef<[u8]> + AsMut<[u8]>> LastTick<S> {
    /// Keeps results in `storage`, whose contents are overwritten.
    pub fn new(mut storage: S) -> Self {
        storage.as_mut().fill(0);
        Self { marks: storage, over: false }
    }

    /// The node's answer, or `None` if it was not ticked. If a `custom` node ticked it several
    /// times, this is the last answer.
    #[must_use]
    pub fn status(&self, node: Node<'_>) -> Option<Status> {
        self.mark(node)?.status()
    }

    /// Whether the node was halted. It may have answered as well, as the loser of a `race` does.
    #[must_use]
    pub fn was_halted(&self, node: Node<'_>) -> bool {
        self.mark(node).is_some_and(Mark::halted)
    }

    /// Draws [`Node::text`] with each node's result beside it.
    #[must_use]
    pub fn text<'a>(&'a self, top: Node<'a>) -> impl fmt::Display + use<'a, S> {
        Text { top, marks: Some(self.marks.as_ref()) }
    }

    fn mark(&self, node: Node<'_>) -> Option<Mark> {
        self.marks.as_ref().get(node.index()).copied().map(Mark)
    }

    fn clear(&mut self) {
        self.marks.as_mut().fill(0);
        self.over = false;
    }

    fn update(&mut self, node: Node<'_>, keep: u8, set: u8) {
        if self.over {
            self.clear();
        }
        if let Some(mark) = self.marks.as_mut().get_mut(node.index()) {
            *mark = *mark & keep | set;
        }
        self.over = node.index() == 0;
    }
}

impl<S: AsRef<[u8]> + AsMut<[u8]>> Observer for LastTick<S> {
    fn enter(&mut self, node: Node<'_>) {
        // `over` is not enough, since a tick that panicked never set it.
        if node.index() == 0 {
            self.clear();
        }
    }

    fn result(&mut self, node: Node<'_>, status: Status) {
        self.update(node, Mark::HALTED, status as u8 + 1);
    }

    fn halt(&mut self, node: Node<'_>) {
        self.update(node, Mark::STATUS, Mark::HALTED);
    }
}
