//! The tree as static data, for inspection.

use bt_kinds::Operand;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

use super::calls::is_constant;
use super::number;
use crate::tree::{NodeId, Tree};

/// A constant expression for the tree's `&'static Table`.
pub(super) fn table(tree: &Tree, type_of_subtree: impl Fn(NodeId) -> TokenStream) -> TokenStream {
    let rows = tree.nodes.iter().enumerate().map(|(id, node)| {
        let (kind, parent, end) = (
            format_ident!("{}", format!("{:?}", node.kind)),
            number(node.parent),
            number(node.end),
        );
        // A span can tell its line itself only from Rust 1.88.
        let line = quote_spanned!(node.span=> ::core::line!());
        let text = node.text(tree.parameter(id));
        let subtree = (node.operand() == Operand::Subtree).then(|| {
            let written = type_of_subtree(id);
            quote!(.above(<#written as __bt::Machine>::TABLE))
        });
        let constant = is_constant(tree, id, &type_of_subtree).map(|is_constant| quote!(.constant(#is_constant)));
        quote!(__bt::Row::new(__bt::Kind::#kind, #parent, #end, #line, [#(#text),*]) #subtree #constant)
    });
    let file = quote_spanned!(tree[0].span=> ::core::file!());
    quote!(&__bt::Table { file: #file, rows: &__bt::link([#(#rows),*]) })
}

/// Inside a function, clippy takes the constant rows of a table for an array on the stack.
pub fn allow_large_table(tree: &Tree) -> Option<TokenStream> {
    (tree.nodes.len() > 128).then(|| quote!(#[allow(clippy::large_stack_arrays)]))
}
