//! Writes subtrees in place, where the same call defines them.
//!
//! The outer tree's places then include the subtree's, so that resuming is one jump and the state
//! one number. Any other subtree is a guest, which behaves the same and has a number of its own.

use std::collections::HashMap;

use bt_kinds::Operand;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

use crate::syntax::Named;
use crate::tree::{Argument, Arm, Node, NodeId, Owner, Source, Tree, Use, Value};

/// Each use is compiled anew, so a tree may not grow past this.
const MOST_NODES: usize = 400;

/// The trees of one call, by their names.
pub struct Siblings<'a>(HashMap<String, (&'a Named, &'a Tree)>);

impl<'a> Siblings<'a> {
    pub fn new(forms: &'a [Named], trees: &'a [Tree]) -> Self {
        let all = forms.iter().zip(trees).filter(|(form, tree)| can_be_copied(form, tree));
        Self(all.map(|(form, tree)| (form.name.to_string(), (form, tree))).collect())
    }

    /// The tree, with each subtree that it takes in as the only child of its `subtree` node.
    pub fn spliced(&self, outer: &Named, tree: &Tree) -> Tree {
        let (mut tree, mut id) = (tree.clone(), 0);
        while id < tree.nodes.len() {
            let subtree = self.subtree_at(outer, &tree, id);
            if let Some(subtree) =
                subtree.filter(|it| tree.nodes.len() + it.nodes.len() <= MOST_NODES)
            {
                insert_below(&mut tree, id, subtree);
            }
            id += 1;
        }
        tree
    }

    fn subtree_at(&self, outer: &Named, tree: &Tree, id: NodeId) -> Option<&'a Tree> {
        let node = Some(&tree[id]).filter(|node| node.operand() == Operand::Subtree)?;
        let (form, subtree) = self.0.get(&node.name())?;
        (means_the_same_in(outer, form) && fits(node, form)).then_some(subtree)
    }
}

/// The variables that a `subtree` node passes.
fn arguments(node: &Node) -> impl Iterator<Item = &Use> {
    node.value().into_iter().flat_map(|value| &value.arguments).filter_map(Argument::variable)
}

/// If the arguments do not fit, the call of the subtree gives the error.
fn fits(node: &Node, subtree: &Named) -> bool {
    let mut pairs = arguments(node).zip(&subtree.parameters);
    arguments(node).count() == subtree.parameters.len()
        && pairs.all(|(argument, parameter)| argument.is_mutable || !parameter.is_mutable)
}

fn can_be_copied(form: &Named, tree: &Tree) -> bool {
    form.generics.params.is_empty()
        // In place, the type of an argument is checked only where it is used.
        && tree.borrows(tree.branch(0)).len() == form.parameters.len()
        && !form.diagnostics.has_errors()
        && !tree.nodes.iter().flat_map(Node::values).any(may_hold_a_static)
}

fn may_hold_a_static(value: &Value) -> bool {
    let passed =
        |argument: &Argument| matches!(argument, Argument::Value(it) if may_hold_a_static(it));
    value.function().is_some_and(may_declare_a_static) || value.arguments.iter().any(passed)
}

/// Each copy of a `static` would be another one, and a macro may hide it.
fn may_declare_a_static(tokens: &TokenStream) -> bool {
    let tokens: Vec<_> = tokens.clone().into_iter().collect();
    let calls_a_macro = |three: &[TokenTree]| matches!(three, [TokenTree::Ident(_), TokenTree::Punct(bang), TokenTree::Group(_)] if bang.as_char() == '!');
    tokens.windows(3).any(calls_a_macro)
        || tokens.iter().any(|token| match token {
            TokenTree::Ident(word) => word == "static",
            TokenTree::Group(group) => may_declare_a_static(&group.stream()),
            TokenTree::Punct(_) | TokenTree::Literal(_) => false,
        })
}

/// Whether the subtree's tokens have the same names, context, lints and derives in the outer tree.
fn means_the_same_in(outer: &Named, subtree: &Named) -> bool {
    let surroundings = |form: &Named| {
        [form.context.to_token_stream().to_string(), form.attributes.on_code.to_string()]
    };
    let has_derives = outer.attributes.derives.iter().all(|derive| {
        let conditions = subtree.attributes.conditions_of(&derive.name);
        conditions.iter().any(|condition| condition.to_string() == derive.condition.to_string())
    });
    outer.generics.params.is_empty() && surroundings(outer) == surroundings(subtree) && has_derives
}

fn insert_below(tree: &mut Tree, parent: NodeId, subtree: &Tree) {
    let (first, count, mut subtree) = (parent + 1, subtree.nodes.len(), subtree.clone());
    let variables = tree.variables.len();
    renumber_nodes(tree, |id| if id < first { id } else { id + count });
    renumber_nodes(&mut subtree, |id| id + first);
    for node in &mut subtree.nodes {
        node.operands.variable.iter_mut().for_each(|variable| *variable += variables);
        let arm = node.arm.iter_mut().filter_map(|arm| match arm {
            Arm::Value(value) => Some(value),
            Arm::Pattern(_) => None,
        });
        arm.chain(&mut node.operands.value).for_each(|value| shift(value, variables));
    }
    // The parameters are the first variables.
    for (parameter, argument) in subtree.variables.iter_mut().zip(arguments(&tree[parent])) {
        parameter.lent = Some(argument.clone());
    }
    subtree.nodes[0].parent = parent;
    tree.nodes[parent].children.push(first);
    tree.nodes.splice(first..first, subtree.nodes);
    tree.variables.extend(subtree.variables);
}

fn renumber_nodes(tree: &mut Tree, new: impl Fn(NodeId) -> NodeId) {
    for node in &mut tree.nodes {
        for id in [&mut node.parent, &mut node.end].into_iter().chain(&mut node.children) {
            *id = new(*id);
        }
    }
    for variable in &mut tree.variables {
        if let Owner::Node(id) = &mut variable.owner {
            *id = new(*id);
        }
    }
}

/// Numbers the value's variables after those of the outer tree.
fn shift(value: &mut Value, variables: usize) {
    if let Source::Variable(used) = &mut value.source {
        used.variable += variables;
    }
    if let Source::Between(bounds) = &mut value.source {
        bounds.iter_mut().for_each(|bound| shift(bound, variables));
    }
    for argument in &mut value.arguments {
        match argument {
            Argument::Variable(used) => used.variable += variables,
            Argument::Value(value) => shift(value, variables),
        }
    }
}
