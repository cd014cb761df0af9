//! The methods with which a scheduled tick tells whether it has changed the state.

use proc_macro2::TokenStream;
use quote::quote;

use super::Machine;
use crate::ir::{Content, RegionId};

impl Machine<'_> {
    pub(super) fn digest_region(&self, id: RegionId) -> Option<TokenStream> {
        let fields = self.layout.places_of(id).flat_map(|(id, place)| {
            let own = place.data.iter().filter(|&&data| self.is_digested_field(data));
            own.map(move |&field| self.holding(id, field))
        });
        let write = |(_, state)| quote!(__bt::digest_region(#state, __digest););
        let inside =
            self.match_inside(id, |all| Some(all.into_iter().map(write).collect()), &quote!());
        method(&quote!(#(if let #fields = self { __bt::Hash::hash(__held, __digest); })* #inside))
    }

    pub(super) fn digest_memory(&self, members: &[Content]) -> Option<TokenStream> {
        let write = |&content: &Content| {
            let function = match content.field() {
                Some(_) => self.is_digested_field(content).then(|| quote!(Hash::hash))?,
                None => quote!(Memory::digest),
            };
            let member = self.member(content);
            Some(quote!(__bt::#function(&self.#member, __digest);))
        };
        method(&members.iter().filter_map(write).collect())
    }

    fn is_digested_field(&self, content: Content) -> bool {
        content.field().is_some_and(|field| !self.layout.fields[field].value_type.is_users())
    }
}

fn method(body: &TokenStream) -> Option<TokenStream> {
    (!body.is_empty())
        .then(|| quote!(#[inline] fn digest(&self, __digest: &mut __bt::Digest) { #body }))
}
