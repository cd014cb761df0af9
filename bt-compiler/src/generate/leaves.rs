//! How the machine gets at the user's functions and types: the one thing in which the forms differ.

use std::collections::HashMap;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::bundle::{Key, Path};
use super::number;
use super::rust::{case_index, fixed_in_machine, located_at};
use crate::tree::{Need, NodeId, Role, Source, Tree, Unit, Value};

pub struct Leaves<'t> {
    tree: &'t Tree,
    /// Of the first node that needs the trait. Every use has that span, so that rustc reports a
    /// missing trait once.
    clock: Span,
    random: Span,
    /// For the named form: the aliases by which some types go.
    aliases: HashMap<NodeId, Ident>,
    /// For the inline form.
    paths: HashMap<Key, Path>,
}

impl<'t> Leaves<'t> {
    pub fn new(tree: &'t Tree, aliases: HashMap<NodeId, Ident>, paths: HashMap<Key, Path>) -> Self {
        let [clock, random] = [Need::Clock, Need::Random].map(|need| {
            tree.first_to_need(need).map_or_else(Span::call_site, |node| located_at(node.span))
        });
        Self { tree, clock, random, aliases, paths }
    }

    fn held(&self, key: Key) -> Option<&TokenStream> {
        self.paths.get(&key).map(|path| &path.value)
    }

    /// The type that the node names, if any.
    pub fn rust_type(&self, id: NodeId) -> TokenStream {
        if let Some(alias) = self.aliases.get(&id) {
            return alias.to_token_stream();
        }
        let node = &self.tree[id];
        let key = node.value().map_or(Key::Subtree(id), |value| Key::Value(value.id));
        let Some(held) = self.paths.get(&key).map(|path| &path.rust_type) else {
            return node.operands.rust_type.clone().unwrap_or_default();
        };
        match node.value().map(|value| value.role) {
            None => quote!(<#held as __bt::NamesSubtree<__C>>::Tree),
            Some(Role::Task) => quote!(<#held as __bt::MakesTask<__C>>::Task),
            Some(Role::Control) => quote!(<#held as __bt::NamesControl<__C>>::Control),
            Some(Role::Condition | Role::Action | Role::Case | Role::Number(_)) => {
                TokenStream::new()
            }
        }
    }

    /// Evaluates a value of the node. A duration comes as a `Period`.
    pub fn value(&self, id: NodeId, value: &Value) -> TokenStream {
        let (row, keyword) = (number(id), located_at(self.tree[id].span));
        let (held, written) = (self.held(Key::Value(value.id)), value.function());
        match value.role {
            Role::Condition => {
                let function = held.map(|held| quote!(__bt::held_cond(#held))).or(written.cloned());
                quote_spanned!(keyword=> __bt::cond(#row, __watch, __ctx, #function))
            }
            Role::Action => {
                let function = held.map(|held| quote!(__bt::held_act(#held))).or(written.cloned());
                quote_spanned!(keyword=> __bt::act(#row, __watch, __ctx, #function))
            }
            Role::Case if held.is_some() => quote!(__bt::read(__ctx, #held)),
            Role::Case => {
                let index = case_index(self.tree, id);
                quote!({ let __value = __bt::read(__ctx, #written); #index })
            }
            Role::Task => match (held, written, self.rust_type(id)) {
                (Some(held), ..) => quote!(__bt::MakesTask::make(#held, &*__ctx)),
                (None, Some(make), task) => quote!(__bt::read::<#task, _>(__ctx, #make)),
                (None, None, task) => quote!(<#task as __bt::DefaultTask>::make()),
            },
            Role::Control => {
                let control = self.rust_type(id);
                quote!(<#control as __bt::Default>::default())
            }
            Role::Number(unit) => number_value(value, unit, held),
        }
    }

    pub fn now(&self) -> TokenStream {
        match self.held(Key::Need(Need::Clock)) {
            Some(held) => quote!(__bt::read(__ctx, #held)),
            None => quote_spanned!(self.clock=> __bt::now(__ctx)),
        }
    }

    pub fn next_u32(&self) -> TokenStream {
        match self.held(Key::Need(Need::Random)) {
            Some(held) => quote!(#held(__ctx)),
            None => quote_spanned!(self.random=> __bt::next_u32(__ctx)),
        }
    }
}

fn number_value(value: &Value, unit: Unit, held: Option<&TokenStream>) -> TokenStream {
    let function = match (held, &value.source) {
        (None, Source::Function(written)) => written,
        (Some(held), Source::Function(_)) => held,
        (Some(held), _) => return quote!(__bt::read(__ctx, #held)),
        (None, _) => return fixed_in_machine(value),
    };
    let rust_type = unit.rust_type();
    let read = quote!(__bt::read::<#rust_type, _>(__ctx, #function));
    if unit == Unit::Duration { quote!(__bt::Period::new(#read)) } else { read }
}
