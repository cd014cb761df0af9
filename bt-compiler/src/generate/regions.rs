//! The types of a region's state and memory, and their traits.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Machine, number};
use crate::ir::{Content, Mark, Place, PlaceId, RegionId};
use crate::tree::NodeId;

const MOST_PLACES_COPIED: usize = 64;

impl Machine<'_> {
    pub(super) fn region(&self, id: RegionId) -> TokenStream {
        let (region, own) = (&self.layout.regions[id], self.region_type(id));
        let [implement_idle, implement_region] = [quote!(Idle), quote!(Region)]
            .map(|name| self.signature.implement(&quote!(__bt::#name for #own)));
        let ((types, place), idle) = (self.declare_places(id), self.idle_state(id));
        let moves = Some(self.moves(id)).filter(|moves| !moves.is_empty());
        let inherent = moves.map(|moves| {
            let header = self.signature.implement(&own);
            quote!(#header { #moves })
        });
        let memory = self.has_memory(id).then(|| self.memory_struct(Content::Lane(id)));
        let memory_type = self.memory_type(Content::Lane(region.owner));
        let places = region.places.iter().rev().map(|&place| &self.layout.places[place]);
        let nodes = places.filter(|it| !it.is_result()).map(|it| number(self.running_node(it)));
        let first = number(region.nodes.start);
        let has_hooks = self.has_hooks(id).map(|it| quote!(const HAS_HOOKS: __bt::bool = #it;));
        let (visit, protection) = (self.visit_inside(id), self.protection_methods(id));
        let (digest, copy) = (self.digest_region(id), self.copy_method(id));
        let started_wait = self.started_wait_method(id);
        let lanes = self.layout.places_of(id).map(|(place, _)| self.lanes_struct(place));
        quote! {
            #types
            #(#lanes)*
            #memory
            #inherent
            #implement_idle {
                const IDLE: Self = #idle;
                #[inline]
                fn idle() -> Self { #idle }
            }
            #implement_region {
                type Memory = #memory_type;
                const FIRST_NODE: __bt::u16 = #first;
                const NODES: &'static [__bt::u16] = &[#(#nodes),*];
                #has_hooks
                #[inline]
                fn place(&self) -> __bt::u16 { #place }
                #visit
                #protection
                #digest
                #started_wait
                #copy
            }
        }
    }

    /// For a tree that can be a subtree, if it is small and holds no data.
    fn copy_method(&self, id: RegionId) -> Option<TokenStream> {
        let places = &self.layout.regions[id].places;
        let is_light = self.layout.places.iter().all(|it| it.data.is_empty() && it.halt.is_empty());
        let all = places.iter().map(|&place| self.state_at(&quote!(Self), place, &[]));
        let arms = all.map(|state| quote!(#state => #state,));
        (is_light && places.len() <= MOST_PLACES_COPIED && !self.signature.is_inline).then(|| {
            quote! {
                const IS_COPIED: __bt::bool = true;
                #[inline]
                fn copy(&self) -> Self { match self { #(#arms)* _ => __bt::Idle::IDLE } }
            }
        })
    }

    /// The innermost node that runs at the place.
    pub(super) fn running_node(&self, place: &Place<'_>) -> NodeId {
        if place.mark == Mark::Ended { self.tree[place.node].parent } else { place.node }
    }

    fn lanes_struct(&self, id: PlaceId) -> Option<TokenStream> {
        let place = Some(&self.layout.places[id]).filter(|place| !place.lanes.is_empty())?;
        let lanes = place.regions_inside().into_iter();
        let members = lanes.map(|lane| (self.member(lane), self.state_type(lane)));
        let state = self.idle_struct("Lanes", id, members, &TokenStream::new());
        let memory = (!place.memory.is_empty()).then(|| self.memory_struct(Content::Lanes(id)));
        Some(quote!(#state #memory))
    }

    /// The index and the region of each lane that keeps its result.
    #[cfg(feature = "serde")]
    pub(super) fn lanes_with_results(
        &self,
        id: PlaceId,
    ) -> impl Iterator<Item = (usize, RegionId)> {
        let lanes = self.layout.places[id].lanes.iter().copied().enumerate();
        lanes.filter(|&(_, lane)| self.layout.places_of(lane).any(|(_, place)| place.is_result()))
    }

    /// A `match` on `self`. For each place that holds regions, `arm` gets them with references.
    pub(super) fn match_inside(
        &self,
        id: RegionId,
        arm: impl Fn(Vec<(Content, TokenStream)>) -> Option<TokenStream>,
        otherwise: &TokenStream,
    ) -> Option<TokenStream> {
        let arms = self.layout.places_of(id).filter_map(|(id, place)| {
            let held = self.holding(id, place.inside()?);
            let reference = |content| {
                let member = self.member(content);
                (
                    content,
                    if place.lanes.is_empty() { quote!(__held) } else { quote!(&__held.#member) },
                )
            };
            let body = arm(place.regions_inside().into_iter().map(reference).collect())?;
            Some(quote!(#held => { #body }))
        });
        let arms: TokenStream = arms.collect();
        (!arms.is_empty()).then(|| quote!(match self { #arms _ => { #otherwise } }))
    }

    fn protection_methods(&self, id: RegionId) -> TokenStream {
        let own = self.layout.regions[id].protected.as_ref().map(|protected| {
            let test = self.is_protected(protected, &quote!(self));
            quote!(#[inline] fn is_protected(&self) -> __bt::bool { #test })
        });
        let ask = |mut inside: Vec<(Content, TokenStream)>| {
            inside.retain(|(it, _)| !matches!(it, Content::Lane(lane) if self.layout.regions[*lane].protected.is_none()));
            let states = inside.iter().map(|(_, state)| state);
            (!inside.is_empty())
                .then(|| quote!(__bt::is_any(&[#(__bt::Region::is_protected(#states)),*])))
        };
        let inside = self.match_inside(id, ask, &quote!(false));
        let inside =
            inside.map(|it| quote!(#[inline] fn is_protected_inside(&self) -> __bt::bool { #it }));
        quote!(#own #inside)
    }

    fn visit_inside(&self, id: RegionId) -> Option<TokenStream> {
        let visit = |(content, state)| {
            let scope = self.numbering_in(content);
            quote!(__bt::visit_running(#state, #scope, __visit);)
        };
        let body =
            self.match_inside(id, |all| Some(all.into_iter().map(visit).collect()), &quote!())?;
        Some(quote! {
            #[inline]
            fn visit_inside(&self, __scope: __bt::Scope, __visit: &mut dyn __bt::FnMut(__bt::u32)) { #body }
        })
    }

    /// The `Scope` that numbers the nodes of a subtree or a lane, given `__scope`.
    pub(super) fn numbering_in(&self, content: Content) -> TokenStream {
        let node = self.layout.node_of(content);
        let row = number(node);
        if content == Content::Subtree(node) {
            quote!(__bt::Scope::within(__scope, #row))
        } else {
            quote!(__scope)
        }
    }
}
