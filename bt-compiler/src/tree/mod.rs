//! A checked tree: what `check` makes, and `lower` and `generate` read.

#[cfg(any(feature = "files", feature = "serde"))]
mod format_2;
#[cfg(any(feature = "files", feature = "serde"))]
mod hashes;
mod sleep;
mod value;
mod variable;

use std::iter;
use std::ops::{Index, Range};

use bt_kinds::{self as kind, Children, Kind, Operand};
use proc_macro2::{Span, TokenStream};

pub use value::{Argument, Role, Source, Unit, Value};
pub use variable::{Borrow, Owner, Use, Variable, VariableId, VariableType};

use crate::syntax::{expression_text, type_text};

/// A node's number in pre-order.
pub type NodeId = usize;

#[derive(Clone)]
pub struct Tree {
    pub nodes: Vec<Node>,
    /// The parameters come first.
    pub variables: Vec<Variable>,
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

    /// From its parent up to the root.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(Some(id), |&node| (node > 0).then(|| self[node].parent)).skip(1)
    }

    /// The variables that the nodes use, and that are declared outside them.
    pub fn borrows(&self, nodes: Range<NodeId>) -> Vec<Borrow> {
        let uses = self.nodes[nodes.clone()].iter().flat_map(Node::uses);
        let uses = uses.map(|used| Use { variable: self.origin(used.variable), ..used.clone() });
        let is_outside = |used: &Use| !matches!(self.variables[used.variable].owner, Owner::Node(owner) if nodes.contains(&owner));
        Borrow::all(&uses.filter(is_outside).collect::<Vec<_>>())
    }

    /// The variable itself, or the one that has been lent to it.
    pub fn origin(&self, variable: VariableId) -> VariableId {
        self.variables[variable].lent.as_ref().map_or(variable, |it| self.origin(it.variable))
    }

    /// Whether the node declares a variable that will be the same in its next run. For a
    /// `resume_for_each` that holds if this one is halted or fails.
    pub fn has_constant_variable(&self, id: NodeId) -> bool {
        let (Some(variable), Some(value)) = (self[id].operands.variable, self[id].value()) else {
            return false;
        };
        let mut uses = self.nodes[self.branch(id)].iter().flat_map(Node::uses);
        (value.is_fixed() || self[id].kind == Kind::ResumeForEach)
            && !uses.any(|used| used.variable == variable && used.is_mutable)
    }

    /// If the node holds a fixed value for a subtree, that subtree and the index of the parameter.
    /// The value is the same in the next run unless that is a `&mut`, which only rustc can tell.
    pub fn constant_argument(&self, id: NodeId) -> Option<(NodeId, usize)> {
        let variable = &self.variables[self[id].operands.variable?];
        let VariableType::OfParameter { index, .. } = variable.rust_type else {
            return None;
        };
        let subtree = self.branch(id).find(|&node| self[node].kind == Kind::Subtree)?;
        self[id].value()?.is_fixed().then_some((subtree, index))
    }

    /// The node's count, duration or arguments, or what it matches or declares, as written.
    pub fn parameter(&self, id: NodeId) -> String {
        let Some(value) = self[id].value() else {
            return String::new();
        };
        match (value.role, self[id].operands.variable) {
            (_, Some(variable)) => self.variables[variable].text(),
            (Role::Number(_) | Role::Case, None) => value.text.clone(),
            (_, None) => value.arguments_text.clone(),
        }
    }

    /// What an interpreter reads for the node: its count, case or duration, both ends of a
    /// `between`, or the score or weight of each child.
    pub fn operands(&self, id: NodeId) -> Vec<&Value> {
        let own = self[id].value().filter(|it| matches!(it.role, Role::Number(_) | Role::Case));
        let own = own.into_iter().flat_map(|it| it.bounds().map_or(vec![it], Vec::from_iter));
        own.chain(self[id].children.iter().filter_map(|&child| self[child].arm_value())).collect()
    }

    pub fn subtrees(&self) -> impl Iterator<Item = NodeId> {
        (0..self.nodes.len()).filter(|&id| self[id].operand() == Operand::Subtree)
    }

    /// The first node that needs the trait, where rustc is to report a context that lacks it.
    pub fn first_to_need(&self, need: Need) -> Option<&Node> {
        self.nodes.iter().find(|node| node.needs(need))
    }
}

#[derive(Clone)]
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
#[derive(Clone, Default)]
pub struct Operands {
    /// Of a task, a subtree or a control.
    pub rust_type: Option<TokenStream>,
    pub value: Option<Value>,
    /// The one that it declares.
    pub variable: Option<VariableId>,
}

/// A trait that a node asks of the context.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Need {
    Clock,
    Random,
}

impl Node {
    pub fn operand(&self) -> Operand {
        if self.is_spliced() { Operand::None } else { self.kind.facts().operand }
    }

    /// Whether it is a `subtree` whose nodes have been written below it.
    pub fn is_spliced(&self) -> bool {
        self.kind == Kind::Subtree && !self.children.is_empty()
    }

    pub fn value(&self) -> Option<&Value> {
        self.operands.value.as_ref()
    }

    /// What makes its future, be it a leaf or a `with` that awaits its value.
    pub fn future(&self) -> Option<&Value> {
        self.value().filter(|value| value.role == Role::Future)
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
        let function = self.value().filter(|value| {
            matches!(value.role, Role::Condition | Role::Action | Role::CleanUp | Role::Future)
                && self.operands.variable.is_none()
        });
        let rust_type = self.operands.rust_type.as_ref().map(type_text);
        rust_type.or(function.map(|function| function.text.clone())).unwrap_or_default()
    }

    /// Its label, name, parameter and arm; those that it lacks are empty.
    pub fn text(&self, parameter: String) -> [String; 4] {
        let arm = match &self.arm {
            Some(Arm::Pattern(pattern)) => expression_text(pattern),
            Some(Arm::Value(value)) => value.text.clone(),
            None => String::new(),
        };
        [self.label.clone().unwrap_or_default(), self.name(), parameter, arm]
    }

    /// The values that it evaluates, its arm's first. Their arguments hold more.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        let own = self
            .value()
            .into_iter()
            .flat_map(|value| value.bounds().map_or(std::slice::from_ref(value), |bounds| bounds));
        self.arm_value().into_iter().chain(own)
    }

    pub fn uses(&self) -> impl Iterator<Item = &Use> {
        self.values().flat_map(Value::uses)
    }

    pub fn needs(&self, need: Need) -> bool {
        match need {
            Need::Clock => self.operand() == Operand::Duration,
            Need::Random => {
                self.kind.facts().children == Children::Arms(kind::Arm::Weight)
                    || self.value().and_then(Value::bounds).is_some()
            }
        }
    }
}

/// What a parent chooses the node by.
#[derive(Clone)]
pub enum Arm {
    Pattern(TokenStream),
    Value(Value),
}
