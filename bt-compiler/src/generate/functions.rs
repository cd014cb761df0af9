//! The functions of a region's tick: one, or for a large region several that call each other.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::Machine;
use super::jumps::{Body, Writer};
use crate::ir::{RegionId, Target};

const MOST_NODES_OF_AN_INLINED_GUEST: usize = 48;

impl Machine<'_> {
    pub(super) fn tick(&self, id: RegionId) -> TokenStream {
        let code = &self.layout.regions[id].tick;
        let mut writer = Writer::new(self, code, Some(id));
        let first = writer.first_function();
        let others = (1..code.parts.len()).map(|part| writer.later_function(part));
        quote!(#first #(#others)*)
    }
}

impl Writer<'_> {
    /// Only the tick of a region is split.
    fn id(&self) -> RegionId {
        self.region.unwrap_or(0)
    }

    fn first_function(&mut self) -> TokenStream {
        let (machine, id) = (self.machine, self.id());
        let slots = machine.slots_type(id).map(|slots| quote!(let mut __slots = #slots::unused();));
        // Each copy has one caller, but the optimizer would leave a call in front of a split
        // region, and hesitates over a subtree when its host may be inlined in turn.
        let region = &machine.layout.regions[id];
        let is_small = region.nodes.len() <= MOST_NODES_OF_AN_INLINED_GUEST;
        let is_split = self.code.parts.len() > 1;
        // The two copies of an opener would double with each level inside it.
        let is_flat = region.places.iter().all(|place| place.inside().is_none());
        let is_copied =
            if id == 0 { !machine.is_compiled_once() } else { region.is_opener && is_flat };
        let inline = if is_copied && (is_small || is_split) {
            quote!(#[inline(always)])
        } else {
            quote!(#[inline])
        };
        let function = self.function(0, &machine.signature.tick_parameters(true), slots.as_ref());
        let header = machine.signature.implement(&machine.region_type(id));
        quote!(#header { #inline #function })
    }

    fn later_function(&mut self, part: usize) -> TokenStream {
        let signature = &self.machine.signature;
        let (entry, parameters) =
            (self.helper("Entry", part), signature.tick_parameters(self.needs_hook()));
        let slots = self.machine.slots_type(self.id()).map(|slots| quote!(, mut __slots: #slots));
        let entries: Vec<_> = self.entries[part].iter().copied().map(entry_variant).collect();
        let function = self.function(part, &quote!(#parameters, __entry: #entry #slots), None);
        let function = signature.apart(&self.helper("Part", part), part, &function);
        // As wide as a register, so that it indexes the jump table as it is.
        let repr = (!entries.is_empty()).then(|| quote!(#[repr(usize)]));
        quote!(#repr enum #entry { #(#entries,)* } #function)
    }

    fn function(
        &mut self,
        part: usize,
        parameters: &TokenStream,
        prologue: Option<&TokenStream>,
    ) -> TokenStream {
        let signature = &self.machine.signature;
        let (context, own_generics) = (&signature.context, signature.method_parameters());
        let generics = signature.tick_generics(part == 0 || self.needs_hook());
        let (region, Body { statements, allow }) =
            (self.machine.region_type(self.id()), self.body(part));
        let env = self.machine.region_env(self.id()).parameters();
        quote! {
            #allow
            fn tick<#own_generics __H: __bt::Home<#context, Region = #region> + ?__bt::Sized, #generics>(
                __home: &mut __H, #parameters #env
            ) -> __bt::Status {
                #prologue
                #statements
            }
        }
    }

    fn needs_hook(&self) -> bool {
        self.machine.layout.regions[self.id()].places.iter().any(|place| place.data.is_some())
    }

    fn helper(&self, role: &str, part: usize) -> Ident {
        self.machine.signature.helper_name(&format!("Region{}{role}", self.id()), part)
    }

    /// Every jump into this part has been written by now, since all come from earlier ones.
    pub fn enter(&mut self, part: usize) -> TokenStream {
        let (entry, blocks) = (self.helper("Entry", part), self.entries[part].clone());
        let arm = |block: usize| {
            let (variant, jump) = (entry_variant(block), self.jump(Target::Block(block)));
            quote!(#entry::#variant => { #jump })
        };
        let arms: TokenStream = blocks.into_iter().map(arm).collect();
        quote!(match __entry { #arms })
    }

    /// A jump to a block of a later part.
    pub fn call(&mut self, part: usize, block: usize) -> TokenStream {
        self.entries[part].insert(block);
        let (hook, env) = (
            self.needs_hook().then(|| quote!(, __hook)),
            self.machine.region_env(self.id()).arguments(),
        );
        let (entry, variant) = (self.helper("Entry", part), entry_variant(block));
        let part = self.machine.signature.apart_path(&self.helper("Part", part), part);
        let slots = self.machine.slots_type(self.id()).map(|_| quote!(, __slots));
        quote!(return #part::tick(__home, __ctx, __watch #hook, #entry::#variant #slots #env);)
    }
}

fn entry_variant(block: usize) -> Ident {
    format_ident!("Block{block}")
}
