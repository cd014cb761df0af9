//! The hashes by which a save of format 2 knows its tree. They must never change.

use std::hash::Hasher;

use bt_kinds::Operand;
use fnv::FnvHasher;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::ToTokens;

use super::{Argument, Arm, Node, Role, Source, Tree, Use, Value, VariableType};

impl Tree {
    /// Those of its shape, and of its wording in any order and in order.
    pub fn sums_of_format_2(&self) -> [u64; 3] {
        let (mut shape, mut in_order) = (FnvHasher::default(), FnvHasher::default());
        let mut in_any_order = 0_u64;
        for node in &self.nodes {
            let children = node.children.len().to_string();
            write(
                &mut shape,
                [node.kind.keyword().to_owned(), children].into_iter().chain(identity(self, node)),
            );
            let mut own = FnvHasher::default();
            write(&mut own, wording(self, node));
            // FNV alone would let one hash rise and another fall by as much.
            own.write(&own.finish().to_le_bytes());
            in_any_order = in_any_order.wrapping_add(own.finish());
            in_order.write(&own.finish().to_le_bytes());
        }
        [shape.finish(), in_any_order, in_order.finish()]
    }
}

pub(super) fn write(hasher: &mut FnvHasher, words: impl IntoIterator<Item = String>) {
    for word in words {
        hasher.write(word.as_bytes());
        hasher.write(&[0xFF]);
    }
    hasher.write(&[0xFE]);
}

/// What says which work the node does. Conditions and numbers are left out, since they get tuned.
fn identity(tree: &Tree, node: &Node) -> Vec<String> {
    let mut all = node.operands.rust_type.iter().flat_map(words).collect::<Vec<_>>();
    if node.operand() == Operand::Subtree {
        // Its nodes say what it is, so it may be renamed.
        all.drain(..all.iter().position(|word| word == "<").unwrap_or(all.len()));
    }
    let does_work = |value: &&Value| match value.role {
        Role::Action
        | Role::CleanUp
        | Role::Future
        | Role::Task
        | Role::Control
        | Role::Subtree => true,
        Role::Condition | Role::Case | Role::Variable(_) | Role::Argument | Role::Number(_) => {
            false
        }
    };
    all.extend(node.value().filter(does_work).into_iter().flat_map(value_words));
    // A drawn duration has a record of its own.
    all.extend(node.value().and_then(Value::bounds).map(|_| "between".to_owned()));
    all.extend(variable_words(tree, node));
    without_own_modules(&all)
}

/// All that is written in the node, its children aside.
fn wording(tree: &Tree, node: &Node) -> Vec<String> {
    let mut all = vec![node.kind.keyword().to_owned(), node.label.clone().unwrap_or_default()];
    all.extend(node.operands.rust_type.iter().flat_map(words));
    all.extend(node.value().into_iter().flat_map(value_words));
    all.extend(variable_words(tree, node));
    match &node.arm {
        Some(Arm::Pattern(pattern)) => all.extend(words(pattern)),
        Some(Arm::Value(value)) => all.extend(value_words(value)),
        None => {}
    }
    all
}

/// The type of the variable that the node declares.
fn variable_words(tree: &Tree, node: &Node) -> Vec<String> {
    match node.operands.variable.map(|variable| &tree.variables[variable].rust_type) {
        Some(VariableType::Written(written)) => words(written),
        Some(VariableType::OfParameter { .. }) | None => Vec::new(),
    }
}

/// A variable goes by its number, so that it can be renamed.
fn by_number(used: &Use) -> String {
    format!("&{}", used.variable)
}

fn value_words(value: &Value) -> Vec<String> {
    let mut all = match &value.source {
        Source::Function(tokens) | Source::Constant { inside: tokens, .. } => words(tokens),
        Source::Variable(copied) => vec![by_number(copied)],
        Source::Between(bounds) => bounds.iter().flat_map(value_words).collect(),
        Source::Integer(_)
        | Source::Score(_)
        | Source::Duration(_)
        | Source::Literal(_)
        | Source::Default
        | Source::Missing => vec![value.text.clone()],
    };
    for argument in &value.arguments {
        match argument {
            Argument::Variable(used) => all.push(by_number(used)),
            Argument::Value(value) => all.extend(value_words(value)),
        }
    }
    all
}

/// The tokens, without those that rustfmt adds and drops.
pub(super) fn words(tokens: &TokenStream) -> Vec<String> {
    let mut all: Vec<String> = Vec::new();
    for token in tokens.clone() {
        match token {
            TokenTree::Group(group) => match group.delimiter() {
                Delimiter::Brace | Delimiter::None => all.extend(words(&group.stream())),
                Delimiter::Parenthesis | Delimiter::Bracket => {
                    all.extend(
                        [vec!["(".to_owned()], words(&group.stream()), vec![")".to_owned()]]
                            .concat(),
                    );
                }
            },
            TokenTree::Punct(punct) if matches!(punct.as_char(), ',' | ';') => {}
            TokenTree::Punct(punct) if punct.as_char() == '<' => {
                while all.last().is_some_and(|word| word == ":") {
                    all.pop();
                }
                all.push("<".to_owned());
            }
            word @ (TokenTree::Ident(_) | TokenTree::Punct(_) | TokenTree::Literal(_)) => {
                all.push(word.into_token_stream().to_string());
            }
        }
    }
    all
}

/// Drops the modules from `crate::jobs::Walk`, so that it can move, as `Walk` with a `use` can.
fn without_own_modules(words: &[String]) -> Vec<String> {
    let (mut kept, mut rest, mut is_in_own_path) = (Vec::new(), words, false);
    while let [word, later @ ..] = rest {
        is_in_own_path |= matches!(word.as_str(), "crate" | "$crate" | "self" | "super");
        is_in_own_path &=
            later.iter().take(2).eq([":", ":"]) && !word.starts_with(char::is_uppercase);
        kept.extend((!is_in_own_path).then(|| word.clone()));
        rest = if is_in_own_path { &later[2..] } else { later };
    }
    kept
}
