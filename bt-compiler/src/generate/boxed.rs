//! `bt_dyn!`: the tree as calls that box its nodes.
//!
//! Labels, names and lines go into a static table, as for `bt!`, so that the trees from one call
//! share a shape and hold none of their own.

use bt_kinds::{Children, Filling, Operand};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::calls::{
    cloner, closure, is_constant, pattern, shower, subtree_arguments, tuple_of, written_type,
};
use super::checked::{checked_subtree, checked_value};
use super::forms::expression;
use super::rust::{fixed_value, located_at};
use super::shape::{allow_large_table, table};
use crate::syntax::{Inline, Keyword};
use crate::tree::{Borrow, Need, NodeId, Role, Tree, Unit, Value};

pub fn boxed(runtime: &TokenStream, form: &Inline, tree: &Tree) -> TokenStream {
    let parameter = |id: NodeId| format_ident!("__Subtree{id}");
    let (parameters, arguments): (Vec<_>, Vec<_>) =
        tree.subtrees().map(|id| (parameter(id), checked_subtree(tree, id))).unzip();
    let table = table(tree, |id| {
        let parameter = parameter(id);
        quote!(#parameter::Type)
    });
    let allow = allow_large_table(tree);
    let items = quote! {
        #allow
        fn __table<__C: ?__bt::Sized, #(#parameters: __bt::Names<Type: __bt::Machine>),*>(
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
    if node.operand() == Operand::Future {
        // It has been reported.
        return quote!(__bt::boxed::failure());
    }
    let has_arguments =
        node.value().is_some_and(|value| value.is_task_with() || value.role == Role::Subtree);
    let suffix = if has_arguments { "_with" } else { "" };
    let (facts, builder) =
        (node.kind.facts(), format_ident!("{}{suffix}", node.kind.keyword(), span = span));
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
    let branch = quote_spanned!(span=> __bt::boxed::#builder(#(#operand,)* #children));
    match is_constant(tree, id, |subtree| tree[subtree].operands.rust_type.to_token_stream()) {
        Some(is_constant) => quote_spanned!(span=> __bt::boxed::constant(#branch, #is_constant)),
        None => branch,
    }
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

/// The arguments of a builder for a value of the node.
fn value(tree: &Tree, id: NodeId, value: &Value) -> TokenStream {
    let span = blame(tree, id);
    if let Some(bounds) = value.bounds() {
        let [low, high] = bounds.each_ref().map(|bound| self::value(tree, id, bound));
        let span = tree.first_to_need(Need::Random).map_or(span, |node| located_at(node.span));
        return quote_spanned!(span=> __bt::boxed::between(#low, #high));
    }
    let function = if value.needs_closure() {
        with_variables(tree, id, value)
    } else {
        without_variables(tree, id, value)
    };
    match (value.role, fixed_value(value)) {
        (Role::Number(Unit::Quorum(_)), fixed) => quote!(#fixed as __bt::usize),
        (_, Some(fixed)) => quote_spanned!(span=> __bt::boxed::fixed(#fixed)),
        (Role::Number(_), None) => quote_spanned!(span=> __bt::boxed::from(#function)),
        (Role::Variable(_), None) => {
            let variable = tree[id].operands.variable.unwrap_or_default();
            let (name, show) = (variable.to_string(), shower(tree, variable));
            quote!(#name, #function, #show)
        }
        (_, None) => function,
    }
}

/// The variables of a boxed tree, which go by their numbers, as a tuple of references.
fn borrowed(tree: &Tree, borrows: &[Borrow]) -> TokenStream {
    let items = borrows.iter().map(|&Borrow { variable, is_mutable }| {
        let (name, rust_type) = (variable.to_string(), written_type(tree, variable));
        if is_mutable {
            quote!(&mut *__bt::boxed::Variables::get_mut::<#rust_type>(__variables, #name))
        } else {
            quote!(&*__bt::boxed::Variables::get::<#rust_type>(__variables, #name))
        }
    });
    quote!((#(#items,)*))
}

fn without_variables(tree: &Tree, id: NodeId, value: &Value) -> TokenStream {
    let leaf = checked_value(tree, id, value);
    match value.role {
        Role::Action => quote!(__bt::boxed::acting(#leaf)),
        Role::Task => quote!(__bt::boxed::task_of(#leaf)),
        Role::Control => quote!(__bt::boxed::control_of(#leaf)),
        Role::Subtree => {
            let (pattern, variables, arguments) =
                (pattern(tree, value), borrowed(tree, &value.borrows()), subtree_arguments(value));
            let subtree = &tree[id].operands.rust_type;
            quote!(#leaf, |__tree: &mut #subtree, __ctx, __env, __variables| {
                let #pattern = #variables;
                __bt::boxed::SubtreeEnv::tick(__env, __tree, __ctx, #arguments)
            })
        }
        Role::Condition
        | Role::Case
        | Role::Number(_)
        | Role::CleanUp
        | Role::Variable(_)
        | Role::Future
        | Role::Argument => {
            quote!(__bt::boxed::reading(#leaf))
        }
    }
}

fn with_variables(tree: &Tree, id: NodeId, value: &Value) -> TokenStream {
    let (borrows, closure) = (value.borrows(), closure(tree, id, value));
    let variables = borrowed(tree, &borrows);
    let calling =
        |function: TokenStream| quote!({ let (mut __call, __type) = #closure; #function });
    if value.is_task_with() {
        let task = &tree[id].operands.rust_type;
        return calling(quote!(move |__task: &mut #task, __ctx, __method| match __method {
            __bt::boxed::TaskCall::Start(__variables) => __call(__ctx, __task, true, #variables),
            __bt::boxed::TaskCall::Tick(__variables) => __call(__ctx, __task, false, #variables),
            __bt::boxed::TaskCall::Schedule(__schedule) => __bt::task_with::<#task, _, _>(__task, __ctx, __bt::Call::schedule_of(__schedule, __type)),
            __bt::boxed::TaskCall::Halt => __bt::task_with::<#task, _, _>(__task, __ctx, __bt::Call::halt_of(__type)),
        }));
    }
    if value.role == Role::CleanUp {
        let names: Vec<_> =
            borrows.iter().map(|each| format_ident!("__v{}", each.variable)).collect();
        let clean_up = calling(quote!(move |__ctx, (#(#names,)*)| __call(__ctx, (#(#names,)*))));
        let clones = tuple_of(&borrows, |variable, _| {
            let (clone, name) = (cloner(tree, id, variable), format_ident!("__v{variable}"));
            quote!(#clone(#name))
        });
        return quote!(|_, __variables| match #variables { (#(#names,)*) => #clones }, #clean_up);
    }
    let index = (value.role == Role::Variable(Filling::Items)).then(|| quote!(__index,));
    calling(quote!(move |__ctx, #index __variables| __call(__ctx, #index #variables)))
}
