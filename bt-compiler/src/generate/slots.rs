//! A region's timers and counters: their type, and the code that gets at them.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Machine, number};
use crate::ir::{FieldId, FieldType, Place, RegionId, Slot, Storage};
use crate::tree::NodeId;

impl Slot {
    pub(super) fn name(&self) -> Ident {
        format_ident!("{}{}", self.value_type.sort(), self.depth)
    }

    fn unused(&self) -> TokenStream {
        match self.value_type {
            FieldType::Timer => quote!(__bt::Timer::UNUSED),
            FieldType::DrawnTimer => quote!(__bt::DrawnTimer::UNUSED),
            FieldType::Status => quote!(__bt::Running),
            FieldType::Flag => quote!(false),
            FieldType::Micros
            | FieldType::Counter(_)
            | FieldType::User
            | FieldType::Variable(_)
            | FieldType::Clones(_)
            | FieldType::Optional(_)
            | FieldType::Lazy(_) => quote!(0),
        }
    }
}

impl Machine<'_> {
    /// The type of a tick's slots, if the region has any.
    pub(super) fn slots_type(&self, id: RegionId) -> Option<Ident> {
        (!self.layout.regions[id].slots.is_empty()).then(|| self.signature.helper_name("Slots", id))
    }

    /// That type, and the method that reads the slots of the running place.
    pub(super) fn slots(&self, id: RegionId) -> Option<TokenStream> {
        let (region, name) = (&self.layout.regions[id], self.slots_type(id)?);
        let names: Vec<_> = region.slots.iter().map(Slot::name).collect();
        let types = region.slots.iter().map(|slot| self.field_type(&slot.value_type, 0));
        let unused = region.slots.iter().map(Slot::unused);
        let read = region.stores_slots().then(|| self.read_slots(id, &name));
        Some(quote! {
            #[derive(__bt::Hash)]
            struct #name { #(#names: #types,)* }
            impl #name {
                #[inline(always)]
                fn unused() -> Self { Self { #(#names: #unused,)* } }
            }
            #read
        })
    }

    fn read_slots(&self, id: RegionId, slots_type: &Ident) -> TokenStream {
        let region = &self.layout.regions[id];
        let mut holders = BTreeMap::<_, Vec<_>>::new();
        for place in region.places.iter().filter(|place| !place.slots.is_empty()) {
            holders.entry(&place.slots).or_default().push(place.node);
        }
        let arms = holders.into_iter().map(|(slots, nodes)| {
            let names: Vec<_> = slots.iter().map(|&slot| region.slots[slot].name()).collect();
            let held: Vec<_> = names.iter().map(|name| format_ident!("__{name}")).collect();
            let inside = quote!((#(#held,)* ..));
            let pattern = self.any_variant(nodes.into_iter().map(|node| (node, inside.clone())));
            quote!(#pattern => { #(__slots.#names = #held;)* })
        });
        let (header, own) =
            (self.signature.implement(&self.region_type(id)), self.enum_in(id, &quote!(self)));
        quote!(#header {
            #[inline]
            fn slots(&self) -> #slots_type {
                let mut __slots = #slots_type::unused();
                match #own { #(#arms)* _ => {} }
                __slots
            }
        })
    }

    pub(super) fn slot_name(&self, node: NodeId, slot: usize) -> Ident {
        self.layout.region_of(node).slots[slot].name()
    }

    /// The values for the slots that the node's place holds, each with a comma after it.
    pub(super) fn held_slots(&self, node: NodeId) -> TokenStream {
        let names = self.layout.place(node).slots.iter().map(|&slot| self.slot_name(node, slot));
        quote!(#(__slots.#names,)*)
    }

    /// Their types, in the same way.
    pub(super) fn held_slot_types(&self, place: &Place<'_>) -> TokenStream {
        let slots = &self.layout.region_of(place.node).slots;
        let types = place.slots.iter().map(|&slot| self.field_type(&slots[slot].value_type, 0));
        quote!(#(#types,)*)
    }

    /// A pattern for an optional state that holds one of the fields, and binds it to `__held`.
    /// `None` if no state does.
    pub(super) fn field_pattern(&self, fields: &[FieldId]) -> Option<TokenStream> {
        let mut patterns = Vec::new();
        for field in fields.iter().map(|&field| &self.layout.fields[field]) {
            match field.storage {
                Storage::Slot(slot) => {
                    let region = self.layout.region_of(field.node);
                    let slots = &self.layout.place(field.node).slots;
                    let position = number(slots.iter().position(|&held| held == slot)?);
                    let inside = quote!({ #position: __held, .. });
                    let places = self.layout.places_below(field.node);
                    let nodes = places.map(|place| region.places[place - 1].node);
                    patterns.extend(nodes.map(|node| (node, inside.clone())));
                }
                Storage::Place { .. } => patterns.push((field.node, quote!((.., __held)))),
                Storage::Local(_) | Storage::Group | Storage::Memory | Storage::GroupMemory => {
                    return None;
                }
            }
        }
        Some(
            self.some_state(self.layout.fields[*fields.first()?].node, &self.any_variant(patterns)),
        )
    }
}
