//! `bt_dyn!`: the tree as calls that box its nodes.
//!
//! Labels, names and lines go into a static table, as for `bt!`, so that the trees from one call
//! share a shape and hold none of their own.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::forms::expression;
use super::rust::{checked_subtree, checked_value, fixed_value, located_at};
use super::shape::{allow_large_table, table};
use crate::kind::{Children, Operand};
use crate::syntax::{Inline, Keyword};
use crate::tree::{Need, NodeId, Role, Tree, Unit, Value};

pub fn boxed(runtime: &TokenStream, form: &Inline, tree: &Tree) -> TokenStream {
    let parameter = |id: NodeId| format_ident!("__Subtree{id}");
    let (parameters, arguments): (Vec<_>, Vec<_>) =
        tree.subtrees().map(|id| (parameter(id), checked_subtree(tree, id))).unzip();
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
    let (facts, builder) = (node.kind.facts(), format_ident!("{}", node.kind.word(), span = span));
    let operand = match node.value().map(|own| value(tree, id, own)) {
        Some(operand) if facts.operand.is_optional() => Some(quote!(__bt::Some(#operand))),
        None if facts.operand.is_optional() => Some(quote!(__bt::None)),
        None if facts.operand == Operand::Subtree => Some(checked_subtree(tree, id)),
        operand => operand,
    };
    let children: Vec<_> = node.children.iter().map(|&child| arm(tree, child)).collect();
    let children = match facts.children {
        Children::None | Children::One => quote!(#(#children)*),
        Children::Many | Children::Branches | Children::Arms(_) => list(&children, span),
    };
    let operand = operand.into_iter();
    quote_spanned!(span=> __bt::boxed::#builder(#(#operand,)* #children))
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
    let need = [Need::Clock, Need::Random].into_iter().find(|&need| tree[id].needs(need));
    located_at(need.and_then(|need| tree.first_to_need(need)).unwrap_or(&tree[id]).span)
}

/// A child, with its score or weight if its parent takes one.
fn arm(tree: &Tree, id: NodeId) -> TokenStream {
    let child = call(tree, id);
    let (Children::Arms(arm), Some(own)) =
        (tree[tree[id].parent].kind.facts().children, tree[id].arm_value())
    else {
        return child;
    };
    let (builder, own) = (format_ident!("{}", Keyword::Arm(arm).word()), value(tree, id, own));
    quote!(__bt::boxed::#builder(#own, #child))
}

fn value(tree: &Tree, id: NodeId, value: &Value) -> TokenStream {
    let (checked, fixed) = (checked_value(tree, id, value), fixed_value(value));
    match value.role {
        Role::Number(Unit::Quorum(_)) => quote!(#fixed as __bt::usize),
        Role::Number(_) if fixed.is_some() => quote!(__bt::boxed::fixed(#fixed)),
        Role::Number(_) => quote!(__bt::boxed::from(#checked)),
        Role::Condition | Role::Action | Role::Case | Role::Task | Role::Control => {
            quote!(#checked)
        }
    }
}
