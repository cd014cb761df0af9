//! What a tick gets from the code around it: variables, and the leaves of the inline form.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Machine;
use crate::ir::{Content, RegionId};
use crate::tree::{Borrow, VariableId};

/// References, each in a local of the same name on both sides of a call.
pub struct Env(Vec<Reference>);

struct Reference {
    name: Ident,
    target: TokenStream,
    /// `&` or `&mut`
    borrow: TokenStream,
}

pub fn variable_name(variable: VariableId) -> Ident {
    format_ident!("__v{variable}")
}

pub fn borrow(is_mutable: bool) -> TokenStream {
    if is_mutable { quote!(&mut) } else { quote!(&) }
}

impl Machine<'_> {
    pub(super) fn env(&self, id: RegionId) -> Env {
        let region = &self.layout.regions[id];
        let leaves = self.signature.is_inline.then(|| Reference {
            name: format_ident!("__leaves"),
            target: quote!(__L),
            borrow: borrow(true),
        });
        let variables = region.borrows.iter().map(|&Borrow { variable, is_mutable }| Reference {
            name: variable_name(variable),
            target: self.leaves.variable_type(variable),
            borrow: borrow(is_mutable),
        });
        let shared = region.shared.map(|field| Reference {
            name: self.local_name(Content::Field(field)),
            target: self.state_type(Content::Field(field)),
            borrow: borrow(true),
        });
        let child = region.is_unordered.then(|| Reference {
            name: format_ident!("__child"),
            target: quote!(__bt::usize),
            borrow: borrow(false),
        });
        Env(leaves.into_iter().chain(variables).chain(shared).chain(child).collect())
    }
}

impl Env {
    /// Each with a comma before it, as are the arguments.
    pub fn parameters(&self) -> TokenStream {
        self.0
            .iter()
            .map(|Reference { name, target, borrow }| quote!(, #name: #borrow #target))
            .collect()
    }

    pub fn arguments(&self) -> TokenStream {
        self.0.iter().map(|Reference { name, borrow, .. }| quote!(, #borrow *#name)).collect()
    }
}
