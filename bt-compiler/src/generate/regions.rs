//! The types of a region's state and memory, and their traits.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Machine, number};
use crate::ir::{Content, Halting, Place, RegionId};

impl Machine<'_> {
    pub(super) fn region(&self, id: RegionId) -> TokenStream {
        let (region, own) = (&self.layout.regions[id], self.region_type(id));
        let [implement_idle, implement_state, implement_region] =
            [quote!(Idle), quote!(State), quote!(Region)]
                .map(|name| self.signature.implement(&quote!(__bt::#name for #own)));
        let ((enums, place_methods), (state, idle)) = (self.places(id), self.state_struct(id));
        let memory = (!region.memory.contents.is_empty())
            .then(|| self.memory_struct("Memory", id, &region.memory, None));
        let (slots, memory_type) = (self.slots(id), self.memory_type(Content::Lane(id)));
        let (first, nodes) =
            (number(region.nodes.start), region.places.iter().map(|place| number(place.node)));
        let keeps_result = region.keeps_result.then(|| {
            quote!(
                const KEEPS_RESULT: __bt::bool = true;
            )
        });
        let (visit, holds) =
            (self.visit_inside(id), region.places.iter().filter_map(|place| self.holds(place)));
        let (protection, digest) = (self.protection_methods(id), self.digest_region(id));
        quote! {
            #state
            #enums
            #slots
            #memory
            #implement_idle {
                const IDLE: Self = #idle;
                #[inline]
                fn idle() -> Self { #idle }
            }
            #implement_state {
                type Memory = #memory_type;
                #visit
                #protection
                #digest
            }
            #implement_region {
                const FIRST_NODE: __bt::u16 = #first;
                const NODES: &'static [__bt::u16] = &[#(#nodes),*];
                #keeps_result
                #place_methods
            }
            #(#holds)*
        }
    }

    /// The struct around the region's enum, if it needs one, and the state while it is idle.
    fn state_struct(&self, id: RegionId) -> (TokenStream, TokenStream) {
        let (region, signature, no_data) =
            (&self.layout.regions[id], &self.signature, self.no_data(id));
        if region.banks.is_none() {
            return (TokenStream::new(), no_data);
        }
        let (derives, visibility) =
            (&signature.derives, (id == 0).then_some(&signature.visibility));
        let declared = signature.declare(&signature.helper_name("State", id));
        let (at, place) = (signature.helper_type("At", id), signature.helper_name("Place", id));
        (
            quote!(#derives #visibility struct #declared { at: #at, place: #place }),
            quote!(Self { at: #no_data, place: #place::Idle }),
        )
    }

    /// Tells the runtime the way to the state inside a subtree or a group, and to the lane that
    /// starts a group.
    fn holds(&self, place: &Place<'_>) -> Option<TokenStream> {
        let content = place.inside()?;
        let names = (0..place.slots.len()).map(number);
        let slots = quote!(#(__slots.#names,)*);
        let hold = |inner| self.hold_all(place.node, &quote!(self), &quote!(#slots #inner));
        let own = self.way_to(place, content, None, &hold(quote!(__inner)));
        let Content::Group(group) = content else {
            return Some(own);
        };
        let opener = self.layout.groups[group].opener.map(|lane| {
            let (lane, start) = (Content::Lane(lane), hold(quote!(__bt::Group::new(()))));
            let (member, holding) = (self.member(lane), self.holding(place.node, &quote!(__group)));
            let state = self.enum_in(self.layout.placements[place.node].region, &quote!(self));
            let hold = quote! {
                match &mut #state { #holding => __group.#member = __inner, _ => { #start } }
            };
            self.way_to(place, lane, Some(&quote!(.#member)), &hold)
        });
        Some(quote!(#own #opener))
    }

    /// `further` leads from what the place holds to the `content`.
    fn way_to(
        &self,
        place: &Place<'_>,
        content: Content,
        further: Option<&TokenStream>,
        hold: &TokenStream,
    ) -> TokenStream {
        let (node, placement) = (place.node, &self.layout.placements[place.node]);
        let (data, memory) = (self.state_type(content), self.memory_type(content));
        let (slots, member) =
            (self.held_slot_types(place), place.data.map(|data| self.member(data)));
        let (own, place) = (self.region_type(placement.region), number(self.layout.place_id(node)));
        let header = self.signature.implement(&quote!(__bt::Holds<#place, #data> for #own));
        let (row, displaces) = (number(node), placement.displaces != Halting::Nothing);
        let (own, holding) =
            (self.enum_in(placement.region, &quote!(self)), self.holding(node, &quote!(__inner)));
        quote!(#header {
            type Slots = (#slots);
            const NODE: __bt::u16 = #row;
            const DISPLACES: __bt::bool = #displaces;
            #[inline(always)]
            fn inner(&mut self) -> __bt::Option<&mut #data> {
                if let #holding = &mut #own { __bt::Some(&mut (*__inner) #further) } else { __bt::None }
            }
            #[inline(always)]
            fn inner_memory(__memory: &mut Self::Memory) -> &mut #memory { &mut __memory.#member #further }
            #[inline]
            fn hold(&mut self, __slots: (#slots), __inner: #data) { #hold }
        })
    }

    fn protection_methods(&self, id: RegionId) -> TokenStream {
        let region = &self.layout.regions[id];
        let own = region.protected.as_ref().map(|protected| {
            let place = quote!(__bt::Region::place(self));
            let test = self.is_protected(
                protected,
                &place,
                &quote!(__bt::State::is_protected_inside(self)),
            );
            quote!(#[inline] fn is_protected(&self) -> __bt::bool { #test })
        });
        let holders = region
            .places
            .iter()
            .filter(|place| place.inside().is_some_and(|inside| self.layout.may_protect(inside)));
        let holders: Vec<_> =
            holders.map(|place| self.holding(place.node, &quote!(__inner))).collect();
        let state = self.enum_in(id, &quote!(self));
        let inside = (!holders.is_empty()).then(|| {
            quote! {
                #[inline]
                fn is_protected_inside(&self) -> __bt::bool {
                    match &#state { #(#holders => __bt::State::is_protected(__inner),)* _ => false }
                }
            }
        });
        quote!(#own #inside)
    }

    fn visit_inside(&self, id: RegionId) -> Option<TokenStream> {
        let arm = |place: &Place<'_>| {
            let visit = visit_content(place.inside()?, &quote!(__inner));
            let holding = self.holding(place.node, &quote!(__inner));
            Some(quote!(#holding => { #visit }))
        };
        let arms: TokenStream = self.layout.regions[id].places.iter().filter_map(arm).collect();
        let own = self.enum_in(id, &quote!(self));
        (!arms.is_empty()).then(|| visit_method(&quote!(match &#own { #arms _ => {} })))
    }
}

pub fn visit_method(body: &TokenStream) -> TokenStream {
    quote! {
        #[inline]
        fn visit_inside(&self, __scope: __bt::Scope, __visit: &mut dyn __bt::FnMut(__bt::u32)) { #body }
    }
}

/// Reports what runs in the `state` of the content.
pub fn visit_content(content: Content, state: &TokenStream) -> TokenStream {
    match content {
        Content::Field(_) => TokenStream::new(),
        Content::Subtree(node) => {
            let row = number(node);
            quote!(__bt::visit_running(#state, __bt::Scope::within(__scope, #row), __visit);)
        }
        Content::Group(_) => quote!(__bt::State::visit_inside(#state, __scope, __visit);),
        Content::Lane(_) => quote!(__bt::visit_running(#state, __scope, __visit);),
    }
}
