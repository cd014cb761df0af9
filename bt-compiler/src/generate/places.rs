//! How a region records its running place.
//!
//! Normally that is one enum, with a variant for each place and its slots and data inside. A large
//! region has a field `place` instead, which is never matched, and a field `at` with only the slots
//! and the data, in banks.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Machine, number};
use crate::ir::{Place, Region, RegionId};
use crate::tree::NodeId;

impl Machine<'_> {
    pub(super) fn region_type(&self, id: RegionId) -> TokenStream {
        self.signature.helper_type("State", id)
    }

    pub(super) fn enum_name(&self, id: RegionId) -> Ident {
        let role = if self.layout.regions[id].banks.is_none() { "State" } else { "At" };
        self.signature.helper_name(role, id)
    }

    /// The region's enum, in the state that the reference `state` leads to.
    pub(super) fn enum_in(&self, id: RegionId, state: &TokenStream) -> TokenStream {
        if self.layout.regions[id].banks.is_none() { quote!(*#state) } else { quote!(#state.at) }
    }

    pub(super) fn variant(&self, node: NodeId) -> Ident {
        format_ident!("{}{node}", format!("{:?}", self.tree[node].kind))
    }

    /// The name of each place after the idle one.
    fn place_names(&self, region: &Region<'_>) -> Vec<Ident> {
        let results = ["Succeeded", "Failed"].into_iter().filter(|_| region.keeps_result);
        let places = region.places.iter().map(|place| self.variant(place.node));
        places.chain(results.map(|name| format_ident!("{name}"))).collect()
    }

    fn variants<'a>(&self, places: impl Iterator<Item = &'a Place<'a>>) -> TokenStream {
        let variant = |place: &Place<'_>| {
            let (name, data) =
                (self.variant(place.node), place.data.map(|data| self.state_type(data)));
            let slots = self.held_slot_types(place);
            let inside = (!place.is_plain()).then(|| quote!((#slots #data)));
            quote!(#name #inside,)
        };
        places.map(variant).collect()
    }

    /// The enums of the region's places, and the methods of `Region` that read and write them.
    pub(super) fn places(&self, id: RegionId) -> (TokenStream, TokenStream) {
        let (enums, place, move_to) = match self.layout.regions[id].banks {
            None => self.one_enum(id),
            Some(banks) => self.banked_enums(id, banks),
        };
        let methods = quote! {
            #[inline]
            fn place(&self) -> __bt::u16 { #place }
            #[inline]
            fn move_to(&mut self, __place: __bt::u16) { #move_to }
        };
        (enums, methods)
    }

    fn one_enum(&self, id: RegionId) -> (TokenStream, TokenStream, TokenStream) {
        let (region, signature) = (&self.layout.regions[id], &self.signature);
        let (name, names) = (self.enum_name(id), self.place_names(region));
        let (variants, results) =
            (self.variants(region.places.iter()), &names[region.places.len()..]);
        let (declared, derives) = (signature.declare(&name), &signature.derives);
        let marker = signature.marker().map(|marker| quote!((#marker)));
        let has_data = region.places.iter().any(|place| place.data.is_some());
        let visibility = (id == 0).then_some(&signature.visibility);
        let allow =
            (has_data && visibility.is_some()).then(|| quote!(#[allow(private_interfaces)]));
        let repr = region.needs_fixed_layout().then(|| quote!(#[repr(u8)]));
        let declaration = quote! {
            #derives #repr #allow
            #visibility enum #declared { Idle #marker, #variants #(#results,)* }
        };

        let (own, idle, numbers) =
            (self.enum_in(id, &quote!(self)), self.no_data(id), (1..).map(number));
        // As a byte it is the enum's own tag, which the optimizer then sees.
        let place = quote! {
            let __tag: __bt::u8 = match #own { #name::Idle { .. } => 0, #(#name::#names { .. } => #numbers,)* };
            __tag as __bt::u16
        };
        let is_plain = |index: usize| region.places.get(index).is_none_or(Place::is_plain);
        let arms = names.iter().enumerate().filter(|&(index, _)| is_plain(index)).map(
            |(index, variant)| {
                let place = number(index + 1);
                quote!(#place => #name::#variant,)
            },
        );
        (declaration, place, quote!(#own = match __place { #(#arms)* _ => #idle };))
    }

    fn banked_enums(&self, id: RegionId, banks: usize) -> (TokenStream, TokenStream, TokenStream) {
        let (region, signature) = (&self.layout.regions[id], &self.signature);
        let (derives, marker) = (&signature.derives, signature.marker());
        let never = marker.as_ref().map(|marker| quote!(Never(__bt::Infallible, #marker),));
        let repr = region.stores_slots().then(|| quote!(#[repr(u8)]));
        let bank_enums = (0..banks).map(|bank| {
            let declared = signature.declare(&signature.helper_name(&bank_role(id), bank));
            let variants =
                self.variants(region.places.iter().filter(|place| place.bank == Some(bank)));
            quote!(#derives #repr enum #declared { #variants #never })
        });
        let bank_variants = (0..banks).map(|bank| {
            let (variant, bank) = (format_ident!("Bank{bank}"), self.bank_type(id, bank));
            quote!(#variant(#bank),)
        });
        let (place, names) = (signature.helper_name("Place", id), self.place_names(region));
        let (declared, marker) =
            (signature.declare(&self.enum_name(id)), marker.map(|marker| quote!((#marker))));
        let declarations = quote! {
            #[derive(__bt::Clone, __bt::Copy, __bt::PartialEq, __bt::Eq, __bt::Hash)]
            enum #place { Idle, #(#names,)* }
            impl __bt::fmt::Debug for #place {
                #[inline]
                fn fmt(&self, __f: &mut __bt::fmt::Formatter<'_>) -> __bt::fmt::Result {
                    __bt::fmt::Debug::fmt(&(*self as __bt::u16), __f)
                }
            }
            #derives enum #declared { Idle #marker, #(#bank_variants)* }
            #(#bank_enums)*
        };
        let idle = self.no_data(id);
        let move_to = quote! {
            const __ALL: &[#place] = &[#place::Idle, #(#place::#names),*];
            self.at = #idle;
            if let __bt::Some(&__place) = <[_]>::get(__ALL, __place as __bt::usize) { self.place = __place; }
        };
        (declarations, quote!(self.place as __bt::u16), move_to)
    }

    /// The region's enum while the node runs, as a pattern or a value. `inside` has brackets.
    pub(super) fn variant_with(&self, node: NodeId, inside: &TokenStream) -> TokenStream {
        self.any_variant([(node, inside.clone())])
    }

    /// A pattern for any of several such. It names each bank once, or clippy would warn the user.
    pub(super) fn any_variant(
        &self,
        places: impl IntoIterator<Item = (NodeId, TokenStream)>,
    ) -> TokenStream {
        let mut banks = BTreeMap::<_, Vec<_>>::new();
        for (node, inside) in places {
            let (region, bank) =
                (self.layout.placements[node].region, self.layout.place(node).bank);
            let name = match bank {
                Some(bank) => self.signature.helper_name(&bank_role(region), bank),
                None => self.enum_name(region),
            };
            let variant = self.variant(node);
            banks.entry((region, bank)).or_default().push(quote!(#name::#variant #inside));
        }
        let patterns = banks.into_iter().map(|((region, bank), variants)| {
            let variants = quote!(#(#variants)|*);
            bank.map_or(variants.clone(), |bank| self.in_bank(region, bank, &variants))
        });
        quote!(#(#patterns)|*)
    }

    /// A pattern for that enum, which binds the `data` of the node's place.
    pub(super) fn holding(&self, node: NodeId, data: &TokenStream) -> TokenStream {
        self.variant_with(node, &quote!((.., #data)))
    }

    pub(super) fn in_bank(&self, id: RegionId, bank: usize, inside: &TokenStream) -> TokenStream {
        let (name, variant) = (self.enum_name(id), format_ident!("Bank{bank}"));
        quote!(#name::#variant(#inside))
    }

    pub(super) fn bank_type(&self, id: RegionId, bank: usize) -> TokenStream {
        self.signature.helper_type(&bank_role(id), bank)
    }

    /// Statements that make the node, with its `data` and from `__slots`, the running place of `state`.
    pub(super) fn hold(
        &self,
        node: NodeId,
        state: &TokenStream,
        data: &TokenStream,
    ) -> TokenStream {
        let slots = self.held_slots(node);
        self.hold_all(node, state, &quote!(#slots #data))
    }

    /// The same, given `all` that the place holds.
    pub(super) fn hold_all(
        &self,
        node: NodeId,
        state: &TokenStream,
        all: &TokenStream,
    ) -> TokenStream {
        let id = self.layout.placements[node].region;
        let (own, holding) = (self.enum_in(id, state), self.variant_with(node, &quote!((#all))));
        let place = self.layout.regions[id].banks.map(|_| {
            let (place, variant) = (self.signature.helper_name("Place", id), self.variant(node));
            quote!(#state.place = #place::#variant;)
        });
        quote!(#own = #holding; #place)
    }

    /// A pattern for an optional state in which the node runs, which binds its `data`.
    pub(super) fn state_pattern(&self, node: NodeId, data: &TokenStream) -> TokenStream {
        self.some_state(node, &self.holding(node, data))
    }

    /// A pattern for an optional state of the node's region, given one for its enum.
    pub(super) fn some_state(&self, node: NodeId, holding: &TokenStream) -> TokenStream {
        let id = self.layout.placements[node].region;
        if self.layout.regions[id].banks.is_none() {
            return quote!(__bt::Some(#holding));
        }
        let state = self.signature.helper_name("State", id);
        quote!(__bt::Some(#state { at: #holding, .. }))
    }

    pub(super) fn no_data(&self, id: RegionId) -> TokenStream {
        let marker = self.signature.is_generic().then(|| quote!((__bt::PhantomData)));
        let name = self.enum_name(id);
        quote!(#name::Idle #marker)
    }
}

fn bank_role(region: RegionId) -> String {
    format!("At{region}Bank")
}
