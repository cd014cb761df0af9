//! In the named form, a function for each value that is more than a path.
//!
//! A tick may evaluate a value in several copies of a block. So the user's code is written once,
//! and a `static` in it is one.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::Machine;
use super::calls::{Evaluation, evaluation, own_type, pattern, reference_types};
use super::env::borrow;
use super::rust::located_at;
use crate::syntax::path_start;
use crate::tree::{NodeId, Role, Value};

pub fn function_name(node: NodeId, value: &Value) -> Ident {
    format_ident!("__value{node}_{}", value.id)
}

pub fn has_function(value: &Value) -> bool {
    let is_more_than_path = value.function().is_some_and(|it| path_start(it).is_none());
    // The runner makes futures, and a task is made in only one place.
    match value.role {
        Role::Future | Role::Subtree => false,
        Role::Task | Role::Control => value.needs_closure(),
        Role::Condition
        | Role::Action
        | Role::CleanUp
        | Role::Case
        | Role::Variable(_)
        | Role::Argument
        | Role::Number(_) => value.needs_closure() || is_more_than_path,
    }
}

impl Machine<'_> {
    pub(super) fn value_functions(&self) -> TokenStream {
        let nodes = self.tree.nodes.iter().enumerate().filter(|_| !self.signature.is_inline);
        let values = nodes.flat_map(|(id, node)| node.values().map(move |value| (id, value)));
        let functions: TokenStream = values
            .filter(|(_, value)| has_function(value))
            .map(|(id, value)| self.value_function(id, value))
            .collect();
        let header = self.signature.implement(&self.region_type(0));
        if functions.is_empty() { functions } else { quote!(#header { #functions }) }
    }

    fn value_function(&self, id: NodeId, value: &Value) -> TokenStream {
        let Evaluation { prepare, arguments, body, own } = if value.needs_closure() {
            evaluation(self.tree, id, value)
        } else {
            let body = self.leaves.without_arguments(id, value, &quote!(__bt::Silent));
            let (prepare, arguments) = Default::default();
            Evaluation { prepare, arguments, body, own: own_type(self.tree, id) }
        };
        let (context, result) = (&self.signature.context, value.result_type(&own));
        // rustc shows where a wrong value's type is asked for, which would be the whole macro.
        let result = quote_spanned!(located_at(value.span)=> __bt::Same<#result>);
        let (name, generics) = (function_name(id, value), self.signature.method_parameters());
        let (pattern, types) =
            (pattern(self.tree, value), reference_types(self.tree, &value.borrows()));
        let prepare = (!prepare.is_empty())
            .then(|| quote!(let __context = __bt::Context::<#context>::NEW; #prepare));
        let (parameters, body) = if value.is_task_with() {
            let parameters =
                quote!(__task: &mut #own, __ctx: &mut #context, __call: __bt::Call<'_, #types>);
            let convert = quote!(|__ctx, #pattern| { #arguments #body });
            let body = quote!(__bt::task_from::<#own, _, _, _>(__task, __ctx, __call, #convert));
            (parameters, body)
        } else {
            let index = value.has_index().then(|| quote!(__index: __bt::usize,));
            let borrow = borrow(value.changes_context());
            let parameters = quote!(__ctx: #borrow #context, #index __variables: #types);
            (parameters, quote!(let #pattern = __variables; #arguments #body))
        };
        quote!(#[inline(always)] fn #name<#generics>(#parameters) -> #result { #prepare #body })
    }
}
