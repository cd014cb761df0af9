//! Applying one record of a save to a state.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Entry;
use crate::generate::rust::fixed_value;
use crate::generate::{Machine, number};
use crate::ir::{Check, Content, FieldId, FieldType, GroupId, Storage};
use crate::tree::NodeId;

impl Machine<'_> {
    pub(super) fn load(&self, state: Content, entries: &BTreeMap<NodeId, Entry>) -> TokenStream {
        let own = self.state_type(state);
        let header = self.signature.implement_bounded(
            &quote!(__bt::Load<'__de> for #own),
            Some(&syn::parse_quote!('__de)),
            &quote!(__bt::Deserialize<'__de>),
        );
        let arms = entries.iter().map(|(&node, entry)| match state {
            Content::Group(group) => self.load_group(group, entry),
            Content::Field(_) | Content::Subtree(_) | Content::Lane(_) => {
                self.load_node(node, entry)
            }
        });
        quote!(#header {
            #[inline]
            fn load<__A: __bt::SeqAccess<'__de>>(
                &mut self, __memory: &mut Self::Memory, __scope: __bt::Scope, __source: &mut __bt::Source<__A>,
            ) -> __bt::Result<(), __A::Error> {
                match __bt::Source::row(__source, __scope) { #(#arms)* _ => __bt::Source::refuse(__source) }
                __bt::Ok(())
            }
        })
    }

    /// The arm for the rows of a node in a region.
    fn load_node(&self, node: NodeId, entry: &Entry) -> TokenStream {
        let (row, place) = (number(node), number(self.layout.place_id(node)));
        let Some(content) = entry.inside else {
            let running = entry
                .is_plain_place
                .then(|| quote!(__bt::Record::Running => __bt::Region::move_to(self, #place),));
            return self.read_record(node, entry, &quote!(#running));
        };
        let (state, scope, last) =
            (self.state_type(content), self.scope_of(content), number(self.tree[node].end - 1));
        let has_no_record = (content == Content::Subtree(node))
            .then(|| quote!(#row if __bt::Source::is_at(__source, __scope, #row) => __bt::Source::refuse(__source),));
        quote! {
            #has_no_record
            #row..=#last => __bt::load_inside::<#place, #state, _, _>(self, __memory, #scope, __source)?,
        }
    }

    fn load_group(&self, id: GroupId, entry: &Entry) -> TokenStream {
        let group = &self.layout.groups[id];
        let results = self.lanes_with_results(id).map(|(index, lane)| {
            quote!(__bt::Record::Child(#index, __result) => __bt::finish_region(&mut self.#lane, __result),)
        });
        let own =
            self.read_record(group.node, entry, &quote!(__bt::Record::Running => {} #(#results)*));
        let lanes = group.lanes().map(|lane| {
            let (nodes, member) = (&self.layout.regions[lane].nodes, self.member(Content::Lane(lane)));
            let (first, last) = (number(nodes.start), number(nodes.end - 1));
            quote!(#first..=#last => __bt::Load::load(&mut self.#member, &mut __memory.#member, __scope, __source)?,)
        });
        quote!(#own #(#lanes)*)
    }

    /// The arm for the node's own row. `arms` are for the records that are of no field.
    fn read_record(&self, node: NodeId, entry: &Entry, arms: &TokenStream) -> TokenStream {
        let is_users = |&field: &FieldId| self.layout.fields[field].value_type.is_users();
        let data = if entry.fields.iter().any(is_users) {
            self.leaves.rust_type(node)
        } else {
            quote!(__bt::IgnoredAny)
        };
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
                let (name, place) =
                    (self.slot_name(field, slot), number(self.layout.place_id(field.node)));
                let move_to =
                    field.marks_place.then(|| quote!(__bt::Region::move_to(self, #place);));
                quote!(self.#name = #value; #move_to)
            }
            Storage::Place { .. } => self.hold(field.node, &quote!(self), &value),
            Storage::Memory | Storage::GroupMemory => quote!(__memory.#member = #value;),
            Storage::Local(_) => TokenStream::new(),
        };
        let guard = if let Some(Check::Below(limit)) = field.check {
            // A limit from the context may have been anything when the rounds were counted.
            let limit = fixed_value(limit).unwrap_or_else(|| quote!(__bt::u32::MAX));
            Some(quote!(if __value < #limit))
        } else {
            (field.value_type.sort() == FieldType::Status.sort())
                .then(|| quote!(if __value != __bt::Running))
        };
        quote!(__bt::Record::#record(__value) #guard => { #store })
    }
}

/// The field's value, from the record's `__value`.
fn loaded(value_type: &FieldType) -> TokenStream {
    match value_type {
        FieldType::Timer => quote!(__bt::Timer::start(__value.0)),
        FieldType::Micros => quote!(__value.0),
        FieldType::Counter(_) => quote!(__value as _),
        FieldType::Status | FieldType::User => quote!(__value),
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
