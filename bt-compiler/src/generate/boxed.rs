//! `bt_dyn!`: a program that is laid out at compile time, and the user's code that it calls.
//!
//! The leaves and the values that nodes hold are members of one nested tuple, `__values`. Each of
//! the interpreter's calls is a closure that matches on the node.

use std::collections::HashMap;

use bt_kinds::{Behavior, Kind, Operand};
use proc_macro2::{Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::calls::{
    cloner, comparer, pattern, reference_types, shower, subtree_arguments, tuple_of, written_type,
};
use super::checked::{checked_need, checked_subtree, checked_value};
use super::forms::expression;
use super::number;
use super::rust::{fixed_value, located_at, start_of};
use super::shape::{allow_large_table, table};
use crate::syntax::Inline;
use crate::tree::{Borrow, Need, NodeId, Role, Tree, Unit, Value, VariableId};

/// The most members in a flat tuple, since rustc is slow with thousands of values alive at once.
const TUPLE_SIZE: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Member {
    /// The function for a value, by its `id`.
    Leaf(usize),
    /// An `Option` of the node's task, control, guest or clones, or of its variable's next value.
    Held(NodeId),
    Variable(VariableId),
    Need(Need),
}

pub fn boxed(runtime: &TokenStream, form: &Inline, tree: &Tree) -> TokenStream {
    let mut wrappers = HashMap::new();
    let values = nest(&members(tree), &quote!(__values), &mut wrappers);
    let paths = wrappers.iter().map(|(&member, wrapper)| (member, quote!((*#wrapper)))).collect();
    let closures = Closures { tree, wrappers, paths }.all();
    let subtrees = tree.subtrees().map(|id| checked_subtree(tree, id));
    let value = quote! {
        __bt::boxed::tree(__context, #values, #closures move || __program(__context, (#(#subtrees,)*)))
    };
    expression(runtime, form, &program(tree), &value)
}

/// A function that gives the program. It is generic, since the types of subtrees may be inferred.
fn program(tree: &Tree) -> TokenStream {
    let parameter = |id: NodeId| format_ident!("__Subtree{id}");
    let parameters: Vec<_> = tree.subtrees().map(parameter).collect();
    let table = table(tree, false, |id| {
        let parameter = parameter(id);
        quote!(#parameter::Type)
    });
    let counts = (0..tree.nodes.len()).map(|id| tree.operands(id).len());
    let counts: Vec<_> =
        counts.flat_map(|count| u16::try_from(count).unwrap_or(u16::MAX).to_le_bytes()).collect();
    let (counts, size) = (Literal::byte_string(&counts), number(tree.nodes.len()));
    let (allow, bounded) = (allow_large_table(tree), quote!(__bt::Names<Type: __bt::Machine>));
    quote! {
        #allow
        #[inline(always)]
        fn __program<__C: ?__bt::Sized, #(#parameters: #bounded),*>(
            _: __bt::Context<__C>, _: (#(#parameters,)*),
        ) -> &'static __bt::boxed::StaticProgram {
            struct __Constants<#(#parameters),*>(#(#parameters),*);
            impl<#(#parameters: #bounded),*> __Constants<#(#parameters),*> {
                const TABLE: &'static __bt::Table = #table;
                const PROGRAM: &'static ([__bt::boxed::Step; #size], __bt::usize) = &__bt::boxed::program(
                    Self::TABLE, #counts, &[#(<#parameters::Type as __bt::Machine>::CAN_PROTECT),*],
                );
                const ALL: &'static __bt::boxed::StaticProgram = &__bt::boxed::StaticProgram {
                    steps: &Self::PROGRAM.0, bytes: Self::PROGRAM.1, table: Self::TABLE,
                };
            }
            __Constants::<#(#parameters),*>::ALL
        }
    }
}

/// The members of the tuple, each with its first value. They are evaluated in the order of their
/// nodes.
fn members(tree: &Tree) -> Vec<(Member, TokenStream)> {
    // rustc reports at the argument, and `value` as a whole has the span of the macro's call.
    let thread_safe = |span: Span, value| quote_spanned!(span=> match #value { __it => __bt::boxed::thread_safe(__it) });
    let empty = |span: Span, held: &TokenStream| {
        thread_safe(span, quote_spanned!(span=> __bt::None::<#held>))
    };
    let mut all = Vec::new();
    for (id, node) in tree.nodes.iter().enumerate() {
        // `check/` has already rejected a `future`.
        for value in node.values().filter(|it| !matches!(it.role, Role::Subtree | Role::Future)) {
            let leaf = checked_value(tree, id, value);
            all.extend(
                leaf.map(|leaf| {
                    (Member::Leaf(value.id), thread_safe(located_at(value.span), leaf))
                }),
            );
        }
        if let Some(variable) = node.operands.variable {
            let held = written_type(tree, variable);
            all.push((Member::Variable(variable), empty(start_of(&held), &held)));
            if node.kind == Kind::WithLatest {
                all.push((Member::Held(id), empty(start_of(&held), &held)));
            }
        } else if node.operand() == Operand::CleanUp {
            // The types of the variables have been checked where they are declared.
            let clones = tuple_of(&Borrow::all(node.uses()), |it, _| written_type(tree, it));
            all.push((Member::Held(id), empty(located_at(node.span), &clones)));
        } else if let Some(held) = &node.operands.rust_type {
            let span = start_of(held);
            let held = if node.operand() == Operand::Subtree {
                let guest = checked_subtree(tree, id);
                thread_safe(span, quote_spanned!(span=> __bt::boxed::guest_of(#guest)))
            } else {
                empty(span, held)
            };
            all.push((Member::Held(id), held));
        }
    }
    // Last, so that rustc has inferred the context from the leaves by then.
    for need in [Need::Clock, Need::Random] {
        let leaf = checked_need(tree, need).map(|leaf| thread_safe(Span::call_site(), leaf));
        all.extend(leaf.map(|leaf| (Member::Need(need), leaf)));
    }
    all
}

/// A tuple of the members, or of tuples of them, at `path`.
fn nest(
    members: &[(Member, TokenStream)],
    path: &TokenStream,
    paths: &mut HashMap<Member, TokenStream>,
) -> TokenStream {
    let size = members.len().div_ceil(TUPLE_SIZE);
    let size = if size > 1 { size.max(TUPLE_SIZE) } else { 1 };
    let items = members.chunks(size).enumerate().map(|(index, chunk)| {
        let index = number(index);
        let [(member, value)] = chunk else {
            return nest(chunk, &quote!(#path.#index), paths);
        };
        paths.insert(*member, quote!(#path.#index));
        value.clone()
    });
    quote!((#(#items,)*))
}

struct Closures<'t> {
    tree: &'t Tree,
    /// Where each member is in the tuple, as `thread_safe` has wrapped it.
    wrappers: HashMap<Member, TokenStream>,
    /// An expression for each member itself.
    paths: HashMap<Member, TokenStream>,
}

impl Closures<'_> {
    /// The closures, in the order in which `tree` in `dynamic/expansion.rs` takes them.
    fn all(&self) -> TokenStream {
        let tree = self.tree;
        let by_node = |arm: fn(&Self, NodeId) -> Option<TokenStream>| {
            matching((0..tree.nodes.len()).map(|id| arm(self, id)))
        };
        let [poll, tick, request, tick_inside, guest, shown] =
            [Self::poll, Self::tick, Self::request, Self::tick_inside, Self::guest, Self::shown]
                .map(by_node);
        let operands = (0..tree.nodes.len()).flat_map(|id| tree.operands(id));
        let read = matching(operands.map(|value| {
            let number = fixed_value(value).or_else(|| self.call(value, &quote!(__ctx)))?;
            let unit = if let Role::Number(unit) = value.role { Some(unit) } else { None };
            let rust_type = unit.map_or(quote!(__bt::usize), Unit::rust_type);
            Some(quote!(<__bt::boxed::Number as __bt::boxed::From<#rust_type>>::from(#number)))
        }));
        let [now, draw] = [Need::Clock, Need::Random].map(|need| {
            self.paths.get(&Member::Need(need)).map_or(quote!(0), |leaf| quote!(#leaf(__ctx)))
        });
        quote! {
            #[inline(always)] |__values, __id, __ctx| #poll,
            |__values, __id, __ctx| #tick,
            |__values, __id, __ctx| #read,
            |__values, __id, __request, __ctx| #request,
            |__apart, __id, __ctx| #tick_inside,
            |__values, __id| #guest,
            |__values, __id| #shown,
            |__values, __ctx| #now,
            |__values, __ctx| #draw,
        }
    }

    /// An `Option` of a reference to the variable.
    fn variable(&self, Borrow { variable, is_mutable }: Borrow) -> TokenStream {
        let held = &self.paths[&Member::Variable(variable)];
        if is_mutable {
            quote!(__bt::Option::as_mut(&mut #held))
        } else {
            quote!(__bt::Option::as_ref(&#held))
        }
    }

    /// Calls the function of a value. `first` are the arguments before its variables.
    fn call(&self, value: &Value, first: &TokenStream) -> Option<TokenStream> {
        let leaf = self.paths.get(&Member::Leaf(value.id))?;
        let variables = value.borrows().into_iter().map(|each| self.variable(each));
        let variables = value.needs_closure().then(|| quote!((#(#variables?,)*)));
        Some(quote!(#leaf(#first, #variables)))
    }

    fn tick(&self, id: NodeId) -> Option<TokenStream> {
        if self.tree[id].operand() == Operand::Task {
            let request = self.request(id)?;
            return Some(quote!({ let __request = __bt::boxed::Request::Tick; #request }));
        }
        let held = self.held_guest(id)?;
        let (names, borrows, arguments) = self.guest_arguments(id);
        let variables = borrows.iter().map(|&each| self.variable(each));
        Some(quote!({
            let #names = (#(#variables?,)*);
            __bt::boxed::TakesArguments::tick_in_place(__bt::Option::as_mut(&mut #held)?, __ctx, #arguments)
        }))
    }

    fn held_guest(&self, id: NodeId) -> Option<&TokenStream> {
        self.paths.get(&Member::Held(id)).filter(|_| self.tree[id].operand() == Operand::Subtree)
    }

    fn poll(&self, id: NodeId) -> Option<TokenStream> {
        let value = self.tree[id].value()?;
        if value.role == Role::Condition {
            let holds = self.call(value, &quote!(&*__ctx))?;
            return Some(quote!(if #holds { __bt::Success } else { __bt::Failure }));
        }
        self.call(value, &quote!(__ctx)).filter(|_| value.role == Role::Action)
    }

    /// A pattern that names a guest's variables, those variables, and the tuple that it gets.
    fn guest_arguments(&self, id: NodeId) -> (TokenStream, Vec<Borrow>, TokenStream) {
        self.tree[id].value().map_or((quote!(()), Vec::new(), quote!(())), |value| {
            (pattern(self.tree, value), value.borrows(), subtree_arguments(value))
        })
    }

    fn request(&self, id: NodeId) -> Option<TokenStream> {
        let (node, held) = (&self.tree[id], self.paths.get(&Member::Held(id)));
        if node.operand() == Operand::Subtree {
            return Some(
                quote!(__bt::boxed::held::guest(__bt::Option::as_mut(&mut #held)?, __request, __ctx)),
            );
        }
        let value = node.value()?;
        let leaf = self.paths.get(&Member::Leaf(value.id))?;
        if let Some(variable) = node.operands.variable {
            let (next, held) = (held, &self.paths[&Member::Variable(variable)]);
            let index = value.has_index().then(|| quote!(, __index));
            let read = self.call(value, &quote!(&*__ctx #index))?;
            if let Some(next) = next {
                let compare = comparer(self.tree, variable);
                return Some(quote! {{
                    let __read = if let __bt::boxed::Request::Compare = __request { #read } else { __bt::None };
                    __bt::boxed::held::latest([&mut #held, &mut #next], __request, __read, #compare)
                }});
            }
            let is_optional = node.kind.behavior() != Behavior::Variable(bt_kinds::Filling::Value);
            let read = if is_optional { read } else { quote!(__bt::Some(#read)) };
            return Some(quote! {{
                let __read = if let __bt::boxed::Request::Start(__index) = __request { #read } else { __bt::None };
                __bt::boxed::held::variable(&mut #held, __request, |_| __read)
            }});
        }
        let (borrows, held) = (value.borrows(), held?);
        let names: Vec<_> = borrows.iter().map(|it| format_ident!("__v{}", it.variable)).collect();
        let variables = borrows.iter().map(|&each| self.variable(each));
        let variables = quote! {
            if let (#(__bt::Some(#names),)*) = (#(#variables,)*) { __bt::Some((#(#names,)*)) } else { __bt::None }
        };
        if value.role == Role::CleanUp {
            let (cloners, types) = (
                borrows.iter().map(|it| cloner(self.tree, id, it.variable)),
                reference_types(self.tree, &borrows),
            );
            return Some(quote! {{
                let (__variables, __leaf): (__bt::Option<#types>, _) = (#variables, &mut #leaf);
                __bt::boxed::held::clean_up(
                    &mut #held, __request,
                    || { let (#(#names,)*) = __variables?; __bt::Some((#(#cloners(#names),)*)) },
                    |(#(#names,)*)| __leaf(__ctx, (#(#names,)*)),
                )
            }});
        }
        let word = if value.role == Role::Task { "task" } else { "control" };
        let (suffix, variables) = match (value.is_task_with(), value.needs_closure()) {
            (true, _) => ("_with", variables),
            (false, true) => ("_from", variables),
            (false, false) => ("", TokenStream::new()),
        };
        let answer = format_ident!("{word}{suffix}");
        Some(quote!(__bt::boxed::#answer((&mut #leaf, &mut #held), __request, __ctx, #variables)))
    }

    fn tick_inside(&self, id: NodeId) -> Option<TokenStream> {
        let (node, held) = (&self.tree[id], self.paths.get(&Member::Held(id))?);
        let own = quote!(__bt::Option::as_mut(&mut __taken.0)?);
        let (borrows, before, tick) = if node.operand() == Operand::Subtree {
            let (names, borrows, arguments) = self.guest_arguments(id);
            let lent = (1..).zip(&borrows).map(|(index, each)| {
                let index = number(index);
                if each.is_mutable {
                    quote!(__bt::Option::as_mut(&mut __taken.#index)?)
                } else {
                    quote!(__bt::Option::as_ref(&__taken.#index)?)
                }
            });
            let tick = quote! {
                let #names = (#(#lent,)*);
                __bt::Some(__bt::boxed::TakesArguments::tick_inside(#own, __lanes, __ctx, #arguments))
            };
            (borrows, None, tick)
        } else {
            let control = node.value().filter(|value| value.role == Role::Control)?;
            let leaf = self.paths.get(&Member::Leaf(control.id))?;
            let before = quote! {
                let __values = __bt::boxed::Holder::values(__apart.0);
                let __leaf = __bt::boxed::type_of_leaf(&#leaf);
            };
            (
                Vec::new(),
                Some(before),
                quote!(__bt::Some(__bt::boxed::tick_control(__leaf, #own, __lanes, __ctx))),
            )
        };
        let variables = borrows.iter().map(|each| &self.paths[&Member::Variable(each.variable)]);
        let taken: Vec<_> = [held].into_iter().chain(variables).collect();
        let (stand_ins, indices) =
            (taken.iter().map(|_| quote!(__bt::None)), (0..taken.len()).map(number));
        Some(quote! {{
            #before
            __bt::boxed::apart(
                __apart, (#(#stand_ins,)*),
                |__values, __taken| { #(__bt::boxed::swap(&mut #taken, &mut __taken.#indices);)* },
                |__taken, __lanes| { #tick },
            )?
        }})
    }

    fn guest(&self, id: NodeId) -> Option<TokenStream> {
        let wrapper = self.held_guest(id).and(self.wrappers.get(&Member::Held(id)))?;
        Some(quote!(__bt::boxed::as_guest(&#wrapper)?))
    }

    fn shown(&self, id: NodeId) -> Option<TokenStream> {
        let variable = self.tree[id].operands.variable?;
        let (show, held) =
            (shower(self.tree, variable), self.variable(Borrow { variable, is_mutable: false }));
        Some(quote!(#show(#held?)?))
    }
}

/// A `match` on `__id` with those arms that there are. It gives an `Option`.
fn matching(arms: impl Iterator<Item = Option<TokenStream>>) -> TokenStream {
    let arms = arms.enumerate().filter_map(|(id, arm)| Some((number(id), arm?)));
    let arms = arms.map(|(id, arm)| quote!(#id => __bt::Some(#arm),));
    quote!(match __id { #(#arms)* _ => __bt::None })
}
