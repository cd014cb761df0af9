//! The tree's struct and its traits, as an item or as an expression.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::Machine;
use super::bundle::Bundle;
use super::gates::Gates;
use super::leaves::Leaves;
use super::signature::Signature;
use crate::lower::lower;
use crate::syntax::{Inline, Named};
use crate::tree::Tree;

pub fn named(runtime: &TokenStream, form: &Named, tree: &Tree) -> TokenStream {
    let Named { attributes, visibility, name, generics, context, diagnostics, .. } = form;
    let signature = Signature::named(name, generics, context, &attributes.on_state);
    let Gates { aliases, items: gates } = Gates::new(tree, form, signature.has_concrete_context());
    let leaves = Leaves::new(tree, aliases, HashMap::new());
    let machine = Machine { tree, layout: lower(tree), signature, leaves };
    let (on_struct, on_code, bounds) =
        (&attributes.on_struct, &attributes.on_code, &generics.where_clause);
    let own = machine.signature.tree_type();
    let (inherent, default) = (
        machine.signature.implement(&own),
        machine.signature.implement(&quote!(::core::default::Default for #own)),
    );
    let (items, traits) = (machine.items(), machine.traits(&TokenStream::new()));
    let subtree = machine.subtree_trait();
    let (transparent, saved) = machine.saved(runtime, attributes);
    quote! {
        #on_struct
        #transparent
        #visibility struct #name #generics #bounds {
            state: #runtime::expansion::Storage<Self>,
        }

        #on_code
        const _: () = {
            use #runtime::expansion as __bt;
            #diagnostics
            #gates
            #items
            #inherent {
                /// An idle tree.
                #[inline]
                #[must_use]
                pub const fn new() -> Self { Self { state: __bt::Storage::NEW } }
            }
            #default {
                #[inline]
                fn default() -> Self { Self::new() }
            }
            #traits
            #subtree
            #saved
        };
    }
}

pub fn inline(runtime: &TokenStream, form: &Inline, tree: &Tree) -> TokenStream {
    let Bundle { traits: leaf_traits, value: values, paths } = Bundle::new(tree);
    let leaves = Leaves::new(tree, HashMap::new(), paths);
    let machine = Machine { tree, layout: lower(tree), signature: Signature::inline(), leaves };
    let (own, declared) =
        (machine.signature.tree_type(), machine.signature.declare(&machine.signature.name));
    let inherent = machine.signature.implement(&own);
    let (items, traits) = (machine.items(), machine.traits(&quote!(, &mut self.leaves)));
    let items = quote! {
        #items
        struct #declared { state: __bt::Storage<Self>, leaves: __L }
        #inherent {
            #[inline]
            fn __new(_: __bt::Context<__C>, __leaves: __L) -> Self { Self { state: __bt::Storage::NEW, leaves: __leaves } }
        }
        #leaf_traits
        #traits
    };
    expression(runtime, form, &items, &quote!(__Tree::__new(__context, #values)))
}

/// The block of an inline form, in which `value` has `__bt` and `__context` to work with.
///
/// Whatever quotes the user's code as text must follow that code. To complete a word,
/// rust-analyzer expands the tree with and without a marker, and expects the word at one offset.
pub fn expression(
    runtime: &TokenStream,
    form: &Inline,
    items: &TokenStream,
    value: &TokenStream,
) -> TokenStream {
    let Inline { attributes, context, diagnostics, .. } = form;
    let context = context.clone().unwrap_or_else(|| quote!(_));
    // As statements the errors stop rustc from asking for a context that a dropped leaf would tell.
    let allow = diagnostics.has_errors().then(|| quote!(#[allow(unreachable_code)]));
    quote!({
        use #runtime::expansion as __bt;
        let __context = __bt::Context::<#context>::NEW;
        #attributes #allow
        {
            let __tree = #value;
            #diagnostics
            #items
            __tree
        }
    })
}
