//! The shape of a tree that is known only at run time.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::vec::Vec;

#[cfg(feature = "replay")]
use super::handle::Token;
use super::table::Table;
use super::{Description, Kind, Shape};
use crate::number::Number;

pub type Text = Cow<'static, str>;

/// What observers and diagrams know of one node. Text that it lacks is empty.
pub struct OwnedNode {
    pub kind: Kind,
    pub is_constant: bool,
    pub name: Text,
    /// Boxed, since most nodes have none.
    notes: Option<Box<Notes>>,
    file: Text,
    line: u32,
    /// The nodes below a `subtree` from a macro, which may be too many to copy.
    pub table: Option<&'static Table>,
}

#[derive(Default)]
pub struct Notes {
    pub label: Text,
    pub parameter: Text,
    pub arm: Text,
    #[cfg(feature = "testing")]
    operands: Vec<Option<Number>>,
    #[cfg(feature = "testing")]
    awaits: bool,
    #[cfg(feature = "testing")]
    has_case_for_all: bool,
}

impl OwnedNode {
    pub fn new(kind: Kind, file: Text, line: u32) -> Self {
        Self {
            kind,
            is_constant: false,
            name: Text::default(),
            notes: None,
            file,
            line,
            table: None,
        }
    }

    /// Sets its label, name, parameter and arm.
    #[cfg(any(feature = "files", feature = "replay"))]
    pub fn with_text(self, [label, name, parameter, arm]: [Text; 4]) -> Self {
        let has_notes = !(label.is_empty() && parameter.is_empty() && arm.is_empty());
        #[allow(clippy::needless_update)] // With the feature `testing` it has more fields.
        let notes =
            has_notes.then(|| Box::new(Notes { label, parameter, arm, ..Notes::default() }));
        Self { name, notes, ..self }
    }

    /// Keeps its next operand for tests, or that the operand is not fixed.
    #[cfg_attr(not(feature = "testing"), allow(unused_variables, clippy::unused_self))]
    pub fn add_operand(&mut self, fixed: Option<Number>) {
        #[cfg(feature = "testing")]
        self.notes().operands.push(fixed);
    }

    /// Tells tests whether a `switch` always finds a case.
    #[cfg(all(feature = "files", feature = "testing"))]
    pub fn set_has_case_for_all(&mut self, has_case_for_all: bool) {
        self.notes().has_case_for_all = has_case_for_all;
    }

    pub fn notes(&mut self) -> &mut Notes {
        self.notes.get_or_insert_default()
    }
}

struct Placed {
    node: OwnedNode,
    number: u32,
    parent: Option<u32>,
    size: u32,
}

/// The nodes of a tree, added in pre-order: each is opened, gets its children, and is closed.
#[derive(Default)]
pub struct OwnedShape {
    nodes: Vec<Placed>,
    /// The number that the next node gets.
    next: u32,
    /// The number of the innermost node that is open.
    open: Option<u32>,
    #[cfg(feature = "replay")]
    token: Token,
}

impl OwnedShape {
    pub fn with_capacity(nodes: usize) -> Self {
        Self { nodes: Vec::with_capacity(nodes), ..Self::default() }
    }

    /// How many nodes it has so far, with those in tables.
    #[cfg(feature = "files")]
    pub fn len(&self) -> usize {
        self.next as usize
    }

    /// Adds a node as the next child of the innermost open one, and gives its number.
    pub fn open(&mut self, node: OwnedNode) -> u32 {
        let (number, below) = (self.next, node.table.map_or(0, |table| table.describe(0).size));
        self.next = number.saturating_add(1).saturating_add(below);
        self.nodes.push(Placed { node, number, parent: self.open.replace(number), size: 1 });
        number
    }

    /// Closes the innermost open node.
    pub fn close(&mut self) {
        let index = self.index_holding(self.open.unwrap_or_default());
        let placed = &mut self.nodes[index];
        (placed.size, self.open) = (self.next - placed.number, placed.parent);
    }

    /// Adds a whole shape as the next child.
    pub fn append(&mut self, child: Self) {
        let (base, open) = (self.next, self.open);
        self.next = base.saturating_add(child.next);
        self.nodes.extend(child.nodes.into_iter().map(|placed| Placed {
            number: base.saturating_add(placed.number),
            parent: placed.parent.map(|parent| base.saturating_add(parent)).or(open),
            ..placed
        }));
    }

    /// The index of the node with this number, or of the `subtree` whose table holds it.
    fn index_holding(&self, number: u32) -> usize {
        match self.nodes.get(number as usize) {
            // No table comes before it, which spares the search.
            Some(placed) if placed.number == number => number as usize,
            _ => self.nodes.partition_point(|placed| placed.number <= number) - 1,
        }
    }

    /// A shape that has `root` as its node 0.
    #[cfg(feature = "replay")]
    pub fn copy_of(root: super::Node<'_>) -> Self {
        let nodes = root.walk().map(|node| {
            let own = node.describe();
            let text =
                [own.label, own.name, own.parameter, own.arm].map(|it| Text::Owned(it.into()));
            let mut copy =
                OwnedNode::new(own.kind, Text::Owned(own.file.into()), own.line).with_text(text);
            copy.is_constant = own.is_constant;
            #[cfg(feature = "testing")]
            if own.known.awaits || !own.known.operands.is_empty() {
                let notes = copy.notes();
                (notes.operands, notes.awaits) = (own.known.operands.into(), own.known.awaits);
                notes.has_case_for_all = !own.known.may_match_nothing;
            }
            let parent = own.parent.and_then(|parent| parent.checked_sub(root.id()));
            Placed { node: copy, number: node.id() - root.id(), parent, size: own.size }
        });
        Self { nodes: nodes.collect(), next: root.describe().size, ..Self::default() }
    }
}

impl Shape for OwnedShape {
    fn describe(&self, id: u32) -> Description<'_> {
        let &Placed { ref node, number, parent, size } = &self.nodes[self.index_holding(id)];
        if let Some(table) = node.table.filter(|_| number < id) {
            let inner = table.describe(id - number - 1);
            let parent = inner.parent.map_or(number, |parent| number + 1 + parent);
            return Description { parent: Some(parent), ..inner };
        }
        Description { parent, size, ..node.describe(0) }
    }

    #[cfg(feature = "replay")]
    fn token(&self) -> Option<&Token> {
        Some(&self.token)
    }
}

/// A shape of this one node, without its parent or children.
impl Shape for OwnedNode {
    fn describe(&self, _: u32) -> Description<'_> {
        let notes = self.notes.as_deref();
        Description {
            kind: self.kind,
            is_constant: self.is_constant,
            parent: None,
            size: 1,
            label: notes.map_or("", |it| &it.label),
            name: &self.name,
            parameter: notes.map_or("", |it| &it.parameter),
            arm: notes.map_or("", |it| &it.arm),
            file: &self.file,
            line: self.line,
            #[cfg(feature = "testing")]
            known: notes.map_or_else(super::Known::default, |it| super::Known {
                operands: &it.operands,
                awaits: it.awaits,
                may_match_nothing: !it.has_case_for_all,
            }),
        }
    }
}
