//! A node that has no parent yet, and the program that a whole tree of them becomes.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::host::{Boxed, Boxes, Sources};
use crate::dynamic::engine::{self, NONE, Node, Operands, Positions, Program};
use crate::inspect::Kind;

pub(super) type Own<'a, C> = Box<dyn Boxed<C> + 'a>;

/// A node with all its children.
pub struct Branch<'a, C: ?Sized>(
    // Boxed, since a debug build gives each node of one expression its own room on the stack.
    pub(super) Box<Parts<'a, C>>,
);

pub(super) struct Parts<'a, C: ?Sized> {
    kind: Kind,
    own: Option<Own<'a, C>>,
    pub operands: Operands<Own<'a, C>>,
    pub sources: Sources<C>,
    children: Vec<Branch<'a, C>>,
    /// How many nodes a guest has in the shape, and whether it may protect.
    guest: Option<(u32, bool)>,
    pub positions: Positions,
}

impl<'a, C: ?Sized> Branch<'a, C> {
    pub(super) fn new(kind: Kind, children: Vec<Self>) -> Self {
        let (operands, sources) = (Operands::default(), Sources::NONE);
        Self(Box::new(Parts {
            kind,
            own: None,
            operands,
            sources,
            children,
            guest: None,
            positions: Positions::None,
        }))
    }

    pub(super) fn holding(mut self, own: impl Boxed<C> + 'a) -> Self {
        self.0.own = Some(Box::new(own));
        self
    }

    pub(super) fn with_value(mut self, value: Option<engine::Value<Own<'a, C>>>) -> Self {
        self.0.operands.value = value;
        self
    }

    pub(in crate::dynamic) fn guest(own: impl Boxed<C> + 'a, size: u32, may_protect: bool) -> Self {
        let mut branch = Self::new(Kind::Subtree, Vec::new()).holding(own);
        branch.0.guest = Some((size, may_protect));
        branch
    }

    pub(in crate::dynamic) fn into_program(self) -> (Program<u32>, Boxes<'a, C>) {
        let mut boxes = Boxes { all: Vec::new(), sources: Sources::NONE };
        let mut nodes = Vec::with_capacity(self.count());
        self.flatten(&mut 0, &mut nodes, &mut boxes);
        boxes.all.shrink_to_fit();
        (Program::new(nodes, |&index| index), boxes)
    }

    fn count(&self) -> usize {
        1 + self.0.children.iter().map(Self::count).sum::<usize>()
    }

    #[allow(clippy::cast_possible_truncation)] // A tree has at most 4,096 nodes.
    fn flatten(self, number: &mut u32, nodes: &mut Vec<Node<u32>>, boxes: &mut Boxes<'a, C>) {
        let Parts { kind, own, operands, sources, children, guest, positions } = *self.0;
        boxes.sources.now = boxes.sources.now.or(sources.now);
        boxes.sources.draw = boxes.sources.draw.or(sources.draw);
        let mut add = |own| {
            boxes.all.push(own);
            boxes.all.len() as u32 - 1
        };
        let mut node = Node::new(kind, *number, own.map_or(NONE, &mut add));
        if operands.value.is_some() || !operands.arms.is_empty() {
            let mut value = |value| match value {
                engine::Value::Fixed(fixed) => engine::Value::Fixed(fixed),
                engine::Value::Read(own) => engine::Value::Read(add(own)),
            };
            node.operands = Some(Box::new(Operands {
                value: operands.value.map(&mut value),
                high: operands.high.map(&mut value),
                arms: operands.arms.into_iter().map(value).collect(),
            }));
        }
        let (below, may_protect) = guest.unwrap_or_default();
        (node.is_guest, node.may_protect) = (guest.is_some(), may_protect);
        node.positions = positions;
        *number = number.saturating_add(1).saturating_add(below);
        let id = nodes.len();
        nodes.push(node);
        for child in children {
            child.flatten(number, nodes, boxes);
        }
        nodes[id].end = nodes.len() as u32;
    }
}
