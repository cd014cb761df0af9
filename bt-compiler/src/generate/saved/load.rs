//! Applying one record of a save to a state.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{Entry, NODES_IN_A_PART};
use crate::generate::rust::fixed_value;
use crate::generate::{Machine, number};
use crate::ir::{Check, Content, FieldId, FieldType, GroupId, Storage};
use crate::tree::NodeId;

impl Machine<'_> {
    pub(super) fn load(&self, state: Content, entries: &BTreeMap<NodeId, Entry>) -> TokenStream {
        let own = self.state_type(state);
        let implement = |name: TokenStream| {
            let lifetime = syn::parse_quote!('__de);
            self.signature.implement_bounded(
                &quote!(__bt::#name<'__de> for #own),
                Some(&lifetime),
                &quote!(__bt::Deserialize<'__de>),
            )
        };
        // Each record of a run moves the region further down, with the slots that it had so far.
        let slots = matches!(state, Content::Lane(id) if self.layout.regions[id].stores_slots())
            .then(|| quote!(let mut __slots = Self::slots(self);));
        let function = |receiver: TokenStream,
                        returned: TokenStream,
                        arms: TokenStream,
                        done: TokenStream| {
            quote! {
                #[inline]
                fn load<__A: __bt::SeqAccess<'__de>>(
                    #receiver, __memory: &mut Self::Memory, __scope: __bt::Scope, __source: &mut __bt::Source<__A>,
                ) -> __bt::Result<#returned, __A::Error> {
                    #slots
                    match __bt::Source::row(__source, __scope) { #arms _ => __bt::Source::refuse(__source) }
                    __bt::Ok(#done)
                }
            }
        };
        let Content::Group(group) = state else {
            let arms = self.load_region(entries);
            let (header, load) = (
                implement(quote!(Load)),
                function(quote!(&mut self), quote!(()), arms, quote!(())),
            );
            return quote!(#header { #load });
        };
        let arms = entries.values().map(|entry| self.load_group(group, entry)).collect();
        let load = function(
            quote!(__state: __bt::Option<&mut Self>),
            quote!(__bt::Option<Self>),
            arms,
            quote!(__bt::None),
        );
        let blank = match self.layout.groups[group].start {
            Some(_) => quote!(__bt::None),
            None => quote!(__bt::Some(__bt::Group::new(()))),
        };
        let header = implement(quote!(LoadGroup));
        quote!(#header {
            #[inline]
            fn blank() -> __bt::Option<Self> { #blank }
            #load
        })
    }

    /// The arms for all the rows of a region.
    fn load_region(&self, entries: &BTreeMap<NodeId, Entry>) -> TokenStream {
        let (bare, others): (Vec<_>, Vec<_>) = entries.iter().partition(|&(&node, entry)| {
            entry.is_plain_place && entry.fields.is_empty() && self.layout.place(node).is_plain()
        });
        let rows = bare.iter().map(|&(&node, _)| number(node));
        let bare = (!bare.is_empty())
            .then(|| quote!(#(#rows)|* => __bt::load_running(self, __scope, __source)?,));
        let parts = others.chunks(NODES_IN_A_PART).enumerate().map(|(index, part)| {
            let arms = part.iter().map(|&(&node, entry)| self.load_node(node, entry));
            let Some(&(&next, _)) = others.get((index + 1) * NODES_IN_A_PART) else {
                return quote!(#(#arms)*);
            };
            let next = number(next);
            quote!(__row if __row < #next => __bt::apart::<__bt::Result<(), __A::Error>>(&mut || {
                match __row { #(#arms)* _ => __bt::Source::refuse(__source) }
                __bt::Ok(())
            })?,)
        });
        quote!(#bare #(#parts)*)
    }

    /// The arm for the rows of a node in a region.
    fn load_node(&self, node: NodeId, entry: &Entry) -> TokenStream {
        let (row, place) = (number(node), number(self.layout.place_id(node)));
        if self.is_task(entry) {
            let (task, hold) = (
                self.field_type(&FieldType::User, node),
                self.hold(node, &quote!(self), &quote!(__value)),
            );
            return quote!(#row => __bt::Source::read_task::<#task>(__source, &mut |__value| { #hold })?,);
        }
        let Some(content) = entry.inside else {
            let running = entry.is_plain_place.then(|| {
                let move_to = self.move_to(node);
                quote!(__bt::Record::Running => { #move_to })
            });
            return self.read_record(node, entry, &quote!(#running));
        };
        let (state, scope, last) =
            (self.state_type(content), self.scope_of(content), number(self.tree[node].end - 1));
        let slots = self.held_slots(node);
        if content != Content::Subtree(node) {
            return quote!(#row..=#last => __bt::load_group::<#place, #state, _, _>(self, (#slots), __memory, #scope, __source)?,);
        }
        quote! {
            #row if __bt::Source::is_at(__source, __scope, #row) => __bt::Source::refuse(__source),
            #row => __bt::load_subtree::<#place, #state, _, _>(self, (#slots), __memory, #scope, __source)?,
        }
    }

    /// Makes the node, which holds no data, the running place.
    fn move_to(&self, node: NodeId) -> TokenStream {
        let place = number(self.layout.place_id(node));
        if self.layout.place(node).is_plain() {
            return quote!(__bt::Region::move_to(self, #place););
        }
        self.hold(node, &quote!(self), &quote!())
    }

    fn load_group(&self, id: GroupId, entry: &Entry) -> TokenStream {
        let group = &self.layout.groups[id];
        let results = self.lanes_with_results(id).map(|(index, lane)| {
            let keep = in_group(&quote!(__bt::finish_region(&mut __group.#lane, __result);));
            quote!(__bt::Record::Child(#index, __result) => { #keep })
        });
        let running = group.start.is_none().then(|| quote!(__bt::Record::Running => {}));
        let own = self.read_record(group.node, entry, &quote!(#running #(#results)*));
        let lanes = group.lanes().map(|lane| {
            let (nodes, member) = (&self.layout.regions[lane].nodes, self.member(Content::Lane(lane)));
            let (first, last) = (number(nodes.start), number(nodes.end - 1));
            let state = quote!(__bt::Option::map(__state, |__group| &mut __group.#member));
            quote!(#first..=#last => __bt::load_lane(#state, &mut __memory.#member, __scope, __source)?,)
        });
        quote!(#own #(#lanes)*)
    }

    /// The arm for the node's own row. `arms` are for the records that are of no field.
    fn read_record(&self, node: NodeId, entry: &Entry, arms: &TokenStream) -> TokenStream {
        let mut types =
            entry.fields.iter().map(|&field| self.layout.fields[field].value_type.innermost());
        let data = types.find(|value_type| value_type.is_users());
        let data =
            data.map_or(quote!(__bt::IgnoredAny), |value_type| self.field_type(value_type, node));
        let (row, fields) =
            (number(node), entry.fields.iter().map(|&field| self.load_field(field)));
        quote!(#row => match __bt::Source::read::<#data>(__source)? {
            #arms #(#fields)*
            _ => __bt::Source::refuse(__source),
        },)
    }

    fn load_field(&self, id: FieldId) -> TokenStream {
        let (field, member) = (&self.layout.fields[id], self.member(Content::Field(id)));
        let (record, value) = (format_ident!("{}", field.record), loaded(&field.value_type));
        let store = match field.storage {
            Storage::Slot(slot) => {
                let (name, hold) = (self.slot_name(field.node, slot), self.move_to(field.node));
                // A record from below the node may have come first.
                let pattern = self.field_pattern(&[id]);
                quote!(if let #pattern = __bt::Some(&mut *self) { *__held = #value; } else { __slots.#name = #value; #hold })
            }
            Storage::Place { .. } => self.hold(field.node, &quote!(self), &value),
            Storage::Group if field.value_type.is_users() => {
                quote!(return __bt::Ok(__bt::Some(__bt::Group::new(#value)));)
            }
            Storage::Group => in_group(&quote!(__group.#member = #value;)),
            Storage::Memory | Storage::GroupMemory => quote!(__memory.#member = #value;),
            Storage::Local(_) => TokenStream::new(),
        };
        let limit = match field.check {
            // A limit from the context may have been anything when the rounds were counted.
            Some(Check::Below(limit)) => fixed_value(limit).or(Some(quote!(__bt::u32::MAX))),
            Some(Check::Index(count)) => Some(number(count)).map(|count| quote!(#count)),
            Some(
                Check::AbsentWhileRunning
                | Check::ChildRuns
                | Check::AllLanesTicked
                | Check::Undecided(_),
            )
            | None => None,
        };
        let innermost = field.value_type.innermost();
        let is_result =
            (*innermost == FieldType::Status).then(|| quote!(if __value != __bt::Running));
        let guard = limit.map(|limit| quote!(if __value < #limit)).or(is_result);
        let duration = (*innermost == FieldType::DrawnTimer).then(|| quote!(, __duration));
        quote!(__bt::Record::#record(__value #duration) #guard => { #store })
    }
}

/// Without its group, which a variable's record makes, the record is lost, and the save refused.
fn in_group(statement: &TokenStream) -> TokenStream {
    quote!(if let __bt::Some(__group) = __state { #statement })
}

/// The field's value, from the record's `__value`.
fn loaded(value_type: &FieldType) -> TokenStream {
    match value_type {
        FieldType::Timer => quote!(__bt::Timer::start(__value.0)),
        FieldType::DrawnTimer => quote!(__bt::DrawnTimer::from_numbers(__value, __duration)),
        FieldType::Counter(_) => quote!(__bt::Count::to_u64(__value) as _),
        FieldType::Micros
        | FieldType::Flag
        | FieldType::Status
        | FieldType::User
        | FieldType::Variable(_)
        | FieldType::Clones(_) => quote!(__value),
        FieldType::Optional(inner) => {
            let inner = loaded(inner);
            quote!(__bt::Some(#inner))
        }
        FieldType::Lazy(inner) => {
            let inner = loaded(inner);
            quote!(__bt::Lazy(__bt::Some(#inner)))
        }
    }
}
