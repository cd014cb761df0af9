//! What a tick gets from the code around it: variables, and the leaves of the inline form.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Machine;
use crate::ir::{Content, FieldId, FieldType, GroupId, RegionId};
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
    fn env(&self, borrows: &[Borrow], shared: Option<FieldId>) -> Env {
        let leaves = self.signature.is_inline.then(|| Reference {
            name: format_ident!("__leaves"),
            target: quote!(__L),
            borrow: borrow(true),
        });
        let variables = borrows.iter().map(|&Borrow { variable, is_mutable }| Reference {
            name: variable_name(variable),
            target: self.leaves.variable_type(variable),
            borrow: borrow(is_mutable),
        });
        let shared = shared.map(|field| Reference {
            name: self.local_name(field),
            target: self.state_type(Content::Field(field)),
            borrow: borrow(true),
        });
        Env(leaves.into_iter().chain(variables).chain(shared).collect())
    }

    pub(super) fn region_env(&self, id: RegionId) -> Env {
        let region = &self.layout.regions[id];
        self.env(&region.borrows, region.shared)
    }

    /// A group that its first lane starts gets that lane's answer too.
    pub(super) fn group_env(&self, id: GroupId) -> Env {
        let group = &self.layout.groups[id];
        let mut env = self.env(&group.borrows, None);
        env.0.extend(group.opener.map(|_| Reference {
            name: format_ident!("__opened"),
            target: quote!(__bt::Status),
            borrow: borrow(false),
        }));
        env
    }

    /// Of the reference through which a tick works on a field of a group.
    pub(super) fn local_name(&self, field: FieldId) -> Ident {
        if let FieldType::Variable(variable) = self.layout.fields[field].value_type {
            return variable_name(variable);
        }
        format_ident!("__{}", self.member(Content::Field(field)))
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

    pub fn tuple_type(&self) -> TokenStream {
        let types = self.0.iter().map(|Reference { target, borrow, .. }| quote!(#borrow #target));
        quote!((#(#types,)*))
    }

    pub fn tuple(&self) -> TokenStream {
        let values = self.0.iter().map(|Reference { name, borrow, .. }| quote!(#borrow *#name));
        quote!((#(#values,)*))
    }

    /// Declares the locals, from the tuple `__env`.
    pub fn bindings(&self) -> TokenStream {
        let binding = |(index, Reference { name, borrow, .. }): (usize, &Reference)| {
            let index = super::number(index);
            quote!(let #name = #borrow *__env.#index;)
        };
        self.0.iter().enumerate().map(binding).collect()
    }
}
