//! The leaves of the inline form and of `bt_dyn!`, which are evaluated where the tree stands. Each
//! is passed through the `expansion::Context` in `__context`, where rustc reports a wrong one.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::calls::{
    closure, pattern, reference_types, subtree_arguments, subtree_borrows, written_type,
};
use super::rust::{case_index, located_at};
use crate::tree::{Need, NodeId, Role, Tree, Value};

/// A value of the node as a leaf. Literals and constants are none.
pub fn checked_value(tree: &Tree, id: NodeId, value: &Value) -> Option<TokenStream> {
    if value.needs_closure() {
        return Some(checked_closure(tree, id, value));
    }
    let (keyword, rust_type) = (located_at(tree[id].span), &tree[id].operands.rust_type);
    let checked = match (value.role, value.function()) {
        (Role::Condition, function) => quote_spanned!(keyword=> __context.cond(#function)),
        (Role::Action, function) => quote_spanned!(keyword=> __context.act(#function)),
        (Role::Task, Some(make)) => quote!(__context.task::<#rust_type>().made_by(#make)),
        (Role::Task, None) => quote!(__context.task::<#rust_type>().by_default::<#rust_type>()),
        (Role::Control, _) => quote!(__context.custom::<#rust_type>()),
        (Role::Case, read) => {
            let index = case_index(tree, id);
            quote!(__context.switch(#read, |__value| #index))
        }
        (Role::Subtree, _) => return Some(checked_subtree(tree, id)),
        (Role::Number(unit), read) => return Some(checked_read(&unit.rust_type(), read?)),
        (Role::CleanUp | Role::Variable(_) | Role::Future | Role::Argument, _) => return None,
    };
    Some(quote!(#checked.leaf()))
}

fn checked_closure(tree: &Tree, id: NodeId, value: &Value) -> TokenStream {
    let (closure, rust_type) = (closure(tree, id, value), &tree[id].operands.rust_type);
    if value.is_task_with() {
        quote!(__context.task_with::<#rust_type, _, _>(#closure).leaf())
    } else if value.role == Role::Task {
        quote!(__context.task::<#rust_type>().made_with((#closure).0).leaf())
    } else if value.role == Role::Control {
        quote!(__context.control::<#rust_type, _>((#closure).0).leaf())
    } else if value.role == Role::Future {
        let call = call_with_any(tree, id, value, &quote!(__call));
        quote!({ let (mut __call, _) = #closure; #call })
    } else {
        quote!((#closure).0)
    }
}

/// The same for a function that reads a `rust_type` from the context.
pub fn checked_read(rust_type: &TokenStream, function: &TokenStream) -> TokenStream {
    quote!(__context.from(__bt::PhantomData::<#rust_type>, #function).leaf())
}

/// The same for the context's clock or source of chance, if a node needs it.
pub fn checked_need(tree: &Tree, need: Need) -> Option<TokenStream> {
    let span = located_at(tree.first_to_need(need)?.span);
    Some(match need {
        Need::Clock => quote_spanned!(span=> __context.clock().leaf()),
        Need::Random => quote_spanned!(span=> __context.random().leaf()),
    })
}

/// The same for a subtree.
pub fn checked_subtree(tree: &Tree, id: NodeId) -> TokenStream {
    let subtree = &tree[id].operands.rust_type;
    let Some(value) = tree[id].value() else {
        return quote!(__context.subtree::<#subtree>().leaf());
    };
    let [types, variables] =
        [subtree_borrows(value), value.borrows()].map(|borrows| reference_types(tree, &borrows));
    let (pattern, arguments) = (pattern(tree, value), subtree_arguments(value));
    quote!(__context.subtree_with::<#subtree, #types>(|| {
        let #pattern = __bt::value_of::<#variables>(__bt::PhantomData);
        __context.arguments_of::<#subtree>(#arguments);
    }).leaf())
}

/// What makes a future, around the value's `closure`. The runner passes variables as `dyn Any`.
pub fn call_with_any(tree: &Tree, id: NodeId, value: &Value, closure: &TokenStream) -> TokenStream {
    let variables = value.borrows().into_iter().enumerate().map(|(index, each)| {
        let rust_type = written_type(tree, each.variable);
        quote!(__bt::variable_at::<#rust_type>(__variables, #index)?)
    });
    let make = quote!(move |__ctx, __variables| __bt::Some(#closure(__ctx, (#(#variables,)*))));
    let maker = quote!(__bt::future_maker(__context, #make));
    if tree[id].operands.variable.is_some() { quote!(__bt::ForVariable(#maker)) } else { maker }
}
