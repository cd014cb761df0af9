//! `bt_dyn!`: the tree as calls that box its nodes.
//!
//! Labels, names and lines go into a static table, as for `bt!`, so that the trees from one call
//! share a shape and hold none of their own.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::forms::expression;
use super::rust::{checked_leaf, checked_value, fixed_value, located_at};
use super::shape::{allow_large_table, table};
use crate::syntax::Inline;
use crate::tree::{Arm, Kind, NodeId, Source, Tree, Unit, Value};

pub fn boxed(runtime: &TokenStream, form: &Inline, tree: &Tree) -> TokenStream {
    let subtrees = (0..tree.nodes.len()).filter(|&id| matches!(tree[id].kind, Kind::Subtree(_)));
    let parameter = |id: NodeId| format_ident!("__Subtree{id}");
    let (parameters, arguments): (Vec<_>, Vec<_>) =
        subtrees.map(|id| (parameter(id), checked_leaf(tree, id))).unzip();
    let table = table(tree, |id| {
        let parameter = parameter(id);
        quote!(#parameter::Tree)
    });
    let allow = allow_large_table(tree);
    let items = quote! {
        #allow
        fn __table<__C: ?__bt::Sized, #(#parameters: __bt::NamesSubtree<__C>),*>(
            _: __bt::Context<__C>, _: (#(#parameters,)*),
        ) -> &'static __bt::Table {
            const { #table }
        }
    };
    let root = call(tree, 0);
    let value = quote!(__bt::boxed::tree(__context, #root, __table(__context, (#(#arguments,)*))));
    expression(runtime, form, &items, &value)
}

/// The expression for a node, which evaluates its leaves from left to right.
fn call(tree: &Tree, id: NodeId) -> TokenStream {
    let (node, span) = (&tree[id], blame(tree, id));
    let mut builder = match &node.kind {
        Kind::Always(status) => format_ident!("{}", format!("{status:?}").to_lowercase()),
        _ => format_ident!("{}", node.keyword.word()),
    };
    let first = checked_leaf(tree, id).or_else(|| node.kind.value().map(value));
    let first = match (&node.kind, first) {
        (Kind::Parallel(_) | Kind::Rounds { .. }, Some(first)) => Some(quote!(__bt::Some(#first))),
        (Kind::Parallel(_) | Kind::Rounds { .. }, None) => Some(quote!(__bt::None)),
        (Kind::Cond(_) | Kind::Act(_) | Kind::Switch(_), Some(f)) => {
            Some(quote!({ let mut __f = #f; move |__c, _| __f(__c) }))
        }
        (Kind::Task(..), Some(f)) => {
            Some(quote!({ let mut __f = #f; move |__c, _| __bt::MakesTask::make(&mut __f, __c) }))
        }
        (Kind::Custom(_), Some(f)) => {
            Some(quote!({ let __f = #f; move |_, _| __f.default_value() }))
        }
        (_, first) => first,
    };
    let children = node.children.iter().map(|&child| arm(tree, child));
    let children = match node.kind {
        Kind::Chain { .. }
        | Kind::Parallel(_)
        | Kind::Race
        | Kind::IfElse
        | Kind::Switch(_)
        | Kind::Utility
        | Kind::Random
        | Kind::Custom(_) => list(&children.collect::<Vec<_>>(), span),
        _ => quote!(#(#children),*),
    };
    let first = first.into_iter();
    builder.set_span(span);
    quote_spanned!(span=> __bt::boxed::#builder(#(#first,)* #children))
}

/// A `Vec`, made in pieces if it is long: rustc is slow with thousands of values alive at once.
fn list(items: &[TokenStream], span: Span) -> TokenStream {
    const PIECE: usize = 64;
    if items.len() <= PIECE {
        return quote_spanned!(span=> __bt::boxed::list([#(#items),*]));
    }
    let pieces = items.chunks(PIECE).map(|piece| list(piece, span));
    quote_spanned!(span=> __bt::boxed::join([#(#pieces),*]))
}

/// Where rustc reports a bound of the node's builder. Nodes that need the same trait of the
/// context share a place, so that it is reported once.
fn blame(tree: &Tree, id: NodeId) -> Span {
    let needs = |kind: &Kind| (kind.is_timed(), matches!(kind, Kind::Random));
    let first = match needs(&tree[id].kind) {
        (false, false) => None,
        own => tree.nodes.iter().find(|node| needs(&node.kind) == own),
    };
    located_at(first.unwrap_or(&tree[id]).span)
}

/// A child, with its score or weight if its parent takes one.
fn arm(tree: &Tree, id: NodeId) -> TokenStream {
    let child = call(tree, id);
    let written = match &tree[id].arm {
        Some(Arm::Value(written)) => value(written),
        Some(Arm::Pattern(_)) | None => quote!(__bt::boxed::fixed(1)),
    };
    match tree[tree[id].parent].kind {
        Kind::Utility => quote!(__bt::boxed::score(#written, #child)),
        Kind::Random => quote!(__bt::boxed::weight(#written, #child)),
        _ => child,
    }
}

fn value(value: &Value) -> TokenStream {
    let fixed = fixed_value(value).unwrap_or_default();
    let read = match (&value.source, value.unit) {
        (Source::From(read), _) => read.clone(),
        (_, Unit::Quorum(_)) => return quote!(#fixed as __bt::usize),
        _ => return quote!(__bt::boxed::fixed(#fixed)),
    };
    let read = checked_value(&value.unit.rust_type(), &read);
    quote!(__bt::boxed::from({ let mut __f = #read; move |__c, _| __f(__c) }))
}
