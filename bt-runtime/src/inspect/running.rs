//! What is running, read from a tree's state alone.

use core::fmt;

use super::probe::Probe;
use crate::shape::Node;

/// The nodes of a tree that are running, from [`Inspect::running`](super::Inspect::running).
///
/// It displays as the [`Path`](super::Path) of each running leaf, with commas between them, and as nothing
/// when the tree is idle.
#[derive(Clone, Copy)]
pub struct Running<'a>(pub(super) &'a dyn Probe);

impl<'a> Running<'a> {
    /// Visits, left to right, each running node that has no running child: a leaf, a `repeat`
    /// or `retry` between rounds, a `custom` node, or one that waits for guards to be asked before
    /// or after protected work.
    pub fn for_each(self, mut visit: impl FnMut(Node<'a>)) {
        let mut last = None;
        self.0.__visit_running(&mut |id| {
            let node = Node::new(self.0.__shape(), id);
            if !last.is_some_and(|last| node.contains(last)) {
                last = Some(id);
                visit(node);
            }
        });
    }

    /// Whether `node`, a node of this tree, is running.
    #[must_use]
    pub fn contains(self, node: Node<'_>) -> bool {
        let mut found = false;
        self.0.__visit_running(&mut |id| found |= node.contains(id));
        found
    }
}

impl fmt::Display for Running<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut written, mut separator) = (Ok(()), "");
        self.for_each(|node| {
            written = written.and_then(|()| write!(f, "{separator}{}", node.path()));
            separator = ", ";
        });
        written
    }
}

impl fmt::Debug for Running<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut list = f.debug_list();
        self.for_each(|node| _ = list.entry(&node));
        list.finish()
    }
}
