//! The tree as static data, for inspection.

use bt_kinds::Operand;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

use super::calls::is_constant;
use super::number;
use super::rust::fixed_value;
use crate::tree::{NodeId, Role, Source, Tree, Unit, Value};

/// A constant expression for the tree's `&'static Table`.
///
/// Only that of a named tree holds constants: in an inline one they may name the caller's generics.
pub(super) fn table(
    tree: &Tree,
    is_named: bool,
    type_of_subtree: impl Fn(NodeId) -> TokenStream,
) -> TokenStream {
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
        let row = quote!(__bt::Row::new(__bt::Kind::#kind, #parent, #end, #line, [#(#text),*]) #subtree #constant);
        let awaits = node.future().is_some() && node.operands.variable.is_some();
        let operands: Vec<_> = tree.operands(id).into_iter().map(|it| fixed(it, is_named)).collect();
        if operands.is_empty() && !awaits {
            return row;
        }
        quote!(__bt::with_known!(#row, #awaits #(, [#operands])*))
    });
    let file = quote_spanned!(tree[0].span=> ::core::file!());
    quote!(&__bt::Table { file: #file, rows: &__bt::link([#(#rows),*]) })
}

/// An operand as `with_known!` takes it, if it is always the same.
fn fixed(value: &Value, is_named: bool) -> Option<TokenStream> {
    let Role::Number(unit) = value.role else { return None };
    let sort = match unit {
        Unit::Count | Unit::Quorum(_) => quote!(count),
        Unit::Weight => quote!(weight),
        Unit::Score => quote!(score),
        Unit::Duration => quote!(duration),
    };
    let is_in_reach = is_named || !matches!(value.source, Source::Constant { .. });
    fixed_value(value).filter(|_| is_in_reach).map(|value| quote!(#sort #value))
}

/// Inside a function, clippy takes the constant rows of a table for an array on the stack.
pub fn allow_large_table(tree: &Tree) -> Option<TokenStream> {
    (tree.nodes.len() > 128).then(|| quote!(#[allow(clippy::large_stack_arrays)]))
}
