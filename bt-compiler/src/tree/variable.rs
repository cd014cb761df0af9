//! Variables and parameters.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use syn::ext::IdentExt;

use super::NodeId;
use crate::syntax::type_text;

pub type VariableId = usize;

#[derive(Clone)]
pub struct Variable {
    pub name: Ident,
    pub rust_type: VariableType,
    pub owner: Owner,
    /// For a parameter of a spliced subtree, the argument.
    pub lent: Option<Use>,
}

#[derive(Clone)]
pub enum VariableType {
    Written(TokenStream),
    /// The variable holds a value that is passed to a subtree.
    OfParameter {
        tree: TokenStream,
        index: usize,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Node(NodeId),
    Parameter { is_mutable: bool },
}

/// A mention of a variable.
#[derive(Clone)]
pub struct Use {
    pub variable: VariableId,
    pub name: Ident,
    pub is_mutable: bool,
}

/// What some code needs of a variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Borrow {
    pub variable: VariableId,
    pub is_mutable: bool,
}

impl Borrow {
    /// One for each variable, in the order of their declarations.
    pub fn all<'a>(uses: impl IntoIterator<Item = &'a Use>) -> Vec<Self> {
        let mut all = BTreeMap::new();
        for used in uses {
            *all.entry(used.variable).or_default() |= used.is_mutable;
        }
        all.into_iter().map(|(variable, is_mutable)| Self { variable, is_mutable }).collect()
    }
}

impl Variable {
    /// Its declaration, for a tree's shape.
    pub fn text(&self) -> String {
        match &self.rust_type {
            VariableType::Written(written) => {
                format!("{}: {}", self.name.unraw(), type_text(written))
            }
            VariableType::OfParameter { index, .. } => format!("argument {}", index + 1),
        }
    }
}
