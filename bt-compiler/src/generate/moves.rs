//! The methods that move a region into and out of a place in a scope, and that find a scope's data.
//!
//! Each is a function of its own, which the optimizer shrinks to a few instructions before it
//! inlines it, and whose copies of the state take no room in the frame of a debug build's tick.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Machine, number};
use crate::ir::{Content, FieldId, FieldType, PlaceId, RegionId};

fn enter_method(place: PlaceId) -> Ident {
    format_ident!("__enter{place}")
}

fn leave_method(place: PlaceId) -> Ident {
    format_ident!("__leave{place}")
}

pub fn find_method(field: FieldId) -> Ident {
    format_ident!("__find{field}")
}

impl Machine<'_> {
    pub(super) fn moves(&self, region: RegionId) -> TokenStream {
        let methods = self.layout.places_of(region).map(|(id, place)| {
            let moves = place.scope.map(|scope| self.enter_and_leave(id, scope));
            let fields = place.data.iter().filter_map(|data| data.field());
            let finders = fields.filter(|_| place.is_scope).map(|field| self.finder(id, field));
            quote!(#moves #(#finders)*)
        });
        methods.collect()
    }

    fn enter_and_leave(&self, id: PlaceId, scope: PlaceId) -> TokenStream {
        let names = |letter: char, count| {
            (0..count)
                .map(|index| format_ident!("__{letter}{index}"))
                .map(|name| quote!(#name))
                .collect()
        };
        let kept: Vec<_> = names('k', self.members(scope).len());
        let own: Vec<_> = names('n', self.own_members(id).len());
        let types = self.member_types(id).split_off(kept.len());
        let all = [&kept[..], &own].concat();
        let method = |name: Ident, parameters, [from, to]: [(PlaceId, &[TokenStream]); 2]| {
            let (place, held) = (number(self.layout.places[from.0].number), from.1);
            let (new, state) = (self.state_at(&quote!(Self), to.0, to.1), quote!(Self));
            let body = if held.is_empty() {
                quote!(*self = #new;)
            } else {
                let old = self.any_place(&state, &[from.0], &quote!((#(#held),*)));
                quote!(match __bt::take(self) { #old => __bt::put(self, #new), __s => __bt::forget(__s) })
            };
            quote!(#[inline] fn #name(&mut self #parameters) { if __bt::is_at(self, #place) { #body } })
        };
        let parameters = quote!(#(, #own: #types)*);
        let enter = method(enter_method(id), parameters, [(scope, &kept), (id, &all)]);
        let leave = method(leave_method(id), quote!(), [(id, &all), (scope, &kept)]);
        quote!(#enter #leave)
    }

    /// What the method for a field of a scope gives: a variable comes with those around it, since
    /// one call may need several.
    pub(super) fn found_with(&self, place: PlaceId, field: FieldId) -> Vec<FieldId> {
        let is_variable = |&field: &FieldId| {
            matches!(self.layout.fields[field].value_type, FieldType::Variable(_))
        };
        if !is_variable(&field) {
            return vec![field];
        }
        let held = self.layout.held_at(place).into_iter();
        held.filter_map(Content::field).filter(is_variable).collect()
    }

    fn finder(&self, place: PlaceId, field: FieldId) -> Option<TokenStream> {
        if matches!(self.layout.fields[field].value_type, FieldType::Clones(_)) {
            return None;
        }
        let found = self.found_with(place, field).into_iter().map(Content::Field);
        let wanted: Vec<_> = found.map(|content| (content, self.local_name(content))).collect();
        let types = wanted.iter().map(|&(content, _)| self.state_type(content));
        let names = wanted.iter().map(|(_, name)| name);
        let inside = self.binding(place, &wanted);
        let held = self.any_place(&quote!(Self), self.layout.holders(place), &inside);
        let name = find_method(field);
        Some(quote! {
            #[inline]
            fn #name(&mut self) -> __bt::Option<(#(&mut #types,)*)> {
                match self { #held => __bt::Some((#(#names,)*)), _ => __bt::None }
            }
        })
    }

    /// The path of a function that leaves the place, given the state of its region.
    pub(super) fn leave_function(&self, id: PlaceId) -> TokenStream {
        let place = &self.layout.places[id];
        let (region, leave) = (self.region_type(place.region), leave_method(id));
        place.scope.map_or(quote!(__bt::Idle::reset), |_| quote!(#region::#leave))
    }

    /// Makes the place, with its `own` members, that of the region that `state` refers to.
    pub(super) fn enter(&self, state: &Ident, id: PlaceId, own: &[TokenStream]) -> TokenStream {
        let place = &self.layout.places[id];
        if place.scope.is_some() {
            let (region, enter) = (self.region_type(place.region), enter_method(id));
            return quote!(#region::#enter(#state #(, #own)*););
        }
        let new = self.state_at(&self.region_name(place.region), id, own);
        if self.has_data(place.region) {
            quote!(__bt::record(#state, || #new);)
        } else {
            quote!(*#state = #new;)
        }
    }
}
