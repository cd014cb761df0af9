//! How a region records its running place.
//!
//! Normally that is one enum, with a variant for each place and all that it holds inside. A large
//! region has a field `place` instead, which is never matched, and a field `at` with only the data,
//! in banks.

use std::collections::BTreeMap;

use bt_kinds::Finished;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Machine, number};
use crate::ir::{Content, FieldType, Mark, PlaceId, RegionId};

impl Machine<'_> {
    pub(super) fn region_type(&self, id: RegionId) -> TokenStream {
        self.signature.helper_type("State", id)
    }

    /// Valid in a pattern and in a value.
    pub(super) fn region_name(&self, id: RegionId) -> TokenStream {
        let name = self.signature.helper_name("State", id);
        quote!(#name)
    }

    fn variant(&self, id: PlaceId) -> Ident {
        let place = &self.layout.places[id];
        let holds_result = |&data: &Content| {
            data.field().is_some_and(|it| self.layout.fields[it].value_type == FieldType::Status)
        };
        match place.mark {
            Mark::Result(Finished::Success) => format_ident!("Succeeded"),
            Mark::Result(Finished::Failure) => format_ident!("Failed"),
            Mark::Ended => format_ident!("After{}", place.node),
            Mark::ByData if place.data.iter().any(holds_result) => {
                format_ident!("Held{}", place.node)
            }
            Mark::Innermost if self.tree[place.node].future().is_some() => {
                format_ident!("Awaiting{}", place.node)
            }
            Mark::ByData | Mark::Innermost | Mark::Throughout => {
                format_ident!("{}{}", format!("{:?}", self.tree[place.node].kind), place.node)
            }
        }
    }

    /// From place 1.
    fn by_number(&self, id: RegionId) -> impl Iterator<Item = PlaceId> {
        self.layout.regions[id].places.iter().rev().copied()
    }

    fn variants(&self, places: impl Iterator<Item = PlaceId>) -> TokenStream {
        let variant = |place| {
            let (name, types) = (self.variant(place), self.member_types(place));
            let inside = (!types.is_empty()).then(|| quote!((#(#types),*)));
            quote!(#name #inside,)
        };
        places.map(variant).collect()
    }

    /// With this, a scope's data is at the same offsets in all places inside it, and so stays put
    /// when the place changes. Without it rustc would also hide the number of the place in that of
    /// a lane, so that telling places apart took decoding.
    fn repr(&self, id: RegionId) -> Option<TokenStream> {
        let mut places = self.layout.places_of(id).map(|(_, place)| place);
        let is_nested = places.any(|it| it.is_scope && !it.data.is_empty() || !it.lanes.is_empty());
        (is_nested && self.layout.regions[id].places.len() > 1).then(|| quote!(#[repr(u8)]))
    }

    /// The types of the region's state, and the body of `Region::place`.
    pub(super) fn declare_places(&self, id: RegionId) -> (TokenStream, TokenStream) {
        let (signature, derives) = (&self.signature, &self.signature.derives);
        let declared = signature.declare(&signature.helper_name("State", id));
        let visibility = (id == 0).then_some(&signature.visibility);
        if let Some(banks) = self.layout.regions[id].banks {
            let (at, place) = (signature.helper_type("At", id), signature.helper_name("Place", id));
            let enums = self.banked_enums(id, banks);
            let own = quote!(#derives #visibility struct #declared { at: #at, place: #place });
            return (quote!(#own #enums), quote!(self.place as __bt::u16));
        }
        let (variants, repr) = (self.variants(self.by_number(id)), self.repr(id));
        let marker = signature.marker().map(|marker| quote!((#marker)));
        let allow = (id == 0 && self.has_data(id)).then(|| quote!(#[allow(private_interfaces)]));
        let (names, numbers) = (self.by_number(id).map(|it| self.variant(it)), (1..).map(number));
        (
            quote!(#derives #repr #allow #visibility enum #declared { Idle #marker, #variants }),
            // As a byte it is the enum's own tag, which the optimizer then sees.
            quote! {
                let __tag: __bt::u8 = match *self { Self::Idle { .. } => 0, #(Self::#names { .. } => #numbers,)* };
                __tag as __bt::u16
            },
        )
    }

    pub(super) fn has_data(&self, id: RegionId) -> bool {
        self.layout.places_of(id).any(|(_, place)| !place.data.is_empty())
    }

    fn banked_enums(&self, id: RegionId, banks: usize) -> TokenStream {
        let (signature, repr) = (&self.signature, self.repr(id));
        let (derives, marker) = (&signature.derives, signature.marker());
        let never = marker.as_ref().map(|marker| quote!(Never(__bt::Infallible, #marker),));
        let bank_enums = (0..banks).map(|bank| {
            let declared = signature.declare(&signature.helper_name(&bank_role(id), bank));
            let own = self.by_number(id).filter(|&it| self.layout.places[it].bank == Some(bank));
            let variants = self.variants(own);
            quote!(#derives #repr enum #declared { #variants #never })
        });
        let bank_variants = (0..banks).map(|bank| {
            let variant = format_ident!("Bank{bank}");
            let bank = signature.helper_type(&bank_role(id), bank);
            quote!(#variant(#bank),)
        });
        let (place, at) = (signature.helper_name("Place", id), signature.helper_name("At", id));
        let (declared, marker) = (signature.declare(&at), marker.map(|marker| quote!((#marker))));
        let names = self.by_number(id).map(|place| self.variant(place));
        quote! {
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
        }
    }

    /// A pattern for the state, whose type goes by `name`, at any of these places of one region.
    /// Each has the members `inside`, which is in brackets.
    pub(super) fn any_place(
        &self,
        name: &TokenStream,
        places: &[PlaceId],
        inside: &TokenStream,
    ) -> TokenStream {
        let region = self.layout.places[places[0]].region;
        if self.layout.regions[region].banks.is_none() {
            let variants = places.iter().map(|&place| self.variant(place));
            return quote!(#(#name::#variants #inside)|*);
        }
        // It names each bank once, or clippy would warn the user.
        let mut banks = BTreeMap::<_, Vec<_>>::new();
        for &place in places {
            banks.entry(self.layout.places[place].bank).or_default().push(self.variant(place));
        }
        let at = self.signature.helper_name("At", region);
        let patterns = banks.into_iter().map(|(bank, variants)| match bank {
            Some(bank) => self.in_bank(region, bank, &variants, inside),
            None => quote!(#at::Idle { .. }),
        });
        quote!(#name { at: #(#patterns)|*, .. })
    }

    fn in_bank(
        &self,
        region: RegionId,
        bank: usize,
        variants: &[Ident],
        inside: &TokenStream,
    ) -> TokenStream {
        let (at, variant) = (self.signature.helper_name("At", region), format_ident!("Bank{bank}"));
        let bank = self.signature.helper_name(&bank_role(region), bank);
        quote!(#at::#variant(#(#bank::#variants #inside)|*))
    }

    /// The state, whose type goes by `name`, at the place and with these members.
    pub(super) fn state_at(
        &self,
        name: &TokenStream,
        id: PlaceId,
        members: &[TokenStream],
    ) -> TokenStream {
        let (place, variant) = (&self.layout.places[id], self.variant(id));
        let inside = if members.is_empty() { quote!() } else { quote!((#(#members),*)) };
        if self.layout.regions[place.region].banks.is_none() {
            return quote!(#name::#variant #inside);
        }
        let at = match place.bank {
            Some(bank) => self.in_bank(place.region, bank, std::slice::from_ref(&variant), &inside),
            None => self.no_data(&self.signature.helper_name("At", place.region)),
        };
        let number = self.signature.helper_name("Place", place.region);
        quote!(#name { at: #at, place: #number::#variant })
    }

    /// As `Self`.
    pub(super) fn idle_state(&self, id: RegionId) -> TokenStream {
        if self.layout.regions[id].banks.is_none() {
            return self.no_data(&format_ident!("Self"));
        }
        let at = self.no_data(&self.signature.helper_name("At", id));
        let place = self.signature.helper_name("Place", id);
        quote!(Self { at: #at, place: #place::Idle })
    }

    fn no_data(&self, name: &Ident) -> TokenStream {
        let marker = self.signature.is_generic().then(|| quote!((__bt::PhantomData)));
        quote!(#name::Idle #marker)
    }
}

fn bank_role(region: RegionId) -> String {
    format!("At{region}Bank")
}
