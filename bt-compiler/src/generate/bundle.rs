//! The inline form keeps its leaves in nested tuples, and its machine sees those through traits.
//!
//! One type parameter then stands for them all, where one each would make builds quadratic.

use std::collections::{HashMap, HashSet};

use bt_kinds::{Filling, Kind, Operand};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::calls::{cloner, comparer, shower, subtree_borrows, written_type};
use super::checked::{checked_need, checked_read, checked_subtree, checked_value};
use super::env::borrow;
use super::number;
use super::rust::fixed_in_machine;
use crate::tree::{Borrow, Need, Node, NodeId, Role, Source, Tree, Unit, Value, VariableId};

const TUPLE_SIZE: usize = 32;

pub struct Bundle {
    pub traits: TokenStream,
    /// The expression that makes the tuples.
    pub value: TokenStream,
    pub paths: HashMap<Key, Path>,
    pub generics: Generics,
}

/// Of the traits: the context, and `__V` for the types of the variables if there are any.
pub struct Generics {
    pub parameters: TokenStream,
    pub arguments: TokenStream,
    /// What they are where the tree stands.
    pub given: TokenStream,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    /// By its `id`.
    Value(usize),
    Subtree(NodeId),
    /// What clones a variable for the clean-up of a node.
    Clone(NodeId, VariableId),
    /// What compares two values of the variable of a `with_latest`.
    Compare(VariableId),
    /// What shows a variable to an observer.
    Show(VariableId),
    Need(Need),
}

/// The way from `__leaves` and `__L` to one member.
pub struct Path {
    pub value: TokenStream,
    pub rust_type: TokenStream,
}

/// A leaf, or a tuple of members, as the inline form holds it.
struct Member {
    key: Option<Key>,
    bound: TokenStream,
    value: TokenStream,
}

