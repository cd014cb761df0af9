//! The traits of the tree's struct.

use proc_macro2::TokenStream;
use quote::quote;

use super::Machine;
use super::shape::{allow_large_table, table};
use crate::kind::Protection;

impl Machine<'_> {
    pub(super) fn machine_trait(&self) -> TokenStream {
        let (own, root) = (self.signature.tree_type(), self.region_type(0));
        let header = self.signature.implement(&quote!(__bt::Machine for #own));
        let (table, allow) =
            (table(self.tree, |id| self.leaves.rust_type(id)), allow_large_table(self.tree));
        let subtrees: Vec<_> = self.tree.subtrees().map(|id| self.leaves.rust_type(id)).collect();
        let height = (!subtrees.is_empty()).then(|| {
            quote!(const HEIGHT: __bt::usize = __bt::height_above(&[#(<#subtrees as __bt::Machine>::HEIGHT),*]);)
        });
        let protects =
            self.tree.nodes.iter().any(|node| node.kind.facts().protection == Protection::Gives);
        let can_protect = (protects || !subtrees.is_empty()).then(|| {
            quote!(const CAN_PROTECT: __bt::bool = __bt::is_any(&[#protects #(, <#subtrees as __bt::Machine>::CAN_PROTECT)*]);)
        });
        let code = if self.is_compiled_once() { quote!(CompiledOnce) } else { quote!(Inlined) };
        let futures = self.any_futures();
        quote!(#header {
            type Root = #root;
            type Futures = #futures;
            type Code = __bt::#code;
            #height
            #can_protect
            #allow
            const TABLE: &'static __bt::Table = #table;
            #[inline]
            fn __storage(&self) -> &__bt::Storage<Self> { &self.state }
            #[inline]
            fn __storage_mut(&mut self) -> &mut __bt::Storage<Self> { &mut self.state }
        })
    }

    /// Of a tree without parameters. `leaves` are the last arguments of the root's tick.
    pub(super) fn tree_traits(&self, leaves: &TokenStream) -> TokenStream {
        let signature = &self.signature;
        let (own, context, root) = (signature.tree_type(), &signature.context, self.region_type(0));
        let [tree, generated] = [quote!(Tree), quote!(Generated)]
            .map(|name| signature.implement_in_context(&quote!(__bt::#name<#context> for #own)));
        let (generics, run) = (signature.tick_generics(true), self.run_method());
        quote! {
            #tree {
                #[inline]
                fn tick(&mut self, __ctx: &mut #context) -> __bt::Status {
                    #root::tick(&mut self.state, __ctx, __bt::Silent, &mut () #leaves)
                }
                #[inline]
                fn halt(&mut self, __ctx: &mut #context) { __bt::Storage::halt(&mut self.state, __bt::Silent, __ctx) }
                #[inline]
                fn reset(&mut self, __ctx: &mut #context) { __bt::Storage::reset(&mut self.state, __ctx) }
            }
            #generated {
                #[inline]
                fn tick_with<#generics>(&mut self, __hook: &mut __K, __watch: __W, __ctx: &mut #context) -> __bt::Status {
                    #root::tick(&mut self.state, __ctx, __watch, __hook #leaves)
                }
                #run
            }
        }
    }

    /// A subtree is compiled into each host, as if written there. One that itself holds several
    /// is compiled once instead, or else the code could double with each level.
    pub(super) fn is_compiled_once(&self) -> bool {
        self.tree.subtrees().count() > 1
    }

    pub(super) fn subtree_trait(&self) -> TokenStream {
        let (own, context) = (self.signature.tree_type(), &self.signature.context);
        let header = self.signature.implement_in_context(&quote!(__bt::Subtree<#context> for #own));
        let method = self.guest_method(&quote!(__tick_as_guest), &quote!(), &quote!());
        quote!(#header { #method })
    }

    /// The method, with this name, that ticks the tree as a subtree.
    pub(super) fn guest_method(
        &self,
        name: &TokenStream,
        receiver: &TokenStream,
        arguments: &TokenStream,
    ) -> TokenStream {
        let (context, root) = (&self.signature.context, self.region_type(0));
        let generics = self.signature.tick_generics(true);
        quote! {
            #[inline(always)]
            fn #name<__H: __bt::Home<#context, Region = #root> + ?__bt::Sized, #generics>(
                #receiver __home: &mut __H, __hook: &mut __K, __watch: __W, __ctx: &mut #context,
            ) -> __bt::Status { #root::tick(__home, __ctx, __watch, __hook #arguments) }
        }
    }
}
