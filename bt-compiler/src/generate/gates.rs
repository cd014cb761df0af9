//! Has rustc report a wrong subtree or control in a named tree once, in the user's own terms.
//!
//! The tree's declarations mention the type many times, and through its hidden state. So they go
//! by an alias whose constant checks it: see `bt-runtime/src/machine/gate.rs`.

use std::collections::HashMap;

use bt_kinds::Operand;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::GenericParam;

use super::rust::{fixed_value, located_at};
use crate::syntax::{Named, mentions};
use crate::tree::{Node, NodeId, Role, Source, Tree, Unit, VariableType};

#[derive(Default)]
pub struct Gates {
    pub aliases: HashMap<NodeId, Ident>,
    pub items: TokenStream,
}

impl Gates {
    /// `is_concrete` says that the context has no `impl Trait`. The types of the variables that
    /// hold a subtree's arguments come to go by its alias.
    pub fn new(tree: &mut Tree, form: &Named, is_concrete: bool) -> Self {
        // A constant cannot be generic.
        let is_parameter = |word: &Ident| {
            form.generics.params.iter().any(|parameter| match parameter {
                GenericParam::Lifetime(parameter) => parameter.lifetime.ident == *word,
                GenericParam::Type(parameter) => parameter.ident == *word,
                GenericParam::Const(parameter) => parameter.ident == *word,
            })
        };
        let is_generic = |tokens: TokenStream| {
            !form.generics.params.is_empty() && mentions(tokens, &is_parameter)
        };
        let context = Some(&form.context)
            .filter(|context| is_concrete && !is_generic(context.to_token_stream()));

        let mut gates = Self::default();
        for (id, node) in tree.nodes.iter().enumerate() {
            // Inside generic code a constant is evaluated only once that is used, and never by
            // `cargo check`. As an item it is evaluated at once.
            if let Some(k) =
                node.value().filter(|value| matches!(value.role, Role::Number(Unit::Quorum(_))))
            {
                if matches!(&k.source, Source::Constant { inside, .. } if !is_generic(inside.clone()))
                {
                    let k = fixed_value(k);
                    gates.items.extend(quote!(const _: __bt::u32 = #k;));
                }
            }
            let Some(written) =
                node.operands.rust_type.as_ref().filter(|&written| !is_generic(written.clone()))
            else {
                continue;
            };
            if node.is_spliced() {
                // Nothing else may mention it, and rustc would call it unused.
                gates.items.extend(quote!(const _: __bt::Option<#written> = __bt::None;));
            }
            let check = if node.operand() == Operand::Subtree {
                subtree_check(node, written, context, form)
            } else if let (Operand::Control, Some(context)) = (node.operand(), context) {
                let is_made = node.value().is_some_and(|value| value.function().is_some());
                let check = if is_made { quote!(is_made_control) } else { quote!(is_control) };
                quote!(__bt::#check::<#written, #context>())
            } else {
                continue;
            };
            let alias = format_ident!("__Type{id}", span = located_at(node.span));
            gates.items.extend(quote!(type #alias = __bt::Gated<{ #check }, #written>;));
            for used in node.uses() {
                match &mut tree.variables[used.variable].rust_type {
                    VariableType::OfParameter { tree, .. } => *tree = alias.to_token_stream(),
                    VariableType::Written(_) => {}
                }
            }
            gates.aliases.insert(id, alias);
        }
        gates
    }
}

fn subtree_check(
    node: &Node,
    written: &TokenStream,
    context: Option<&syn::Type>,
    form: &Named,
) -> TokenStream {
    let derives = form.attributes.derives.iter().map(|derive| {
        let (check, condition) =
            (format_ident!("derives_{}", derive.name.to_lowercase()), &derive.condition);
        quote!(#[cfg(#condition)] __bt::#check::<#written>();)
    });
    match (context, node.value().map(|passed| super::number(passed.arguments.len()))) {
        (Some(context), Some(count)) => {
            quote!(#(#derives)* __bt::takes::<#written, #count, #context>())
        }
        (Some(context), None) => quote!(#(#derives)* __bt::is_subtree::<#written, #context>()),
        (None, _) => quote!(#(#derives)* __bt::is_tree::<#written>()),
    }
}
