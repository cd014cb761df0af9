//! The traits of the tree's struct.

use proc_macro2::TokenStream;
use quote::quote;

use super::Machine;
use super::shape::{allow_large_table, table};

impl Machine<'_> {
    /// `leaves` are the last arguments of the root's tick.
    pub(super) fn traits(&self, leaves: &TokenStream) -> TokenStream {
        let signature = &self.signature;
        let (own, context, root) = (signature.tree_type(), &signature.context, self.region_type(0));
        let machine = signature.implement(&quote!(__bt::Machine for #own));
        let [tree, generated] = [quote!(Tree), quote!(Generated)]
            .map(|name| signature.implement_in_context(&quote!(__bt::#name<#context> for #own)));
        let (table, allow) =
            (table(self.tree, |id| self.leaves.rust_type(id)), allow_large_table(self.tree));
        let generics = signature.tick_generics(true);
        let subtrees: Vec<_> = self.tree.subtrees().map(|id| self.leaves.rust_type(id)).collect();
        let height = (!subtrees.is_empty()).then(|| {
            quote!(const HEIGHT: __bt::usize = __bt::height_above(&[#(<#subtrees as __bt::Machine>::HEIGHT),*]);)
        });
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
                #[inline]
                fn halt_with<__W: __bt::Watch>(&mut self, __watch: __W, __ctx: &mut #context) {
                    __bt::Storage::halt(&mut self.state, __watch, __ctx)
                }
            }
            #machine {
                type Root = #root;
                #height
                #allow
                const TABLE: &'static __bt::Table = #table;
                #[inline]
                fn __storage(&self) -> &__bt::Storage<Self> { &self.state }
            }
        }
    }

    /// A subtree is compiled into each host, as if written there. One that itself holds several
    /// is compiled once instead, or else the code could double with each level.
    pub(super) fn is_compiled_once(&self) -> bool {
        self.tree.subtrees().count() > 1
    }

    pub(super) fn subtree_trait(&self) -> TokenStream {
        let signature = &self.signature;
        let (own, context, root) = (signature.tree_type(), &signature.context, self.region_type(0));
        let header = signature.implement_in_context(&quote!(__bt::Subtree<#context> for #own));
        let generics = signature.tick_generics(true);
        let for_each_host = (!self.is_compiled_once()).then(|| {
            quote! {
                #[inline(always)]
                fn __tick_as_guest<__H: __bt::Home<#context, Region = Self::Root>, #generics>(
                    __home: &mut __H, __hook: &mut __K, __watch: __W, __ctx: &mut #context,
                ) -> __bt::Status {
                    #root::tick(__home, __ctx, __watch, __hook)
                }
            }
        });
        quote!(#header {
            #[inline]
            fn __tick_as_any_guest<__W: __bt::Watch>(
                __home: &mut dyn __bt::Home<#context, Region = Self::Root>,
                __hook: &mut dyn __bt::MakeWay<#context>,
                __watch: __W,
                __ctx: &mut #context,
            ) -> __bt::Status {
                #root::tick(__home, __ctx, __watch, __hook)
            }
            #for_each_host
        })
    }
}
