//! The tree's struct and its traits, as an item or as an expression.

use proc_macro2::TokenStream;
use quote::quote;

use super::Machine;
use super::bundle::Bundle;
use super::gates::Gates;
use super::leaves::{Form, Leaves};
use super::signature::Signature;
use crate::ir::Content;
use crate::lower::lower;
use crate::syntax::{Attributes, Inline, Named};
use crate::tree::Tree;

/// `spliced` is the `written` tree with some of its subtrees in place. `siblings` are all the
/// trees of the call.
pub fn named(
    runtime: &TokenStream,
    form: &Named,
    siblings: &[Named],
    written: &Tree,
    mut spliced: Tree,
) -> TokenStream {
    let tree = &mut spliced;
    let Named { attributes, visibility, name, generics, context, diagnostics, .. } = form;
    let signature = Signature::named(name, generics, context, &attributes.on_state);
    let Gates { aliases, items: gates } =
        Gates::new(tree, form, siblings, signature.has_concrete_context());
    let leaves = Leaves::new(
        tree,
        Form::Named {
            context: signature.context.clone(),
            aliases,
            root: signature.helper_type("State", 0),
        },
    );
    let is_loadable = !attributes.conditions_of("Deserialize").is_empty();
    let machine = Machine { tree, layout: lower(tree, is_loadable), signature, leaves };
    let (on_struct, on_code, bounds) =
        (&attributes.on_struct, &attributes.on_code, &generics.where_clause);
    let own = machine.signature.tree_type();
    let (inherent, default) = (
        machine.signature.implement(&own),
        machine.signature.implement(&quote!(::core::default::Default for #own)),
    );
    let (items, machine_trait) = (machine.items(), machine.machine_trait(&attributes.derives));
    let traits = if form.parameters.is_empty() {
        [machine.tree_traits(&TokenStream::new()), machine.subtree_trait()].into_iter().collect()
    } else {
        machine.parameter_traits(&form.parameters)
    };
    let futures = machine.futures_trait();
    let (transparent, saved) = serde_parts(runtime, &machine, attributes, written);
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
            #machine_trait
            #futures
            #saved
        };
    }
}

pub fn inline(runtime: &TokenStream, form: &Inline, tree: &Tree) -> TokenStream {
    let Bundle { traits: leaf_traits, value: values, paths, generics } = Bundle::new(tree);
    let (leaves, signature) = (
        Leaves::new(tree, Form::Inline(paths)),
        Signature::inline(&generics.parameters, &generics.arguments),
    );
    let machine = Machine { tree, layout: lower(tree, false), signature, leaves };
    let (own, declared) =
        (machine.signature.tree_type(), machine.signature.declare(&machine.signature.name));
    let inherent = machine.signature.implement(&own);
    let (items, machine_trait) = (machine.items(), machine.machine_trait(&[]));
    let (traits, clean_ups) = (
        machine.tree_traits(&quote!(, &mut self.leaves)),
        machine.move_clean_ups(Content::Lane(0), &quote!(__state.memory)),
    );
    let items = quote! {
        #items
        struct #declared { state: __bt::Storage<Self>, leaves: __L }
        #inherent {
            #[inline]
            fn __new(_: __bt::Context<__C>, mut __leaves: __L) -> Self {
                let mut __state = __bt::Storage::<Self>::NEW;
                #clean_ups
                Self { state: __state, leaves: __leaves }
            }
        }
        #leaf_traits
        #traits
        #machine_trait
    };
    let given = generics.given;
    expression(runtime, form, &items, &quote!(__Tree::<#given, _>::__new(__context, #values)))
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

/// For a tree with serde's derives: the attribute for its struct, and the items behind it.
///
/// Without the feature `serde` there are no items, and `__with_serde!` tells the user to turn it on.
#[cfg_attr(not(feature = "serde"), allow(unused_variables))]
fn serde_parts(
    runtime: &TokenStream,
    machine: &Machine<'_>,
    attributes: &Attributes,
    written: &Tree,
) -> (TokenStream, TokenStream) {
    let [saves, loads] = ["Serialize", "Deserialize"].map(|name| attributes.conditions_of(name));
    if saves.is_empty() && loads.is_empty() {
        return Default::default();
    }
    #[cfg(feature = "serde")]
    let items = machine.saved(&saves, &loads, written);
    #[cfg(not(feature = "serde"))]
    let items = TokenStream::new();
    let either = quote!(any(#(#saves,)* #(#loads,)*));
    (
        quote!(#[cfg_attr(#either, serde(transparent))]),
        quote!(#[cfg(#either)] #runtime::__with_serde! { #items }),
    )
}
