//! The traits of the tree's struct.

use bt_kinds::Protection;
use proc_macro2::TokenStream;
use quote::quote;

use super::Machine;
use super::shape::{allow_large_table, table};
use crate::syntax::Derive;
use crate::tree::Owner;

impl Machine<'_> {
    pub(super) fn machine_trait(&self, derives: &[Derive]) -> TokenStream {
        let (own, root) = (self.signature.tree_type(), self.region_type(0));
        let header = self.signature.implement(&quote!(__bt::Machine for #own));
        let (table, allow) = (
            table(self.tree, self.leaves.is_named(), |id| self.leaves.rust_type(id)),
            allow_large_table(self.tree),
        );
        let subtrees: Vec<_> = self.tree.subtrees().map(|id| self.leaves.rust_type(id)).collect();
        let protects =
            self.tree.nodes.iter().any(|node| node.kind.facts().protection == Protection::Gives);
        let can_protect = (protects || !subtrees.is_empty()).then(|| {
            quote!(const CAN_PROTECT: __bt::bool = __bt::is_any(&[#protects #(, <#subtrees as __bt::Machine>::CAN_PROTECT)*]);)
        });
        let parameters = self.tree.variables.iter().filter(|variable| variable.lent.is_none());
        let mutable = parameters.filter_map(|variable| match variable.owner {
            Owner::Parameter { is_mutable } => Some(is_mutable),
            Owner::Node(_) => None,
        });
        let mutable = Some(mutable.collect::<Vec<_>>()).filter(|all| all.contains(&true));
        let mutable =
            mutable.map(|all| quote!(const IS_MUTABLE: &'static [__bt::bool] = &[#(#all),*];));
        let derives =
            derives.iter().filter(|it| matches!(&*it.name, "Clone" | "PartialEq" | "Hash"));
        let derives: Vec<_> =
            derives.map(|Derive { name, condition }| quote!(#[cfg(#condition)] #name)).collect();
        let derives = (!derives.is_empty())
            .then(|| quote!(const DERIVES: &'static [&'static __bt::str] = &[#(#derives),*];));
        let futures = self.any_futures();
        quote!(#header {
            type Root = #root;
            type Futures = #futures;
            #can_protect
            #mutable
            #derives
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
                    #root::tick(&mut self.state.root, &mut self.state.memory, __ctx, __bt::Silent, &mut (), false #leaves)
                }
                #[inline]
                fn halt(&mut self, __ctx: &mut #context) { __bt::Storage::halt(&mut self.state, __bt::Silent, __ctx) }
                #[inline]
                fn reset(&mut self, __ctx: &mut #context) { __bt::Storage::reset(&mut self.state, __ctx) }
                #[inline]
                fn __tick_scheduled(&mut self, __ctx: &mut #context) -> __bt::ScheduledAnswer { __bt::tick_scheduled(self, __ctx) }
            }
            #generated {
                #[inline]
                fn tick_with<#generics>(&mut self, __hook: &mut __K, __is_unasked: __bt::bool, __watch: __W, __ctx: &mut #context) -> __bt::Status {
                    #root::tick(&mut self.state.root, &mut self.state.memory, __ctx, __watch, __hook, __is_unasked #leaves)
                }
                #run
            }
        }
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
            fn #name<#generics>(#receiver __guest: __bt::Guest<'_, #root, __K, __W>, __ctx: &mut #context) -> __bt::Status {
                #root::tick(__guest.state, __guest.memory, __ctx, __guest.watch, __guest.hook, __guest.is_unasked #arguments)
            }
        }
    }
}
