//! The members of a place's variant: the data of the scopes around it, and then its own.
//!
//! A change of place moves the scopes' data to a variant that has it at the same offsets, which the
//! optimizer turns into one store of the tag. It fails to if padding comes before a value that is
//! not a scalar, and then copies that value twice. So such padding is a member too.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Machine, number};
use crate::ir::{Content, FieldId, FieldType, PlaceId};
use crate::tree::VariableType;

#[derive(Clone, Copy, PartialEq)]
pub enum Member {
    PaddingBefore(FieldId),
    Data(Content),
}

const SCALARS: [&str; 14] = [
    "bool", "char", "f32", "f64", "i8", "i16", "i32", "i64", "isize", "u8", "u16", "u32", "u64",
    "usize",
];

impl Machine<'_> {
    pub(super) fn members(&self, place: PlaceId) -> Vec<Member> {
        self.with_padding(&self.layout.held_at(place))
    }

    /// Those that the place adds to the members of its scope.
    pub(super) fn own_members(&self, place: PlaceId) -> Vec<Member> {
        self.with_padding(&self.layout.places[place].data)
    }

    fn with_padding(&self, data: &[Content]) -> Vec<Member> {
        let members = |&data: &Content| {
            let padding = data.field().filter(|&field| self.is_padded(field));
            padding.map(Member::PaddingBefore).into_iter().chain([Member::Data(data)])
        };
        data.iter().flat_map(members).collect()
    }

    fn is_padded(&self, id: FieldId) -> bool {
        let field = &self.layout.fields[id];
        let is_scalar = |variable: usize| matches!(&self.tree.variables[variable].rust_type, VariableType::Written(written) if SCALARS.contains(&written.to_string().as_str()));
        field.value_type.is_users()
            && field.place.is_some_and(|place| self.layout.places[place].is_scope)
            && !matches!(&field.value_type, FieldType::Variable(variable) if is_scalar(*variable))
            && !matches!(&field.value_type, FieldType::Clones(all) if all.len() == 1 && is_scalar(all[0]))
    }

    pub(super) fn member_types(&self, place: PlaceId) -> Vec<TokenStream> {
        let of = |member| match member {
            Member::Data(content) => self.state_type(content),
            // Only a type that is not generic has a size that an array's length can depend on.
            Member::PaddingBefore(field) if self.signature.is_generic() => {
                let padded = self.state_type(Content::Field(field));
                quote!(__bt::Aligner<#padded>)
            }
            Member::PaddingBefore(field) => self.signature.helper_type("Padding", field),
        };
        self.members(place).into_iter().map(of).collect()
    }

    /// The aliases that [`Self::member_types`] gives.
    pub(super) fn padding_types(&self) -> TokenStream {
        let alias = |id: FieldId| {
            let place = self.layout.fields[id].place.filter(|_| self.is_padded(id))?;
            let held = self.layout.held_at(place).into_iter();
            let end = held.take_while(|&data| data != Content::Field(id)).fold(
                quote!(1),
                |end, before| {
                    let before = self.state_type(before);
                    quote!(__bt::end_of::<#before>(#end))
                },
            );
            let (name, own) =
                (self.signature.helper_name("Padding", id), self.state_type(Content::Field(id)));
            Some(quote!(type #name = [__bt::u8; __bt::padding_before::<#own>(#end)];))
        };
        (0..self.layout.fields.len())
            .filter(|_| !self.signature.is_generic())
            .filter_map(alias)
            .collect()
    }

    /// What follows the name of a variant in a pattern that binds some of the place's members.
    pub(super) fn binding(&self, place: PlaceId, wanted: &[(Content, Ident)]) -> TokenStream {
        let members = self.members(place).into_iter().enumerate();
        let bound = members.filter_map(|(index, member)| {
            let (_, name) = wanted.iter().find(|(content, _)| Member::Data(*content) == member)?;
            let index = number(index);
            Some(quote!(#index: #name,))
        });
        quote!({ #(#bound)* .. })
    }

    /// A pattern for `Self` wherever it holds the content, which it binds to `__held`.
    pub(super) fn holding(&self, place: PlaceId, content: Content) -> TokenStream {
        let inside = self.binding(place, &[(content, format_ident!("__held"))]);
        self.any_place(&quote!(Self), self.layout.holders(place), &inside)
    }

    /// The place's own members, given values for its first fields. The rest begin idle.
    pub(super) fn new_members(&self, place: PlaceId, values: &[TokenStream]) -> Vec<TokenStream> {
        let mut values = values.iter().cloned();
        let new = |member| match member {
            Member::PaddingBefore(_) => quote!(__bt::Idle::IDLE),
            Member::Data(_) => values.next().unwrap_or(quote!(__bt::Idle::idle())),
        };
        self.own_members(place).into_iter().map(new).collect()
    }
}
