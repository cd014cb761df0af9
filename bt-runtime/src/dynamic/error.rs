//! Why nodes do not make a tree.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::inspect::Kind;

pub(super) const MAX_NODES: usize = 4096;
pub(super) const MAX_LEVELS: usize = 128;
pub(super) const MAX_CONCURRENT_LEVELS: usize = 24;

/// What is wrong in a [`BuildError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum BuildErrorKind {
    /// A composite has no children.
    NoChildren,
    /// A `repeat` or `retry` has a fixed count of 0.
    ZeroCount,
    /// The `k` of a `parallel` is 0, or more than it has children.
    ThresholdOutOfRange,
    /// The first child of an `if_else` is not a `cond`.
    NotACondition,
    /// A tree was running when it was given to `subtree`, or had not been halted since a panic.
    RunningSubtree,
    /// The tree has more than 4,096 nodes. A subtree counts as one.
    TooManyNodes,
    /// The tree has more than 128 levels, those of dynamic subtrees included. The root is the first.
    TooDeep,
    /// More than 24 `parallel`, `race` or `custom` nodes are nested.
    TooManyConcurrentLevels,
}

/// The first fault that [`DynTree::new`](super::DynTree::new) met, and where it is.
///
/// ```
/// use bt_runtime::dynamic::{BuildErrorKind, DynTree, running, selector, sequence};
///
/// let root = selector([running(), sequence([]).label("patrol")]);
/// let error = DynTree::<()>::new(root).unwrap_err();
/// assert_eq!((error.kind(), error.path()), (BuildErrorKind::NoChildren, &[1][..]));
/// assert_eq!(
///     error.to_string(),
///     "the `sequence` at root.1 in `patrol` has no children: give it at least one",
/// );
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BuildError {
    kind: BuildErrorKind,
    /// The node at fault, unless it is the whole tree.
    node: Option<Kind>,
    path: Vec<usize>,
    /// The label of that node, or of the nearest one above it that has any.
    label: Option<String>,
}

impl BuildError {
    /// What is wrong.
    #[must_use]
    pub fn kind(&self) -> BuildErrorKind {
        self.kind
    }

    /// The index of each child on the way from the root to the node at fault. It is empty if the
    /// tree is past a limit.
    #[must_use]
    pub fn path(&self) -> &[usize] {
        &self.path
    }

    pub(super) fn of_tree(kind: BuildErrorKind) -> Self {
        Self {
            kind,
            node: None,
            path: Vec::new(),
            label: None,
        }
    }

    pub(super) fn of_node(kind: BuildErrorKind, node: Kind) -> Self {
        Self {
            node: Some(node),
            ..Self::of_tree(kind)
        }
    }

    /// The error as the parent of the child `index` sees it.
    pub(super) fn in_child(mut self, index: usize) -> Self {
        if self.node.is_some() {
            self.path.insert(0, index);
        }
        if self.path.len() < MAX_LEVELS {
            self
        } else {
            Self::of_tree(BuildErrorKind::TooDeep)
        }
    }

    pub(super) fn offer_label(&mut self, label: String) {
        if self.node.is_some() {
            self.label.get_or_insert(label);
        }
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.node {
            Some(node) => write!(f, "the `{node}` at root")?,
            None => f.write_str("the tree")?,
        }
        for index in &self.path {
            write!(f, ".{index}")?;
        }
        if let Some(label) = &self.label {
            write!(f, " in `{label}`")?;
        }
        match self.kind {
            BuildErrorKind::NoChildren => f.write_str(" has no children: give it at least one"),
            BuildErrorKind::ZeroCount => f.write_str(" has a count of 0: make it at least 1"),
            BuildErrorKind::ThresholdOutOfRange => {
                f.write_str(" needs a `k` from 1 to the number of its children")
            }
            BuildErrorKind::NotACondition => f.write_str(" needs a `cond` as its first child"),
            BuildErrorKind::RunningSubtree => f.write_str(" is already running: halt it first"),
            BuildErrorKind::TooManyNodes => write!(f, " has more than {MAX_NODES} nodes"),
            BuildErrorKind::TooDeep => write!(f, " has more than {MAX_LEVELS} levels"),
            BuildErrorKind::TooManyConcurrentLevels => write!(
                f,
                " nests more than {MAX_CONCURRENT_LEVELS} `parallel`, `race` or `custom` nodes"
            ),
        }
    }
}

impl core::error::Error for BuildError {}
