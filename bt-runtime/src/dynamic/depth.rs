//! The limits on nesting, which bound every recursion over a tree.

use bt_kinds::limits::{MAX_CONCURRENT_LEVELS, MAX_LEVELS};

use super::BuildErrorKind;
use crate::inspect::{self, Kind};

/// How deeply a node and those below it nest, by each measure that has a limit.
#[derive(Clone, Copy, Default)]
pub(super) struct Depth {
    levels: usize,
    concurrent_levels: usize,
}

impl Depth {
    /// The depth of a tree from `bt_dyn!`. Its subtrees are generated, so each counts as a leaf.
    pub fn of_macro_tree(node: inspect::Node<'_>) -> Self {
        let children = node.children().filter(|_| node.kind() != Kind::Subtree);
        let below = children.map(Self::of_macro_tree).fold(Self::default(), Self::max);
        below.with_parent(node.kind())
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            levels: self.levels.max(other.levels),
            concurrent_levels: self.concurrent_levels.max(other.concurrent_levels),
        }
    }

    pub fn with_parent(self, kind: Kind) -> Self {
        Self {
            levels: self.levels + 1,
            concurrent_levels: self.concurrent_levels
                + usize::from(kind.behavior().is_concurrent()),
        }
    }

    pub fn check(self) -> Result<Self, BuildErrorKind> {
        if self.levels > MAX_LEVELS {
            Err(BuildErrorKind::TooDeep)
        } else if self.concurrent_levels > MAX_CONCURRENT_LEVELS {
            Err(BuildErrorKind::TooManyConcurrentLevels)
        } else {
            Ok(self)
        }
    }
}
