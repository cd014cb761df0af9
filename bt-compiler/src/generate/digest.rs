//! The methods with which a scheduled tick tells whether it has changed the state.

use proc_macro2::TokenStream;
use quote::quote;

use super::Machine;
use crate::ir::{Content, RegionId};

impl Machine<'_> {
    pub(super) fn digest_region(&self, id: RegionId) -> Option<TokenStream> {
        let region = &self.layout.regions[id];
        let arms = region.places.iter().filter_map(|place| {
            let write = self.digest(place.data?, &quote!(__inner), false)?;
            let holding = self.holding(place.node, &quote!(__inner));
            Some(quote!(#holding => { #write }))
        });
        let (arms, own) = (arms.collect::<TokenStream>(), self.enum_in(id, &quote!(self)));
        let inside = (!arms.is_empty()).then(|| quote!(match &#own { #arms _ => {} }));
        let slots = (region.stores_slots())
            .then(|| quote!(__bt::Hash::hash(&Self::slots(self), __digest);));
        method(&quote!(#slots #inside))
    }

    /// For a group, or for a memory.
    pub(super) fn digest_members(
        &self,
        members: &[Content],
        is_memory: bool,
    ) -> Option<TokenStream> {
        let write = |&content: &Content| {
            let member = self.member(content);
            self.digest(content, &quote!(&self.#member), is_memory)
        };
        method(&members.iter().filter_map(write).collect())
    }

    fn digest(
        &self,
        content: Content,
        value: &TokenStream,
        is_memory: bool,
    ) -> Option<TokenStream> {
        let function = match content {
            Content::Field(field) if self.layout.fields[field].value_type.is_users() => {
                return None;
            }
            Content::Field(_) => quote!(Hash::hash),
            Content::Subtree(_) | Content::Group(_) | Content::Lane(_) if is_memory => {
                quote!(Memory::digest)
            }
            Content::Group(_) => quote!(State::digest),
            Content::Subtree(_) | Content::Lane(_) => quote!(digest_region),
        };
        Some(quote!(__bt::#function(#value, __digest);))
    }
}

fn method(body: &TokenStream) -> Option<TokenStream> {
    (!body.is_empty())
        .then(|| quote!(#[inline] fn digest(&self, __digest: &mut __bt::Digest) { #body }))
}
