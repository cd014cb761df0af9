//! A node that is not yet in a tree.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::panic::Location;

use bt_kinds::limits::MAX_NODES;

use super::depth::Depth;
use super::error::{BuildError, BuildErrorKind};
use super::parts::{ClockAndRandom, Part, Slot};
use super::variables::Mention;
use super::written::Written;
use crate::inspect::{self, Kind};
use crate::number::Number;
use crate::shape::owned::{OwnedNode, OwnedShape, Text};

/// A node with all its children, to be given to another node or to
/// [`DynTree::new`](super::DynTree::new).
///
/// `C` is the context, and `'a` is how long the borrows of its closures last. A node that is not
/// valid keeps its error for `DynTree::new` to return.
#[must_use = "a node does nothing until it is in a `DynTree`"]
pub struct Node<'a, C: ?Sized>(
    // Boxed, since a debug build gives each node of one expression its own room on the stack.
    pub(super) Box<Result<Draft<'a, C>, BuildError>>,
);

/// A valid node. It is within the limits, so nothing that recurses over it can go deep.
pub(super) struct Draft<'a, C: ?Sized> {
    pub shape: OwnedNode,
    /// Its leaf's function, or what makes its variable, control, guest or clean-up.
    pub own: Unresolved<'a, C>,
    pub operands: Vec<Unresolved<'a, C>>,
    pub declaration: Option<Declaration>,
    pub guest: Option<GuestFacts>,
    pub clock_and_random: ClockAndRandom<C>,
    pub children: Vec<Self>,
    /// How many nodes it has, if each subtree counts as one.
    pub nodes: usize,
    pub depth: Depth,
}

/// A function of the user whose variables are known only by name so far.
pub struct Unresolved<'a, C: ?Sized> {
    pub(super) part: Box<dyn Part<C> + 'a>,
    pub(super) mentions: Vec<Mention>,
}

/// A count, case, duration, score or weight.
pub(super) struct Operand<'a, C: ?Sized> {
    pub read: Unresolved<'a, C>,
    pub text: String,
    pub fixed: Option<Number>,
}

pub(super) struct Declaration {
    pub variable: Mention,
    pub slot: Slot,
    /// Whether its first value is the same in every run.
    pub is_fixed: bool,
}

pub(super) struct GuestFacts {
    pub may_protect: bool,
    /// The guest's nodes. Empty if it comes from a macro, and so has a static table.
    pub shape: OwnedShape,
}

impl<C: ?Sized> Node<'_, C> {
    /// Names the node for traces and diagrams, as `label: node` does.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        match &mut *self.0 {
            Ok(draft) => draft.shape.notes().label = label.into().into(),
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
        self.edit(|draft| draft.shape.notes().arm = arm.into().into())
    }

    pub(super) fn named(self, name: impl Into<Text>) -> Self {
        self.edit(|draft| draft.shape.name = name.into())
    }

    pub(super) fn with_parameter(self, parameter: impl Into<Text>) -> Self {
        let parameter = parameter.into();
        if parameter.is_empty() {
            return self;
        }
        self.edit(|draft| draft.shape.notes().parameter = parameter)
    }

    pub(super) fn with_default_arm(self, arm: impl Into<Text>) -> Self {
        self.edit(|draft| {
            if draft.shape.notes().arm.is_empty() {
                draft.shape.notes().arm = arm.into();
            }
        })
    }

    pub(super) fn invalid(fault: BuildErrorKind, kind: Kind) -> Self {
        Self(Box::new(Err(BuildError::of_node(fault, kind))))
    }
}

impl<'a, C: ?Sized> Node<'a, C> {
    #[track_caller]
    pub(super) fn leaf(kind: Kind) -> Self {
        let location = Location::caller();
        Self(Box::new(Ok(Draft {
            shape: OwnedNode::new(kind, location.file().into(), location.line()),
            own: Unresolved { part: Box::new(()), mentions: Vec::new() },
            operands: Vec::new(),
            declaration: None,
            guest: None,
            clock_and_random: ClockAndRandom::NONE,
            children: Vec::new(),
            nodes: 1,
            depth: Depth::default().with_parent(kind),
        })))
    }

    #[track_caller]
    pub(super) fn parent(kind: Kind, children: impl IntoIterator<Item = Self>) -> Self {
        Self::leaf(kind).try_edit(|draft| draft.adopt(&mut children.into_iter()))
    }

    /// Gives it the user's function or value, whose arguments it shows as its parameter.
    pub(super) fn holding(self, part: Box<dyn Part<C> + 'a>, arguments: Written) -> Self {
        let own = Unresolved { part, mentions: arguments.mentions };
        self.with_parameter(arguments.text).edit(|draft| draft.own = own)
    }

    pub(super) fn with_operand(self, Operand { read, text, fixed }: Operand<'a, C>) -> Self {
        self.with_parameter(text).edit(|draft| draft.add_operand(read, fixed))
    }

    /// Makes it invalid unless its children are as `holds` wants them.
    pub(super) fn require(
        self,
        holds: impl FnOnce(&[Draft<'a, C>]) -> bool,
        fault: BuildErrorKind,
    ) -> Self {
        self.try_edit(|draft| {
            holds(&draft.children).then_some(()).ok_or(BuildError::of_node(fault, draft.shape.kind))
        })
    }

    pub(super) fn edit(mut self, change: impl FnOnce(&mut Draft<'a, C>)) -> Self {
        if let Ok(draft) = &mut *self.0 {
            change(draft);
        }
        self
    }

    pub(super) fn try_edit(
        mut self,
        change: impl FnOnce(&mut Draft<'a, C>) -> Result<(), BuildError>,
    ) -> Self {
        if let Ok(Err(error)) = (*self.0).as_mut().map(change) {
            *self.0 = Err(error);
        }
        self
    }
}

impl<'a, C: ?Sized> Draft<'a, C> {
    pub fn add_operand(&mut self, read: Unresolved<'a, C>, fixed: Option<Number>) {
        self.operands.push(read);
        self.shape.add_operand(fixed);
    }

    /// Takes children until they end or break a limit, so even an endless iterator gives an answer.
    fn adopt(&mut self, children: &mut dyn Iterator<Item = Node<'a, C>>) -> Result<(), BuildError> {
        let mut below = Depth::default();
        self.children.reserve_exact(children.size_hint().0.min(MAX_NODES));
        for (index, child) in children.enumerate() {
            let child = (*child.0).map_err(|error| error.in_child(index))?;
            self.nodes += child.nodes;
            if self.nodes > MAX_NODES {
                return Err(BuildError::of_tree(BuildErrorKind::TooManyNodes));
            }
            below = below.max(child.depth);
            self.children.push(child);
        }
        if self.children.is_empty() {
            return Err(BuildError::of_node(BuildErrorKind::NoChildren, self.shape.kind));
        }
        self.depth = below.with_parent(self.shape.kind).check().map_err(BuildError::of_tree)?;
        Ok(())
    }
}

impl<C: ?Sized> fmt::Debug for Node<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Ok(draft) => write!(f, "Node({})", inspect::Node::new(&draft.shape, 0)),
            Err(error) => write!(f, "Node({error:?})"),
        }
    }
}
