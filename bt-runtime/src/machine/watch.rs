//! How generated code reports what it does.

use crate::Status;

/// Hears generated code, which names nodes by their row in its own table.
pub trait Watch: Copy {
    const ACTIVE: bool;

    /// The tick is now at this node, coming from above, from the left or from a child.
    fn reach(self, node: u16);
    fn result(self, node: u16, status: Status);
    /// This node, a running place, is about to be halted. The branch that displaces it answers
    /// first, so that its hooks are not taken for part of that branch.
    fn halting(self, node: u16);
    /// This node, a running place of the region that begins at `first`, has been halted.
    fn halted(self, node: u16, first: u16);
    /// The watch for the subtree at this node.
    #[must_use]
    fn within(self, node: u16) -> Self;
}

/// The watch of a plain tick, which compiles to nothing.
#[derive(Clone, Copy)]
pub struct Silent;

impl Watch for Silent {
    const ACTIVE: bool = false;

    #[inline(always)]
    fn reach(self, _: u16) {}
    #[inline(always)]
    fn result(self, _: u16, _: Status) {}
    #[inline(always)]
    fn halting(self, _: u16) {}
    #[inline(always)]
    fn halted(self, _: u16, _: u16) {}
    #[inline(always)]
    fn within(self, _: u16) -> Self {
        self
    }
}
