//! Has rustc report a wrong subtree or control in a named tree once, in the user's own terms.
//!
//! The tree's declarations mention the type many times, and through its hidden state. So they go
//! by an alias whose constant checks it: see `bt-runtime/src/machine/gate.rs`.

use std::collections::HashMap;

use bt_kinds::Operand;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{ConstParam, GenericParam};

use super::rust::{fixed_value, located_at};
use crate::syntax::{Derive, Named, mentions, name_text};
use crate::tree::{Node, NodeId, Role, Source, Tree, Unit, VariableType};

#[derive(Default)]
pub struct Gates {
    pub aliases: HashMap<NodeId, TokenStream>,
    pub items: TokenStream,
}

impl Gates {
    /// `is_concrete` says that the context has no `impl Trait`. The types of the variables that
    /// hold a subtree's arguments come to go by its alias.
    pub fn new(tree: &mut Tree, form: &Named, siblings: &[Named], is_concrete: bool) -> Self {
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
            let Some(written) = &node.operands.rust_type else { continue };
            let name = format_ident!("__Type{id}", span = located_at(node.span));
            let alias = if is_generic(written.clone()) {
                let Some(check) = generic_check(node, written, form, siblings) else { continue };
                gates.items.extend(quote!(type #name<__T> = __bt::Gated<{ #check true }, __T>;));
                quote_spanned!(name.span()=> #name<#written>)
            } else {
                if node.is_spliced() {
                    // Nothing else may mention it, and rustc would call it unused.
                    gates.items.extend(quote!(const _: __bt::Option<#written> = __bt::None;));
                }
                let Some(check) = check(node, written, context, form) else { continue };
                gates.items.extend(quote!(type #name = __bt::Gated<{ #check }, #written>;));
                name.into_token_stream()
            };
            for used in node.uses() {
                match &mut tree.variables[used.variable].rust_type {
                    VariableType::OfParameter { tree, .. } => *tree = alias.clone(),
                    VariableType::Written(_) => {}
                }
            }
            gates.aliases.insert(id, alias);
        }
        gates
    }
}

fn check(
    node: &Node,
    written: &TokenStream,
    context: Option<&syn::Type>,
    form: &Named,
) -> Option<TokenStream> {
    if node.operand() != Operand::Subtree {
        let context = context.filter(|_| node.operand() == Operand::Control)?;
        let is_made = node.value().is_some_and(|value| value.function().is_some());
        let check = if is_made { quote!(is_made_control) } else { quote!(is_control) };
        return Some(quote!(__bt::#check::<#written, #context>()));
    }
    let derives = derive_checks(written, form);
    Some(match (context, node.value().map(|passed| super::number(passed.arguments.len()))) {
        (Some(context), Some(count)) => {
            quote!(#derives __bt::takes::<#written, #count, #context>())
        }
        (Some(context), None) => quote!(#derives __bt::is_subtree::<#written, #context>()),
        (None, _) => quote!(#derives __bt::is_tree::<#written>()),
    })
}

fn derive_checks(written: &TokenStream, form: &Named) -> TokenStream {
    let checks = form.attributes.derives.iter().map(|Derive { name, condition }| {
        let check = format_ident!("derives_{}", name.to_lowercase());
        quote!(#[cfg(#condition)] __bt::#check::<#written>();)
    });
    checks.collect()
}

/// Checks the derives of a subtree whose type mentions parameters of the outer tree, which a
/// constant cannot do. If they are all integers, 0 stands in for them. Otherwise only a subtree
/// from the same call can be checked, by its attributes.
fn generic_check(
    node: &Node,
    written: &TokenStream,
    form: &Named,
    siblings: &[Named],
) -> Option<TokenStream> {
    if node.operand() != Operand::Subtree || form.attributes.derives.is_empty() {
        return None;
    }
    let zeros: Option<TokenStream> = form.generics.params.iter().map(as_zero).collect();
    if let (Some(zeros), None) = (zeros, &form.generics.where_clause) {
        let derives = derive_checks(written, form);
        return Some(quote!(#zeros #derives));
    }
    let text = name_text(written);
    let (name, _) = text.split_once('<')?;
    // Under a `cfg` of its own, it may not be the tree that the name stands for.
    let cfg =
        |form: &Named| Some(form.attributes.on_code.to_string()).filter(|it| it.contains("cfg"));
    let is_there = |it: &&Named| cfg(it).is_none() || cfg(it) == cfg(form);
    let subtree = siblings.iter().filter(is_there).find(|it| it.name == name)?;
    let checks = form.attributes.derives.iter().map(|Derive { name: derive, condition }| {
        let message = format!("`{}` derives `{derive}`, so its subtree must too: add `#[derive({derive})]` to `{name}`", form.name);
        let error = syn::Error::new_spanned(written, message).into_compile_error();
        let has_it = subtree.attributes.conditions_of(derive);
        quote!(#[cfg(all(#condition, not(any(#(#has_it),*))))] let () = #error;)
    });
    Some(checks.collect())
}

/// A constant with the name of an integer parameter.
fn as_zero(parameter: &GenericParam) -> Option<TokenStream> {
    let GenericParam::Const(ConstParam { ident, ty, .. }) = parameter else { return None };
    let is_integer = matches!(
        quote!(#ty).to_string().strip_prefix(['i', 'u'])?,
        "8" | "16" | "32" | "64" | "128" | "size"
    );
    is_integer.then(|| quote!(const #ident: #ty = 0; let _ = #ident;))
}