/// The type of a variable in the inline form's machine.
pub fn bundled_type(variable: VariableId) -> TokenStream {
    let name = format_ident!("V{variable}");
    quote!(<__V as __Variables>::#name)
}

/// With the trait through which the machine sees the types of the variables.
fn generics(tree: &Tree) -> (Generics, TokenStream) {
    let context = quote!(__C: ?__bt::Sized);
    if tree.variables.is_empty() {
        return (
            Generics { parameters: context, arguments: quote!(__C), given: quote!(_) },
            TokenStream::new(),
        );
    }
    let names: Vec<_> =
        (0..tree.variables.len()).map(|variable| format_ident!("V{variable}")).collect();
    let types = (0..tree.variables.len()).map(|variable| written_type(tree, variable));
    let generics = Generics {
        parameters: quote!(#context, __V: __Variables),
        arguments: quote!(__C, __V),
        given: quote!(_, (#(#types,)*)),
    };
    let futures = tree.nodes.iter().filter(|node| node.future().is_some());
    let passed = futures.clone().flat_map(Node::uses).map(|used| used.variable);
    let passed_as_any: HashSet<_> =
        passed.chain(futures.filter_map(|node| node.operands.variable)).collect();
    let bounds = (0..names.len())
        .map(|variable| passed_as_any.contains(&variable).then(|| quote!(: 'static)));
    let bounded: Vec<_> =
        names.iter().zip(bounds).map(|(name, bound)| quote!(#name #bound)).collect();
    let items = quote! {
        trait __Variables { #(type #bounded;)* }
        impl<#(#bounded),*> __Variables for (#(#names,)*) { #(type #names = #names;)* }
    };
    (generics, items)
}

impl Bundle {
    pub fn new(tree: &Tree) -> Self {
        let mut members = Vec::new();
        for (id, node) in tree.nodes.iter().enumerate() {
            members.extend(node.values().filter_map(|value| value_member(tree, id, value)));
            members.extend((node.operand() == Operand::Subtree && node.value().is_none()).then(
                || Member {
                    key: Some(Key::Subtree(id)),
                    bound: quote!(__bt::NamesSubtree<__C>),
                    value: checked_subtree(tree, id),
                },
            ));
        }
        for id in (0..tree.nodes.len()).filter(|&id| tree[id].operand() == Operand::CleanUp) {
            members.extend(Borrow::all(tree[id].uses()).iter().map(
                |&Borrow { variable, .. }| {
                    let rust_type = bundled_type(variable);
                    let bound = quote!(__bt::FnMut(&#rust_type) -> #rust_type);
                    Member {
                        key: Some(Key::Clone(id, variable)),
                        bound,
                        value: cloner(tree, id, variable),
                    }
                },
            ));
        }
        let latest = tree.nodes.iter().filter(|node| node.kind == Kind::WithLatest);
        members.extend(latest.filter_map(|node| node.operands.variable).map(|variable| {
            let rust_type = bundled_type(variable);
            Member {
                key: Some(Key::Compare(variable)),
                bound: quote!(__bt::FnMut(&#rust_type, &#rust_type) -> __bt::bool),
                value: comparer(tree, variable),
            }
        }));
        members.extend((0..tree.variables.len()).map(|variable| {
            let rust_type = bundled_type(variable);
            Member {
                key: Some(Key::Show(variable)),
                bound: quote!(__bt::FnMut(&#rust_type) -> __bt::Option<&dyn __bt::fmt::Debug>),
                value: shower(tree, variable),
            }
        }));
        // Last, so that the leaves have told the context by then.
        members.extend(
            [Need::Clock, Need::Random].into_iter().filter_map(|need| need_member(tree, need)),
        );
        let root = Path { value: quote!(__leaves), rust_type: quote!(__L) };
        let (generics, variables) = generics(tree);
        let mut tuples = Tuples { generics, traits: Vec::new(), paths: HashMap::new() };
        let value = tuples.tuple(members, &root).value;
        let Tuples { generics, traits, paths } = tuples;
        Self { traits: quote!(#variables #(#traits)*), value, paths, generics }
    }
}

struct Tuples {
    generics: Generics,
    traits: Vec<TokenStream>,
    paths: HashMap<Key, Path>,
}

impl Tuples {
    fn tuple(&mut self, mut members: Vec<Member>, path: &Path) -> Member {
        let index = self.traits.len();
        let (parameters, arguments) =
            (self.generics.parameters.clone(), self.generics.arguments.clone());
        let name = format_ident!("__Leaves{index}");
        self.traits.push(TokenStream::new());
        let types: Vec<_> =
            (0..members.len().min(TUPLE_SIZE)).map(|at| format_ident!("L{at}")).collect();
        let getters: Vec<_> =
            (0..types.len()).map(|at| format_ident!("__leaf{index}_{at}")).collect();
        let path_to = |at: usize| {
            let (Path { value, rust_type }, getter, member) = (path, &getters[at], &types[at]);
            Path {
                value: quote!(#value.#getter()),
                rust_type: quote!(<#rust_type as #name<#arguments>>::#member),
            }
        };
        if members.len() > TUPLE_SIZE {
            let size = members.len().div_ceil(TUPLE_SIZE).max(TUPLE_SIZE);
            let mut rest = members.into_iter();
            let chunks = std::iter::repeat_with(|| rest.by_ref().take(size).collect::<Vec<_>>());
            let chunks = chunks.take_while(|chunk| !chunk.is_empty()).enumerate();
            members = chunks.map(|(at, chunk)| self.tuple(chunk, &path_to(at))).collect();
        }
        for (at, member) in members.iter().enumerate() {
            self.paths.extend(member.key.map(|key| (key, path_to(at))));
        }

        let (types, getters) = (&types[..members.len()], &getters[..members.len()]);
        let bounds: Vec<_> = members.iter().map(|member| &member.bound).collect();
        let (values, fields) =
            (members.iter().map(|member| &member.value), (0..members.len()).map(number));
        self.traits[index] = quote! {
            trait #name<#parameters> {
                #(type #types: #bounds; fn #getters(&mut self) -> &mut Self::#types;)*
            }
            impl<#parameters, #(#types: #bounds),*> #name<#arguments> for (#(#types,)*) {
                #(type #types = #types; #[inline(always)] fn #getters(&mut self) -> &mut #types { &mut self.#fields })*
            }
        };
        Member { key: None, bound: quote!(#name<#arguments>), value: quote!((#(#values,)*)) }
    }
}

/// A literal is written into the machine. A constant is not: it may name the caller's generics.
fn value_member(tree: &Tree, id: NodeId, value: &Value) -> Option<Member> {
    let key = Some(Key::Value(value.id));
    if value.needs_closure() || value.role == Role::Subtree {
        let leaf = checked_value(tree, id, value)?;
        let leaf = if value.role == Role::CleanUp { quote!(__bt::Some(#leaf)) } else { leaf };
        return Some(Member { key, bound: closure_bound(tree, id, value), value: leaf });
    }
    let bound = match value.role {
        Role::CleanUp | Role::Subtree | Role::Variable(_) | Role::Future | Role::Argument => {
            return None;
        }
        Role::Condition => quote!(__bt::FnMut(&__C) -> __bt::bool),
        Role::Action => quote!(__bt::FnMut(&mut __C) -> __bt::Status),
        Role::Task => quote!(__bt::MakesTask<__C>),
        Role::Control => quote!(__bt::NamesControl<__C>),
        Role::Case => quote!(__bt::FnMut(&__C) -> __bt::usize),
        Role::Number(unit) if matches!(value.source, Source::Constant { .. }) => {
            let rust_type =
                if unit == Unit::Duration { quote!(__bt::Period) } else { unit.rust_type() };
            let fixed = fixed_in_machine(value);
            let value = checked_read(&rust_type, &quote!(|_| #fixed));
            return Some(Member { key, bound: quote!(__bt::FnMut(&__C) -> #rust_type), value });
        }
        Role::Number(unit) => {
            let rust_type = unit.rust_type();
            quote!(__bt::FnMut(&__C) -> #rust_type)
        }
    };
    Some(Member { key, bound, value: checked_value(tree, id, value)? })
}

/// Of the leaf for a value that has variables.
fn closure_bound(tree: &Tree, id: NodeId, value: &Value) -> TokenStream {
    let borrows: Vec<Borrow> =
        if value.role == Role::Subtree { subtree_borrows(value) } else { value.borrows() };
    let types = borrows.iter().map(|each| {
        let (mutability, target) =
            (each.is_mutable.then(|| quote!(mut)), bundled_type(each.variable));
        quote!(&'__a #mutability #target)
    });
    let variables = quote!((#(#types,)*));
    let own = tree[id].operands.variable.map(bundled_type).unwrap_or_default();
    let (context, result) = (borrow(value.changes_context()), value.result_type(&own));
    let index = (value.role == Role::Variable(Filling::Items)).then(|| quote!(__bt::usize,));
    let function = quote!(for<'__a> __bt::FnMut(#context __C, #index #variables) -> #result);
    match value.role {
        Role::Task if value.is_task_with() => {
            quote!(__bt::HaltsTask<__C> + for<'__a> __bt::CallsTask<__C, #variables>)
        }
        Role::Task => {
            quote!(__bt::Names<Type: __bt::Task<__C>> + for<'__a> __bt::Makes<__C, #variables>)
        }
        Role::Control => quote!(__bt::Names<Type: __bt::Control<__C>> + __bt::Makes<__C, ()>),
        Role::Subtree => {
            quote!(__bt::Names<Type: __bt::HasParameters<__C>> + for<'__a> __bt::TicksSubtree<__C, #variables>)
        }
        Role::Future => quote!(__bt::MakesFuture<__C> + __bt::Clone),
        Role::CleanUp => quote!(__bt::Optional<Inner: #function>),
        Role::Condition
        | Role::Action
        | Role::Case
        | Role::Variable(_)
        | Role::Argument
        | Role::Number(_) => function,
    }
}

fn need_member(tree: &Tree, need: Need) -> Option<Member> {
    let bound = match need {
        Need::Clock => quote!(__bt::FnMut(&__C) -> __bt::u64),
        Need::Random => quote!(__bt::FnMut(&mut __C) -> __bt::u32),
    };
    Some(Member { key: Some(Key::Need(need)), bound, value: checked_need(tree, need)? })
}
