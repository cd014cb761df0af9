//! A checked tree: what `check` makes, and `lower` and `generate` read.

use std::ops::{Index, Range};
use std::time::Duration;

use proc_macro2::extra::DelimSpan;
use proc_macro2::{Span, TokenStream};

use crate::kind::{self, Children, Kind, Operand};
use crate::syntax::type_text;

/// A node's number in pre-order.
pub type NodeId = usize;

pub const MAX_NODES: usize = 4096;
pub const MAX_LEVELS: usize = 128;
pub const MAX_CONCURRENT_LEVELS: usize = 24;

pub struct Tree {
    pub nodes: Vec<Node>,
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl Tree {
    /// The node `id` and all below it.
    pub fn branch(&self, id: NodeId) -> Range<NodeId> {
        id..self[id].end
    }

    pub fn subtrees(&self) -> impl Iterator<Item = NodeId> {
        (0..self.nodes.len()).filter(|&id| self[id].operand() == Operand::Subtree)
    }

    /// The first node that needs the trait, where rustc is to report a context that lacks it.
    pub fn first_to_need(&self, need: Need) -> Option<&Node> {
        self.nodes.iter().find(|node| node.needs(need))
    }
}

pub struct Node {
    pub kind: Kind,
    /// Of the keyword.
    pub span: Span,
    pub label: Option<String>,
    pub arm: Option<Arm>,
    pub operands: Operands,
    /// The root is its own parent.
    pub parent: NodeId,
    pub children: Vec<NodeId>,
    /// The node after its last descendant.
    pub end: NodeId,
}

/// What was written for a node's [`Operand`].
#[derive(Default)]
pub struct Operands {
    /// Of a task, a subtree or a control.
    pub rust_type: Option<TokenStream>,
    pub value: Option<Value>,
}

/// A trait that a node asks of the context.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Need {
    Clock,
    Random,
}

impl Node {
    pub fn operand(&self) -> Operand {
        self.kind.facts().operand
    }

    pub fn value(&self) -> Option<&Value> {
        self.operands.value.as_ref()
    }

    /// Its score or weight.
    pub fn arm_value(&self) -> Option<&Value> {
        match self.arm.as_ref()? {
            Arm::Value(value) => Some(value),
            Arm::Pattern(_) => None,
        }
    }

    /// The type or the function that it is known by, as written. Empty if it has none.
    pub fn name(&self) -> String {
        let function =
            self.value().filter(|value| matches!(value.role, Role::Condition | Role::Action));
        let rust_type = self.operands.rust_type.as_ref().map(type_text);
        rust_type.or(function.map(|function| function.text.clone())).unwrap_or_default()
    }

    /// Its count or duration, or what it matches, as written. Empty if it has none.
    pub fn parameter(&self) -> String {
        let value = self.value().filter(|value| matches!(value.role, Role::Number(_) | Role::Case));
        value.map(|value| value.text.clone()).unwrap_or_default()
    }

    pub fn needs(&self, need: Need) -> bool {
        match need {
            Need::Clock => self.operand() == Operand::Duration,
            Need::Random => self.kind.facts().children == Children::Arms(kind::Arm::Weight),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finished {
    Success,
    Failure,
}

/// What a parent chooses the node by.
pub enum Arm {
    Pattern(TokenStream),
    Value(Value),
}

/// Anything that the tree gets from the user: a number, a leaf's answer, a new task.
pub struct Value {
    /// Unique within the tree.
    pub id: usize,
    pub role: Role,
    pub source: Source,
    /// As written.
    pub text: String,
}

/// What a value is for, which decides its type.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Condition,
    Action,
    /// The index of the child whose pattern matches.
    Case,
    /// A new value of the node's type.
    Task,
    Control,
    Number(Unit),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Count,
    /// The `k` of a `parallel` with this many children.
    Quorum(usize),
    Weight,
    Score,
    Duration,
}

pub enum Source {
    Integer(u32),
    Score(f32),
    Duration(Duration),
    Constant {
        inside: TokenStream,
        braces: DelimSpan,
    },
    /// The user's tokens, unparsed, so that a half-typed expression still gets completions.
    Function(TokenStream),
    Default,
}

impl Value {
    pub fn integer(&self) -> Option<u32> {
        if let Source::Integer(integer) = self.source { Some(integer) } else { None }
    }

    pub fn function(&self) -> Option<&TokenStream> {
        if let Source::Function(function) = &self.source { Some(function) } else { None }
    }
}
