//! The methods that give the runner the makers of a tree's futures, those of its subtrees included.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Machine, number};

/// The most that `bt-runtime/src/machine/pinning.rs` takes.
const LEAVES_PER_FRAME: usize = 6;

impl Machine<'_> {
    /// `None` if the tree can have no futures.
    fn makers(&self) -> Option<TokenStream> {
        let leaves: Vec<_> = (0..self.tree.nodes.len())
            .filter_map(|id| {
                let (row, maker) = (number(id), self.leaves.future_maker(id)?);
                Some(quote!((#row, #maker)))
            })
            .collect();
        let frames =
            leaves.chunks(LEAVES_PER_FRAME).map(|leaves| quote!(__bt::Leaves((#(#leaves,)*))));
        let subtrees = self.tree.subtrees().map(|id| {
            let (row, subtree) = (number(id), self.leaves.rust_type(id));
            quote!(__bt::FuturesOf::<#subtree>(__bt::Some(#row), __bt::PhantomData))
        });
        let makers: Vec<_> = frames.chain(subtrees).collect();
        (!makers.is_empty()).then(|| in_pairs(&makers))
    }

    /// The tree's `AnyFutures`. A constant in a type cannot ask subtrees that may be generic.
    pub(super) fn any_futures(&self) -> TokenStream {
        let subtrees: Vec<_> = self.tree.subtrees().map(|id| self.leaves.rust_type(id)).collect();
        let has_own = self.tree.nodes.iter().any(|node| node.future().is_some());
        if has_own || subtrees.is_empty() || self.signature.is_generic() {
            let may_have_some = has_own || !subtrees.is_empty();
            return quote!(__bt::HasFutures<#may_have_some>);
        }
        quote!(__bt::HasFutures<{
            __bt::is_any(&[#(<<#subtrees as __bt::Machine>::Futures as __bt::AnyFutures>::IS_SO),*])
        }>)
    }

    /// For a named tree, as a subtree.
    pub(super) fn futures_trait(&self) -> TokenStream {
        let (own, context) = (self.signature.tree_type(), &self.signature.context);
        let header =
            self.signature.implement_in_context(&quote!(__bt::PinsFutures<#context> for #own));
        let pin = self.makers().map(|makers| {
            quote! {
                fn __pin(
                    __scope: __bt::Scope, __pinned: impl __bt::PinnedFutures<#context>, __then: impl __bt::AfterPinning<#context>,
                ) -> impl __bt::Future<Output = __bt::Status> {
                    __bt::AfterPinning::run_with_more(__then, #makers, __scope, __pinned)
                }
            }
        });
        quote!(#header { #pin })
    }

    /// For a tree as the root.
    pub(super) fn run_method(&self) -> Option<TokenStream> {
        let (context, own) = (&self.signature.context, self.makers()?);
        let makers = if self.signature.is_inline {
            quote!({ let __leaves = &mut self.leaves; #own })
        } else {
            quote!(__bt::FuturesOf::<Self>(__bt::None, __bt::PhantomData))
        };
        Some(quote! {
            fn run_with(&mut self, __runner: impl __bt::RunsTree<#context, Self>) -> impl __bt::Future<Output = __bt::Status> {
                let __makers = #makers;
                __bt::RunsTree::run(__runner, self, __makers)
            }
        })
    }
}

/// Balanced, since rustc limits the depth of types.
fn in_pairs(items: &[TokenStream]) -> TokenStream {
    if let [only] = items {
        return only.clone();
    }
    let (first, second) = items.split_at(items.len() / 2);
    let (first, second) = (in_pairs(first), in_pairs(second));
    quote!((#first, #second))
}
