//! Why nodes do not make a tree.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use bt_kinds::limits::{MAX_CONCURRENT_LEVELS, MAX_LEVELS, MAX_NODES, MAX_ORDERED_CHILDREN};

use crate::inspect::Kind;
use crate::shape::owned::Text;

/// What is wrong in a [`BuildError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum BuildErrorKind {
    /// A composite has no children.
    NoChildren,
    /// A `repeat`, `retry` or `limit` has a fixed count of 0.
    ZeroCount,
    /// The `k` of a `parallel` is 0, or more than it has children.
    ThresholdOutOfRange,
    /// The first child of an `if_else` or `memory_if_else` is not a `cond`.
    NotACondition,
    /// A tree was running when it was given to `subtree`, or had not been halted since a panic.
    RunningSubtree,
    /// The tree has more than 4,096 nodes. A subtree counts as one.
    TooManyNodes,
    /// The tree has more than 128 levels, those of dynamic subtrees included. The root is the first.
    TooDeep,
    /// More than 24 `parallel`, `race` or `custom` nodes are nested.
    TooManyConcurrentLevels,
    /// A `random_selector`, `random_sequence` or `utility_selector` has more than 64 children.
    TooManyRandomChildren,
    /// A node uses a variable that no node above it declares.
    UnknownVariable,
    /// A node uses a variable as another type than it was declared with.
    WrongVariableType,
    /// One call gets the same variable twice, and at least once as mutable.
    VariableBorrowedTwice,
    /// A variable is passed as mutable inside a `finally` that has it as an argument.
    CleanUpArgumentMutated,
    /// The variable of a `with_latest` is passed as mutable.
    LatestVariableMutated,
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
    variable: Option<Box<VariableFault>>,
}

/// The variable that a [`BuildError`] is about.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct VariableFault {
    pub name: Text,
    pub used_as: &'static str,
    /// Empty unless the types differ.
    pub declared_as: &'static str,
    /// A name in scope that is spelled almost alike, if this one is unknown.
    pub nearest: Option<Text>,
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
        Self { kind, node: None, path: Vec::new(), label: None, variable: None }
    }

    pub(super) fn of_node(kind: BuildErrorKind, node: Kind) -> Self {
        Self { node: Some(node), ..Self::of_tree(kind) }
    }

    pub(super) fn of_variable(kind: BuildErrorKind, node: Kind, variable: VariableFault) -> Self {
        Self { variable: Some(Box::new(variable)), ..Self::of_node(kind, node) }
    }

    /// The error as the parent of the child `index` sees it.
    pub(super) fn in_child(mut self, index: usize) -> Self {
        if self.node.is_some() {
            self.path.insert(0, index);
        }
        if self.path.len() < MAX_LEVELS { self } else { Self::of_tree(BuildErrorKind::TooDeep) }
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
        let none = VariableFault::default();
        let VariableFault { name, used_as, declared_as, nearest } =
            self.variable.as_deref().unwrap_or(&none);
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
            BuildErrorKind::TooManyRandomChildren => {
                write!(f, " has more than {MAX_ORDERED_CHILDREN} children: put some in groups")
            }
            BuildErrorKind::UnknownVariable => {
                write!(f, " uses `{name}`, which is not in scope: ")?;
                match nearest {
                    Some(nearest) => write!(f, "did you mean `{nearest}`?"),
                    None => f.write_str("declare it in a `with` above"),
                }
            }
            BuildErrorKind::WrongVariableType => {
                write!(f, " uses `{name}` as `{used_as}`, but it is declared as `{declared_as}`")
            }
            BuildErrorKind::VariableBorrowedTwice => {
                write!(f, " passes `{name}` twice, once as mutable: pass it only once")
            }
            BuildErrorKind::LatestVariableMutated => write!(
                f,
                " passes `{name}` as mutable, but `with_latest` compares it with each new value: \
                 change a copy"
            ),
            BuildErrorKind::CleanUpArgumentMutated => write!(
                f,
                " passes `{name}` as mutable, but the `finally` above has already cloned it: \
                 fill it before the `finally`"
            ),
        }
    }
}

impl core::error::Error for BuildError {}
