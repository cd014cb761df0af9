//! Stand-ins for nodes whose own Rust is in order, but whose children are not.
//!
//! That is every such node while it is being typed, and an editor can complete only the code
//! that reaches the expansion. So these keep the node's value, type or patterns.

use bt_kinds::{self as kind, Children, Kind, Operand};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::quote;

use super::{Checked, Checker, Child, surely_a_node};
use crate::syntax::{Argument, Body, Keyword, Lookup, Term};
use crate::tree::{Arm, Operands, Role, Source, Unit};

impl Checker<'_> {
    /// For a node with the wrong number of children.
    pub(super) fn miscounted(
        &mut self,
        kind: Kind,
        operands: Operands,
        arguments: Vec<Argument>,
    ) -> Checked {
        let facts = kind.facts();
        if matches!(facts.operand, Operand::None | Operand::Quorum) {
            return Checked::stand_in(arguments);
        }
        match facts.children {
            Children::Arms(arm) => {
                Checked { kind, operands, children: self.complete_arms(arm, Vec::new()) }
            }
            // The only such leaf is `wait`. A `timeout` has the same operand, and takes a child.
            Children::None => Checked::new(Kind::Timeout, operands, vec![one_node(arguments)]),
            Children::One | Children::Many | Children::Branches => {
                Checked::new(kind, operands, vec![one_node(arguments)])
            }
        }
    }

    /// Puts the children that have no arm into a last one.
    pub(super) fn complete_arms(&mut self, arm: kind::Arm, children: Vec<Child>) -> Vec<Child> {
        let (mut children, bare): (Vec<_>, Vec<_>) =
            children.into_iter().partition(|child| child.arm.is_some());
        children.push(Child {
            node: one_node(bare.into_iter().map(|child| child.node).collect()),
            arm: Some(self.default_arm(arm)),
        });
        children
    }

    pub(super) fn default_arm(&mut self, arm: kind::Arm) -> Arm {
        let (unit, source) = match arm {
            // Or else a `switch` without one of its cases would be called inexhaustive too.
            kind::Arm::Case => return Arm::Pattern(quote!(_)),
            kind::Arm::Score => (Unit::Score, Source::Score(0.0)),
            kind::Arm::Weight => (Unit::Weight, Source::Integer(1)),
        };
        Arm::Value(self.new_value(Role::Number(unit), source, String::new()))
    }
}

/// A node that holds those of the arguments that surely are nodes, however few.
pub(super) fn one_node(arguments: Vec<Argument>) -> Argument {
    let nodes: Vec<_> = arguments.into_iter().filter_map(surely_a_node).collect();
    let (word, body) = if nodes.is_empty() {
        ("success", Body::Bare)
    } else {
        ("memory_sequence", Body::Angled(nodes))
    };
    Argument::Term(Term {
        label: None,
        name: Ident::new(word, Span::call_site()),
        lookup: Lookup::of(word),
        body,
    })
}

/// Whether the only argument of an arm is what it chooses by, and not its child.
pub(super) fn begins_an_arm(argument: &Argument) -> bool {
    match argument {
        Argument::Term(term) => matches!(term.lookup, Lookup::Exact(Keyword::From)),
        Argument::Tokens(tokens) => is_constant_or_path(tokens),
    }
}

fn is_constant_or_path(tokens: &TokenStream) -> bool {
    let tokens: Vec<_> = tokens.clone().into_iter().collect();
    let is_colon =
        |token: &TokenTree| matches!(token, TokenTree::Punct(punct) if punct.as_char() == ':');
    match tokens.as_slice() {
        [TokenTree::Group(group)] => group.delimiter() == Delimiter::Brace,
        [_, _, ..] => tokens.split(is_colon).all(|part| matches!(part, [] | [TokenTree::Ident(_)])),
        _ => false,
    }
}
