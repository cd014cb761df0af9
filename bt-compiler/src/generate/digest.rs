//! The methods with which a scheduled tick tells whether it has changed the state.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Machine, number};
use crate::ir::{Content, Mark, Place, RegionId};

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

    /// `Region::has_started_wait_since`. A tick ends no running node on its way to a `wait` if it
    /// began with an idle tree, or between two rounds of a loop around that `wait`.
    pub(super) fn started_wait_method(&self, id: RegionId) -> Option<TokenStream> {
        let places =
            || self.layout.places_of(id).map(|(_, it)| it).filter(|it| it.mark != Mark::Ended);
        let is_loop = |it: &&Place<'_>| self.tree[it.node].kind.behavior().rests_between_rounds();
        let loops: Vec<_> = places().filter(is_loop).collect();
        let waits = places().filter(|it| id == 0 && self.tree.gives_early_deadline(it.node));
        let pairs = waits.map(|wait| {
            let around = loops.iter().filter(|it| self.tree.branch(it.node).contains(&wait.node));
            let (new, old) = (number(wait.number), around.map(|it| number(it.number)));
            quote!(#new => __old == 0 #(|| __old == #old)*,)
        });
        let arms: TokenStream = pairs.collect();
        (!arms.is_empty()).then(|| {
            quote! {
                #[inline]
                fn has_started_wait_since(&self, __old: __bt::u16) -> __bt::bool {
                    match __bt::Region::place(self) { #arms _ => false }
                }
            }
        })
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
