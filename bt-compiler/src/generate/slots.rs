//! A region's timers and counters: their type, and the code that gets at them.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Machine, number};
use crate::ir::{Field, FieldType, Halting, RegionId, Slot, SlotUse};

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
    /// The slots as fields of a struct, and their values while they are unused.
    pub(super) fn slot_fields<'a>(
        &self,
        slots: impl Iterator<Item = &'a Slot>,
    ) -> (TokenStream, TokenStream) {
        let field = |slot: &Slot| {
            let (name, rust_type, unused) =
                (slot.name(), self.field_type(&slot.value_type, 0), slot.unused());
            (quote!(#name: #rust_type,), quote!(#name: #unused,))
        };
        slots.map(field).unzip()
    }

    /// The type of a tick's copy of the slots, if the region has any.
    pub(super) fn slots_type(&self, id: RegionId) -> Option<Ident> {
        (!self.layout.regions[id].slots.is_empty()).then(|| self.signature.helper_name("Slots", id))
    }

    /// That type, and the method that keeps the copy in the state.
    pub(super) fn slots(&self, id: RegionId) -> Option<TokenStream> {
        let (region, name) = (&self.layout.regions[id], self.slots_type(id)?);
        let (fields, unused) = self.slot_fields(region.slots.iter());
        let sorts = region.stored_sorts();
        let keeps = region.stored_slots().filter_map(|slot| {
            let sort = number(sorts.iter().position(|&sort| sort == slot.value_type.sort())?);
            let (name, depth, unused) = (slot.name(), number(slot.depth), slot.unused());
            Some(quote!(__bt::InUse::keep(__used[#sort], #depth, __is_guest, &mut self.#name, __copy.#name, #unused);))
        });
        let keep = (!sorts.is_empty()).then(|| {
            let (state, count) = (self.signature.implement(&self.region_type(id)), number(sorts.len()));
            quote!(#state {
                #[inline]
                fn keep_slots(&mut self, __copy: &#name, __is_guest: __bt::bool, __used: [__bt::InUse; #count]) { #(#keeps)* }
            })
        });
        Some(quote! {
            struct #name { #fields }
            impl #name {
                #[inline(always)]
                fn unused() -> Self { Self { #unused } }
            }
            #keep
        })
    }

    pub(super) fn slot_name(&self, field: &Field<'_>, slot: usize) -> Ident {
        self.layout.region_of(field.node).slots[slot].name()
    }

    /// Where a tick works on a field that has a stored slot: in the state, or else in its copy.
    pub(super) fn stored_slot(&self, field: &Field<'_>, slot: usize) -> TokenStream {
        let name = self.slot_name(field, slot);
        if self.layout.placements[field.node].displaces != Halting::Nothing {
            return quote!(__slots.#name);
        }
        quote!(*match __bt::own_state(__home) {
            __bt::Some(__state) => &mut __state.#name,
            __bt::None => &mut __slots.#name,
        })
    }

    /// What a tick that ends with Running must do, given the slots that are in use there.
    pub(super) fn keep_slots(&self, id: RegionId, used: &[SlotUse]) -> Option<TokenStream> {
        let in_use = used.iter().map(|used| {
            let (all, in_state) = (number(used.all), number(used.in_state));
            quote!(__bt::InUse { all: #all, in_state: #in_state })
        });
        let state = self.region_type(id);
        (!used.is_empty()).then(|| {
            quote! {
                let __is_guest = __bt::Home::is_guest(__home);
                if let __bt::Some(__state) = __bt::Home::state(__home) {
                    #state::keep_slots(__state, &__slots, __is_guest, [#(#in_use),*]);
                }
            }
        })
    }
}
