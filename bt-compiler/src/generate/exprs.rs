//! The expressions of the intermediate form.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::calls::is_constant;
use super::env::variable_name;
use super::site::{Needs, Site};
use super::{Machine, number};
use crate::ir::{Content, Expr, FieldId, Places, Protected};
use crate::tree::{Borrow, NodeId, Role, Value};

impl Site<'_> {
    pub fn expr(&self, expr: &Expr<'_>) -> TokenStream {
        let (machine, leaves) = (self.machine, &self.machine.leaves);
        let list =
            |items: &[Expr<'_>]| items.iter().map(|item| self.expr(item)).collect::<Vec<_>>();
        match expr {
            Expr::Number(value) => number(*value).into_token_stream(),
            Expr::Bool(flag) => quote!(#flag),
            Expr::Status(result) => super::status(*result),
            Expr::Running => quote!(__bt::Running),
            Expr::Local(name) => format_ident!("__{name}").into_token_stream(),
            Expr::Flag(flag) | Expr::WasProtected(flag) => element(&quote!(__flags), *flag),
            Expr::Tally(tally) => element(&quote!(__tallies), *tally),
            Expr::Field(field) => {
                let (needs, own) = self.field(*field);
                self.with(&needs, own)
            }
            Expr::Update(function, field, arguments) => {
                self.update(function, *field, &list(arguments))
            }
            Expr::Lane(region) => self.with_region(*region, ToTokens::to_token_stream),
            Expr::Value(node, value) => self.value(*node, value, &TokenStream::new()),
            Expr::Item(node, value, index) => {
                let (index, item) = (self.expr(index), self.value(*node, value, &quote!(__index,)));
                quote!({ let __index = #index; #item })
            }
            Expr::Clones(node) => {
                let variables = Borrow::all(machine.tree[*node].uses());
                self.with(&Needs { variables, ..Needs::default() }, leaves.clones(*node))
            }
            Expr::Now => leaves.now(),
            Expr::Watch => quote!(__watch),
            Expr::Draw => {
                let next_u32 = leaves.next_u32();
                quote!({ __bt::note_effect(__watch); #next_u32 })
            }
            Expr::Later(inner) => {
                let inner = self.expr(inner);
                quote!(|| #inner)
            }
            Expr::ForChild(inner) => {
                let inner = self.expr(inner);
                quote!(|__child| #inner)
            }
            Expr::Await { node, flag } => self.await_value(*node, *flag),
            Expr::IsUnchanged(node) => self.is_unchanged(*node),
            Expr::Loop { value, goes_on } => {
                let (value, goes_on) = (self.expr(value), self.expr(goes_on));
                quote!(loop { let __status = #value; if !#goes_on { break __status; } })
            }
            Expr::IsProtected(region, protected) => grouped(
                self.with_region(*region, |state| machine.is_protected(protected, &quote!(#state))),
            ),
            Expr::CanProtect => {
                let own = machine.signature.tree_type();
                quote!(<#own as __bt::Machine>::CAN_PROTECT)
            }
            Expr::IsLight(node) => {
                let subtree = machine.state_type(Content::Subtree(*node));
                quote!(__bt::is_light::<#subtree, __W>())
            }
            Expr::IsConstant(node) => {
                is_constant(machine.tree, *node, |id| leaves.rust_type(id)).unwrap_or(quote!(false))
            }
            Expr::IsRunning(_) if !self.staged.is_empty() => quote!(false),
            Expr::IsRunning(places) => {
                grouped(self.with_region(machine.layout.region_of(places), |state| {
                    machine.is_among(&quote!(#state), std::slice::from_ref(places))
                }))
            }
            Expr::Call(function, arguments) => call(function, &list(arguments)),
            Expr::Array(items) => {
                let items = list(items);
                quote!([#(#items),*])
            }
            Expr::Borrow(inner) => {
                let inner = self.expr(inner);
                quote!(&mut #inner)
            }
            Expr::All(conditions) => joined(&list(conditions), &quote!(&&)).unwrap_or(quote!(true)),
            Expr::Any(conditions) => {
                joined(&list(conditions), &quote!(||)).unwrap_or(quote!(false))
            }
            Expr::Not(inner) => {
                let inner = self.expr(inner);
                quote!(!#inner)
            }
            Expr::TickTask(place) => self.tick_task(*place),
            Expr::TickInside { place, is_unasked, tick } => {
                self.tick_inside(*place, is_unasked, tick)
            }
            Expr::TickSubtree(node) => self.tick_subtree(*node),
            Expr::TickLane(region) => self.tick_lane(*region),
            Expr::TickControl { place, field, make } => {
                self.tick_control(*place, *field, &self.expr(make))
            }
        }
    }

    fn await_value(&self, node: NodeId, flag: usize) -> TokenStream {
        let variables = self.machine.tree[node].future().map(Value::borrows).unwrap_or_default();
        let poll = self.machine.leaves.await_value(node, &element(&quote!(__flags), flag));
        grouped(self.with(&Needs { variables, ..Needs::default() }, poll))
    }

    fn is_unchanged(&self, node: NodeId) -> TokenStream {
        let variable = self.machine.tree[node].operands.variable.unwrap_or_default();
        let variables = vec![Borrow { variable, is_mutable: false }];
        let comparison = self.machine.leaves.is_unchanged(variable);
        grouped(self.with(&Needs { variables, ..Needs::default() }, comparison))
    }

    /// The field as a place expression, and what that needs.
    pub fn field(&self, id: FieldId) -> (Needs, TokenStream) {
        let content = Content::Field(id);
        let (name, member) = (self.machine.local_name(content), self.machine.member(content));
        let own = self.machine.layout.fields[id]
            .place
            .map_or(quote!(__memory.#member), |_| quote!(*#name));
        (Needs { field: Some(id), ..Needs::default() }, own)
    }

    /// The arguments come first, since they may need the state too.
    fn update(&self, function: &str, field: FieldId, arguments: &[TokenStream]) -> TokenStream {
        let (needs, own) = self.field(field);
        let names: Vec<_> =
            (0..arguments.len()).map(|at| format_ident!("__argument{at}")).collect();
        let update = self.with(&needs, call(function, &[quote!(&mut #own #(, #names)*)]));
        quote!(({ #(let #names = #arguments;)* #update }))
    }

    fn value(&self, node: NodeId, value: &Value, index: &TokenStream) -> TokenStream {
        let (machine, call) = (self.machine, self.machine.leaves.value(node, value, index));
        if value.role != Role::CleanUp {
            let variables = if value.is_read_when_made() { value.borrows() } else { Vec::new() };
            return grouped(self.with(&Needs { variables, ..Needs::default() }, call));
        }
        // For a clean-up, the clones stand for the variables.
        let mut fields = machine.layout.fields.iter().enumerate();
        let Some((id, field)) = fields.find(|(_, field)| field.node == node) else {
            return call;
        };
        let names = value.borrows().into_iter().map(|each| variable_name(each.variable));
        let clones = machine.local_name(Content::Field(id));
        let needs = Needs { place: field.place, ..Needs::default() };
        self.with(&needs, quote!(let (#(#names,)*) = &*#clones; #call))
    }
}

impl Machine<'_> {
    /// Whether the place of the region that `state` refers to is one of these.
    pub(super) fn is_among(&self, state: &TokenStream, places: &[Places]) -> TokenStream {
        let tests = places.iter().filter_map(|places| {
            let numbers = self.layout.numbers(places);
            let (first, last) = (number(numbers.start), number(numbers.last()?));
            Some(quote!(__bt::is_among(#state, #first, #last)))
        });
        joined(&tests.collect::<Vec<_>>(), &quote!(||)).unwrap_or(quote!(false))
    }

    pub(super) fn is_protected(&self, protected: &Protected, state: &TokenStream) -> TokenStream {
        let always = self.is_among(state, &protected.always);
        if protected.if_inside.is_empty() {
            return always;
        }
        let asked = self.is_among(state, &protected.if_inside);
        quote!((#always || (#asked && __bt::Region::is_protected_inside(#state))))
    }
}

fn element(array: &TokenStream, index: usize) -> TokenStream {
    let index = number(index);
    quote!(#array[#index])
}

fn call(function: &str, arguments: &[TokenStream]) -> TokenStream {
    let path = function.split("::").map(|word| format_ident!("{word}"));
    quote!(__bt #(::#path)*(#(#arguments),*))
}

/// A block in brackets, so that it can be an operand anywhere.
fn grouped(expression: TokenStream) -> TokenStream {
    let first = expression.clone().into_iter().next();
    if matches!(first, Some(proc_macro2::TokenTree::Group(_))) {
        quote!((#expression))
    } else {
        expression
    }
}

/// Balanced, since rustc recurses through a chain of operators.
fn joined(conditions: &[TokenStream], operator: &TokenStream) -> Option<TokenStream> {
    if conditions.len() < 2 {
        return conditions.first().cloned();
    }
    let (first, second) = conditions.split_at(conditions.len() / 2);
    let (first, second) = (joined(first, operator), joined(second, operator));
    Some(quote!((#first #operator #second)))
}
