//! A tree's nodes, as they were written.

#[cfg(feature = "replay")]
pub(crate) mod handle;
#[cfg(feature = "alloc")]
pub(crate) mod owned;
mod path;
pub(crate) mod table;

use core::{fmt, iter};

pub use bt_kinds::Kind;
pub use path::Path;

/// A tree's nodes by their number in pre-order, those of its subtrees included.
pub trait Shape: Sync {
    /// The node `id`, which is less than the root's `size`.
    fn describe(&self, id: u32) -> Description<'_>;

    /// What stands for a shape that can be freed. One that is `static` needs none.
    #[cfg(feature = "replay")]
    fn token(&self) -> Option<&handle::Token> {
        None
    }
}

/// One node of a [`Shape`]. Text that the node lacks is empty, and an unknown line is 0.
#[derive(Clone, Copy)]
pub struct Description<'a> {
    pub(crate) kind: Kind,
    /// Whether it is a `with` whose variable is the same in every run. Only saves and reloads read this.
    #[cfg_attr(not(any(feature = "files", feature = "serde")), allow(dead_code))]
    pub(crate) is_constant: bool,
    pub(crate) parent: Option<u32>,
    pub(crate) size: u32,
    pub(crate) label: &'a str,
    pub(crate) name: &'a str,
    pub(crate) parameter: &'a str,
    pub(crate) arm: &'a str,
    pub(crate) file: &'a str,
    pub(crate) line: u32,
    #[cfg(feature = "testing")]
    pub(crate) known: Known<'a>,
}

/// What a test must know of a node in order to run it without the user's code.
#[cfg(feature = "testing")]
#[derive(Clone, Copy, Default)]
pub struct Known<'a> {
    /// Each operand that the interpreter reads, if it is always the same.
    pub operands: &'a [Option<crate::number::Number>],
    /// It is a `with` or a `with_some` whose value comes from a future.
    pub awaits: bool,
    /// It is a `switch` whose cases rustc has not checked.
    pub may_match_nothing: bool,
}

/// One node of a tree's shape. A `subtree` node has the root of that tree as its only child.
///
/// It displays as written, without its children: `attack: sequence`, `task(Chase)`, `retry<3>`.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    shape: &'a dyn Shape,
    id: u32,
}

fn present(text: &str) -> Option<&str> {
    (!text.is_empty()).then_some(text)
}

impl<'a> Node<'a> {
    pub(crate) fn new(shape: &'a dyn Shape, id: u32) -> Self {
        Self { shape, id }
    }

    pub(crate) fn with_id(self, id: u32) -> Self {
        Self { id, ..self }
    }

    pub(crate) fn id(self) -> u32 {
        self.id
    }

    pub(crate) fn describe(self) -> Description<'a> {
        self.shape.describe(self.id)
    }

    /// Whether the node `id` is this one or below it.
    pub(crate) fn contains(self, id: u32) -> bool {
        id >= self.id && id - self.id < self.describe().size
    }

    /// Its number in the whole tree: 0 for the root, and then in the order of writing.
    #[must_use]
    pub fn index(self) -> usize {
        self.id as usize
    }

    /// Which node of the language it is.
    #[must_use]
    pub fn kind(self) -> Kind {
        self.describe().kind
    }

    /// The `label` of `label: node`.
    #[must_use]
    pub fn label(self) -> Option<&'a str> {
        present(self.describe().label)
    }

    /// The function of a `cond`, `act` or `finally`, or the type of a `task`, `subtree` or `custom`.
    #[must_use]
    pub fn name(self) -> Option<&'a str> {
        present(self.describe().name)
    }

    /// Its count, duration or arguments, the variable that it declares, or the `from(..)` of a
    /// `switch`.
    #[must_use]
    pub fn parameter(self) -> Option<&'a str> {
        present(self.describe().parameter)
    }

    /// The pattern, score or weight by which its parent chooses it.
    #[must_use]
    pub fn arm(self) -> Option<&'a str> {
        present(self.describe().arm)
    }

    /// The source file and line where it was written.
    #[must_use]
    pub fn location(self) -> Option<(&'a str, u32)> {
        let Description { file, line, .. } = self.describe();
        Some((present(file)?, line))
    }

    /// The node above it.
    #[must_use]
    pub fn parent(self) -> Option<Self> {
        Some(self.with_id(self.describe().parent?))
    }

    /// The nodes directly below it, left to right.
    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let end = self.id + self.describe().size;
        let child = move |id| (id < end).then_some(self.with_id(id));
        iter::successors(child(self.id + 1), move |last| child(last.id + last.describe().size))
    }

    /// This node and all below it, in the order of [`index`](Self::index).
    #[must_use]
    pub fn walk(self) -> impl ExactSizeIterator<Item = Node<'a>> + Clone {
        (self.id..self.id + self.describe().size).map(move |id| self.with_id(id))
    }

    /// The way here from the root, such as `chase > Chase`.
    #[must_use]
    pub fn path(self) -> Path<'a> {
        Path(self)
    }
}

impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(label) = self.label() {
            write!(f, "{label}: ")?;
        }
        match (self.kind(), self.name(), self.parameter()) {
            (kind @ Kind::Custom, Some(text), _) | (kind, None, Some(text)) => {
                write!(f, "{kind}<{text}>")
            }
            (kind, Some(name), Some(arguments)) => write!(f, "{kind}({name}, {arguments})"),
            (kind, Some(name), None) => write!(f, "{kind}({name})"),
            (kind, None, None) => write!(f, "{kind}"),
        }
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{} {self}", self.id)
    }
}
