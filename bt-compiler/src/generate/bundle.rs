//! The inline form keeps its leaves in nested tuples, and its machine sees those through traits.
//!
//! One type parameter then stands for them all, where one each would make builds quadratic.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

use super::number;
use super::rust::{checked_read, checked_subtree, checked_value, fixed_in_machine, located_at};
use crate::kind::Operand;
use crate::tree::{Need, NodeId, Role, Source, Tree, Unit, Value};

const TUPLE_SIZE: usize = 24;

pub struct Bundle {
    pub traits: TokenStream,
    /// The expression that makes the tuples.
    pub value: TokenStream,
    pub paths: HashMap<Key, Path>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    /// By its `id`.
    Value(usize),
    Subtree(NodeId),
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

impl Bundle {
    pub fn new(tree: &Tree) -> Self {
        let mut members = Vec::new();
        for (id, node) in tree.nodes.iter().enumerate() {
            let values = node.arm_value().into_iter().chain(node.value());
            members.extend(values.filter_map(|value| value_member(tree, id, value)));
            members.extend((node.operand() == Operand::Subtree).then(|| Member {
                key: Some(Key::Subtree(id)),
                bound: quote!(__bt::NamesSubtree<__C>),
                value: checked_subtree(tree, id),
            }));
        }
        // Last, so that the leaves have told the context by then.
        members.extend(
            [Need::Clock, Need::Random].into_iter().filter_map(|need| need_member(tree, need)),
        );
        let root = Path { value: quote!(__leaves), rust_type: quote!(__L) };
        let mut tuples = Tuples::default();
        let value = tuples.tuple(members, &root).value;
        Self { traits: tuples.traits.into_iter().collect(), value, paths: tuples.paths }
    }
}

#[derive(Default)]
struct Tuples {
    traits: Vec<TokenStream>,
    paths: HashMap<Key, Path>,
}

impl Tuples {
    fn tuple(&mut self, mut members: Vec<Member>, path: &Path) -> Member {
        let index = self.traits.len();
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
                rust_type: quote!(<#rust_type as #name<__C>>::#member),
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
            trait #name<__C: ?__bt::Sized> {
                #(type #types: #bounds; fn #getters(&mut self) -> &mut Self::#types;)*
            }
            impl<__C: ?__bt::Sized, #(#types: #bounds),*> #name<__C> for (#(#types,)*) {
                #(type #types = #types; #[inline(always)] fn #getters(&mut self) -> &mut #types { &mut self.#fields })*
            }
        };
        Member { key: None, bound: quote!(#name<__C>), value: quote!((#(#values,)*)) }
    }
}

/// A literal is written into the machine. A constant is not: it may name the caller's generics.
fn value_member(tree: &Tree, id: NodeId, value: &Value) -> Option<Member> {
    let key = Some(Key::Value(value.id));
    let bound = match value.role {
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

fn need_member(tree: &Tree, need: Need) -> Option<Member> {
    let span = located_at(tree.first_to_need(need)?.span);
    let (bound, value) = match need {
        Need::Clock => (
            quote!(__bt::FnMut(&__C) -> __bt::u64),
            quote_spanned!(span=> __context.clock().leaf()),
        ),
        Need::Random => (
            quote!(__bt::FnMut(&mut __C) -> __bt::u32),
            quote_spanned!(span=> __context.random().leaf()),
        ),
    };
    Some(Member { key: Some(Key::Need(need)), bound, value })
}
