//! A node that is not yet in a tree.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::boxed::Branch;
use super::depth::Depth;
use super::error::{BuildError, BuildErrorKind, MAX_NODES};
use super::mentions::Mention;
use super::operands::Operands;
use super::outline::{Outline, Row, Text};
use crate::inspect::{self, Kind};

/// A node with all its children, to be given to another node or to
/// [`DynTree::new`](super::DynTree::new).
///
/// `C` is the context, and `'a` is how long the borrows of its closures last. A node that is not
/// valid keeps its error for `DynTree::new` to return.
#[must_use = "a node does nothing until it is in a `DynTree`"]
pub struct Node<'a, C: ?Sized>(
    // Boxed, since a debug build gives each node of one expression its own room on the stack.
    pub(super) Box<Result<ValidNode<'a, C>, BuildError>>,
);

/// A valid node. It is within the limits, so nothing that recurses over it can go deep.
pub(super) struct ValidNode<'a, C: ?Sized> {
    pub branch: Branch<'a, C>,
    pub outline: Outline,
    pub depth: Depth,
}

impl<C: ?Sized> Node<'_, C> {
    /// Names the node for traces and diagrams, as `label: node` does.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        match &mut *self.0 {
            Ok(valid) => valid.outline.root().label = label.into().into(),
            Err(error) => error.offer_label(label.into()),
        }
        self
    }

    /// Sets the [name](inspect::Node::name) of a leaf, a `custom` or a `finally`.
    ///
    /// The default is the name of its function or type. A closure has none.
    pub fn name(self, name: impl Into<String>) -> Self {
        self.named(name.into())
    }

    /// Sets the [text](inspect::Node::arm) that shows why its parent chooses it.
    ///
    /// The default is its index in a `switch`, its score or its weight.
    pub fn arm(self, arm: impl Into<String>) -> Self {
        self.edit(|row| row.arm = arm.into().into())
    }

    pub(super) fn named(self, name: impl Into<Text>) -> Self {
        self.edit(|row| row.name = name.into())
    }

    pub(super) fn with_parameter(self, parameter: impl Into<Text>) -> Self {
        self.edit(|row| row.parameter = parameter.into())
    }

    /// Shows `operands` as its parameter, and records the variables in them.
    pub(super) fn with_operands(self, operands: Operands) -> Self {
        self.with_parameter(operands.text).mentioning(operands.mentions)
    }

    pub(super) fn mentioning(mut self, mentions: Vec<Mention>) -> Self {
        if let Ok(valid) = &mut *self.0 {
            valid.outline.mention(mentions);
        }
        self
    }

    pub(super) fn with_default_arm(self, arm: impl Into<Text>) -> Self {
        self.edit(|row| {
            if row.arm.is_empty() {
                row.arm = arm.into();
            }
        })
    }

    pub(super) fn is(&self, kind: Kind) -> bool {
        matches!(&*self.0, Ok(valid) if valid.outline.kind() == kind)
    }

    fn edit(mut self, change: impl FnOnce(&mut Row)) -> Self {
        if let Ok(valid) = &mut *self.0 {
            change(valid.outline.root());
        }
        self
    }

    pub(super) fn invalid(kind: BuildErrorKind, node: Kind) -> Self {
        Self(Box::new(Err(BuildError::of_node(kind, node))))
    }
}

impl<'a, C: ?Sized> Node<'a, C> {
    #[track_caller]
    pub(super) fn leaf(kind: Kind, name: &'static str, branch: Branch<'a, C>) -> Self {
        let valid = ValidNode {
            branch,
            outline: Outline::new(kind),
            depth: Depth::default().with_parent(kind),
        };
        Self(Box::new(Ok(valid))).named(name)
    }

    #[track_caller]
    pub(super) fn decorator(
        kind: Kind,
        child: Self,
        make: impl FnOnce(Branch<'a, C>) -> Branch<'a, C>,
    ) -> Self {
        Self::composite(kind, [child], |mut children| make(children.remove(0)))
    }

    /// `make` gets at least one child.
    #[track_caller]
    pub(super) fn composite(
        kind: Kind,
        children: impl IntoIterator<Item = Self>,
        make: impl FnOnce(Vec<Branch<'a, C>>) -> Branch<'a, C>,
    ) -> Self {
        Self::checked(kind, children, |children| Ok(make(children)))
    }

    /// A composite whose `make` can find a fault.
    #[track_caller]
    pub(super) fn checked(
        kind: Kind,
        children: impl IntoIterator<Item = Self>,
        make: impl FnOnce(Vec<Branch<'a, C>>) -> Result<Branch<'a, C>, BuildErrorKind>,
    ) -> Self {
        let mut outline = Outline::new(kind);
        let collected = collect_children(&mut outline, &mut children.into_iter());
        Self(Box::new(collected.and_then(|(children, depth)| {
            Ok(ValidNode {
                branch: make(children).map_err(|fault| BuildError::of_node(fault, kind))?,
                outline,
                depth,
            })
        })))
    }
}

/// Takes children until they end or break a limit, so even an endless iterator gives an answer.
fn collect_children<'a, C: ?Sized>(
    outline: &mut Outline,
    nodes: &mut dyn Iterator<Item = Node<'a, C>>,
) -> Result<(Vec<Branch<'a, C>>, Depth), BuildError> {
    let mut children = Vec::with_capacity(nodes.size_hint().0.min(MAX_NODES));
    let mut below = Depth::default();
    for (index, node) in nodes.enumerate() {
        let valid = (*node.0).map_err(|error| error.in_child(index))?;
        if outline.own_nodes() + valid.outline.own_nodes() > MAX_NODES {
            return Err(BuildError::of_tree(BuildErrorKind::TooManyNodes));
        }
        below = below.max(valid.depth);
        outline.add_child(valid.outline);
        children.push(valid.branch);
    }
    let kind = outline.kind();
    if children.is_empty() {
        return Err(BuildError::of_node(BuildErrorKind::NoChildren, kind));
    }
    let depth = below.with_parent(kind).check().map_err(BuildError::of_tree)?;
    Ok((children, depth))
}

impl<C: ?Sized> fmt::Debug for Node<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Ok(valid) => write!(f, "Node({})", inspect::Node::new(&valid.outline, 0)),
            Err(error) => write!(f, "Node({error:?})"),
        }
    }
}
