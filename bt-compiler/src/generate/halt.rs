//! Calling the hooks of whatever runs in a region.

use proc_macro2::TokenStream;
use quote::quote;

use super::Machine;
use crate::ir::{Content, Op, Place, RegionId};

/// Past this many hooks, a copy wherever something may be halted would outgrow the tree itself.
const MOST_HOOKS_INLINED: usize = 3;

impl Machine<'_> {
    pub(super) fn halt(&self, id: RegionId) -> TokenStream {
        let (region, context, own) =
            (&self.layout.regions[id], &self.signature.context, self.region_type(id));
        let arm = |place: &Place<'_>, op: &Option<Op<'_>>| {
            let (call, holding) =
                (self.op(op.as_ref()?), self.holding(place.node, &quote!(__inner)));
            Some(quote!(#holding => { #call }))
        };
        let inside: Vec<_> =
            region.places.iter().filter_map(|place| arm(place, &place.halt_inside)).collect();
        let (banks, hooks): (Vec<_>, Vec<_>) = match region.banks {
            None => (
                Vec::new(),
                region.places.iter().filter_map(|place| arm(place, &place.halt)).collect(),
            ),
            Some(banks) => (0..banks).map(|bank| self.halt_bank(id, bank)).unzip(),
        };

        let header = self.signature.implement_in_context(&quote!(__bt::Halt<#context> for #own));
        let inline = match inside.len() + hooks.len() {
            0 => return quote!(#header {}),
            1..=MOST_HOOKS_INLINED if region.banks.is_none() => quote!(#[inline]),
            _ => quote!(
                const HAS_MANY_HOOKS: __bt::bool = true; #[inline(always)]
            ),
        };
        let [own, guarded] =
            [quote!(self), quote!(__guard.0)].map(|state| self.enum_in(id, &state));
        let inside = (!inside.is_empty()).then(|| quote!(match &mut #own { #(#inside)* _ => {} }));
        let hooks = (!hooks.is_empty()).then(|| {
            quote! {
                let __guard = __bt::ClearOnDrop(self);
                match &mut #guarded { #(#hooks)* _ => {} }
            }
        });
        let has_hooks = self.has_hooks(id);
        quote! {
            #(#banks)*
            #header {
                const HAS_HOOKS: __bt::bool = #has_hooks;
                #inline
                fn call_hooks<__W: __bt::Watch>(&mut self, __memory: &mut Self::Memory, __watch: __W, __ctx: &mut #context) {
                    #inside
                    #hooks
                }
            }
        }
    }

    /// Only rustc can tell whether a subtree has any.
    fn has_hooks(&self, id: RegionId) -> TokenStream {
        let (context, mut subtrees) = (&self.signature.context, Vec::new());
        for place in &self.layout.regions[id].places {
            match place.data {
                Some(data @ Content::Subtree(_)) => subtrees.push(self.state_type(data)),
                _ if place.halt.is_some() || place.halt_inside.is_some() => return quote!(true),
                _ => {}
            }
        }
        quote!(__bt::is_any(&[#(<#subtrees as __bt::Halt<#context>>::HAS_HOOKS),*]))
    }

    /// A function for the hooks of one bank, and the arm that calls it.
    fn halt_bank(&self, id: RegionId, index: usize) -> (TokenStream, TokenStream) {
        let (bank, signature) = (self.bank_type(id, index), &self.signature);
        let places =
            self.layout.regions[id].places.iter().filter(|place| place.bank == Some(index));
        let arms = places.filter_map(|place| {
            let (call, variant) = (self.op(place.halt.as_ref()?), self.variant(place.node));
            Some(quote!(#bank::#variant(.., __inner) => { #call }))
        });
        let name = signature.helper_name(&format!("Region{id}Hooks"), index);
        let memory = self.memory_type(Content::Lane(id));
        let (context, own_generics) = (&signature.context, signature.method_parameters());
        let method = quote! {
            fn call<#own_generics __W: __bt::Watch>(__bank: &mut #bank, __memory: &mut #memory, __watch: __W, __ctx: &mut #context) {
                match __bank { #(#arms)* _ => {} }
            }
        };
        let (function, hooks) =
            (signature.apart(&name, index, &method), signature.apart_path(&name, index));
        let holding = self.in_bank(id, index, &quote!(__bank));
        (function, quote!(#holding => #hooks::call(__bank, __memory, __watch, __ctx),))
    }
}
