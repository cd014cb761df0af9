//! Listing the records of a state.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{Entry, NODES_IN_A_PART};
use crate::generate::rust::fixed_value;
use crate::generate::{Machine, number};
use crate::ir::{Check, Content, FieldId, FieldType, GroupId, Storage};
use crate::tree::NodeId;

/// The two walks over a state's records.
#[derive(Clone, Copy, PartialEq)]
pub enum Walk {
    /// Counts them and checks the state. It asks nothing of the user's types.
    Summarize,
    Save,
}

impl Walk {
    /// The type is spelled out, so that rustc points at it if it lacks `Serialize`.
    fn put(
        self,
        node: NodeId,
        user_type: Option<&TokenStream>,
        record: &TokenStream,
    ) -> TokenStream {
        let sink = if self == Self::Save { quote!(Sink) } else { quote!(Summary) };
        let (row, user_type) = (number(node), user_type.cloned().unwrap_or(quote!(())));
        quote!(__bt::#sink::put::<#user_type>(__sink, __scope, #row, &__bt::Record::#record);)
    }

    fn require(self, node: NodeId, holds: &TokenStream) -> Option<TokenStream> {
        let row = number(node);
        (self == Self::Summarize)
            .then(|| quote!(__bt::Summary::require(__sink, __scope, #row, #holds);))
    }
}

impl Machine<'_> {
    pub(super) fn walk(
        &self,
        state: Content,
        entries: &BTreeMap<NodeId, Entry>,
        walk: Walk,
    ) -> TokenStream {
        let (own, signature) = (self.state_type(state), &self.signature);
        let (header, function, sink) = match walk {
            Walk::Summarize => (
                signature.implement(&quote!(__bt::Summarize for #own)),
                quote!(summarize),
                quote!(__bt::Summary<'_>),
            ),
            Walk::Save => (
                signature.implement_bounded(
                    &quote!(__bt::Save for #own),
                    None,
                    &quote!(__bt::Serialize),
                ),
                quote!(save<__S: __bt::SerializeSeq>),
                quote!(__bt::Sink<__S>),
            ),
        };
        // Both walks must give one order. A summary has no code for each task, and puts it last.
        let (tasks, others): (Vec<_>, Vec<_>) =
            entries.iter().partition(|(_, entry)| self.is_task(entry));
        let nodes: Vec<_> =
            (others.into_iter().chain(tasks.into_iter().filter(|_| walk == Walk::Save)))
                .map(|(&node, entry)| self.records(node, entry, walk))
                .filter(|records| !records.is_empty())
                .collect();
        let mut records = if nodes.len() > NODES_IN_A_PART {
            nodes
                .chunks(NODES_IN_A_PART)
                .map(|part| quote!(__bt::apart(&mut || { #(#part)* });))
                .collect()
        } else {
            quote!(#(#nodes)*)
        };
        records.extend(self.place_records(entries, walk));
        if let Content::Group(group) = state {
            records = self.group_records(group, &records, walk);
        }
        quote!(#header {
            #[inline]
            fn #function(__state: __bt::Option<&Self>, __memory: &Self::Memory, __scope: __bt::Scope, __sink: &mut #sink) {
                #records
            }
        })
    }

    /// The record of the running place, for all places that need only their row to give it.
    fn place_records(&self, entries: &BTreeMap<NodeId, Entry>, walk: Walk) -> TokenStream {
        let sink = if walk == Walk::Save { quote!(Sink) } else { quote!(Summary) };
        let put = |is_one: &dyn Fn(&Entry) -> bool, record: TokenStream| {
            let rows: Vec<_> = entries
                .iter()
                .filter(|(_, entry)| is_one(entry))
                .map(|(&node, _)| number(node))
                .collect();
            (!rows.is_empty()).then(|| quote! {
                if let __bt::Some(__row) = __bt::running_row(__state, |__row| ::core::matches!(__row, #(#rows)|*)) {
                    __bt::#sink::put::<()>(__sink, __scope, __row, &__bt::Record::#record);
                }
            })
        };
        let running = put(&|entry| entry.is_plain_place, quote!(Running));
        let task = put(&|entry| walk == Walk::Summarize && self.is_task(entry), quote!(Task(&())));
        quote!(#running #task)
    }

    pub(super) fn is_task(&self, entry: &Entry) -> bool {
        matches!(entry.fields[..], [field] if self.layout.fields[field].record == "Task")
    }

    fn records(&self, node: NodeId, entry: &Entry, walk: Walk) -> TokenStream {
        let fields = entry.fields.iter().map(|&field| self.field_record(field, walk));
        let inside = entry.inside.map(|content| {
            let held = self.state_pattern(node, &quote!(__inner));
            self.walk_inside(content, &held, &quote!(__inner), walk)
        });
        quote!(#(#fields)* #inside)
    }

    /// Walks the content, whose state is `inner` if `__state` matches `pattern`.
    fn walk_inside(
        &self,
        content: Content,
        pattern: &TokenStream,
        inner: &TokenStream,
        walk: Walk,
    ) -> TokenStream {
        let (state, member, scope) =
            (self.state_type(content), self.member(content), self.scope_of(content));
        let function = match walk {
            Walk::Summarize => quote!(<#state as __bt::Summarize>::summarize),
            Walk::Save => quote!(<#state as __bt::Save>::save),
        };
        quote!(#function(match __state { #pattern => __bt::Some(#inner), _ => __bt::None }, &__memory.#member, #scope, __sink);)
    }

    pub(super) fn scope_of(&self, content: Content) -> TokenStream {
        let node = self.layout.node_of(content);
        let row = number(node);
        if content == Content::Subtree(node) {
            quote!(__bt::Scope::within(__scope, #row))
        } else {
            quote!(__scope)
        }
    }

    fn field_record(&self, id: FieldId, walk: Walk) -> TokenStream {
        let (field, member) = (&self.layout.fields[id], self.member(Content::Field(id)));
        let put = self.put_value(id, &field.value_type, walk);
        let running = self
            .bounds(&self.tree.branch(field.node))
            .map(|places| quote!(__bt::running(__state, #places)));
        match field.storage {
            Storage::Slot(_) | Storage::Place { .. } => {
                let held = self.field_pattern(&[id]);
                // Without its child it gives no record, so that a save of that is refused.
                let child_runs = matches!(field.check, Some(Check::ChildRuns)).then(|| {
                    let place = number(self.layout.place_id(field.node));
                    quote!(if __bt::Option::is_none(&__bt::running(__state, #place, #place)))
                });
                let put = child_runs.map_or(put.clone(), |condition| quote!(#condition { #put }));
                quote!(if let #held = __state { let __value = __held; #put })
            }
            Storage::Memory | Storage::GroupMemory => {
                let check =
                    running.filter(|_| matches!(field.check, Some(Check::AbsentWhileRunning)));
                let check = check.and_then(|running| {
                    let holds = quote!(
                        !::core::matches!((__value, #running), (__bt::Some(_), __bt::Some(_)))
                    );
                    walk.require(field.node, &holds)
                });
                quote!(let __value = &__memory.#member; #check #put)
            }
            Storage::Group => {
                quote!(if let __bt::Some(__group) = __state { let __value = &__group.#member; #put })
            }
            Storage::Local(_) => TokenStream::new(),
        }
    }

    /// Puts the record for `__value`, unless that is as in a new tree.
    fn put_value(&self, id: FieldId, value_type: &FieldType, walk: Walk) -> TokenStream {
        let field = &self.layout.fields[id];
        let record = format_ident!("{}", field.record);
        let put = |value: TokenStream| walk.put(field.node, None, &quote!(#record(#value)));
        match value_type {
            FieldType::Timer => put(quote!(__bt::Number(__bt::Timer::micros(*__value)))),
            FieldType::DrawnTimer => {
                let put = put(quote!(__start, __duration));
                quote!(let (__start, __duration) = __bt::DrawnTimer::to_numbers(*__value); #put)
            }
            FieldType::Micros | FieldType::Flag => TokenStream::new(),
            FieldType::Status => put(quote!(*__value)),
            FieldType::Counter(_) => {
                let put = put(quote!(__bt::Count::from_u64(*__value as __bt::u64)));
                quote!(if *__value > 0 { #put })
            }
            FieldType::User | FieldType::Variable(_) | FieldType::Clones(_) => walk.put(
                field.node,
                Some(&self.field_type(value_type, field.node)),
                &quote!(#record(__value)),
            ),
            FieldType::Optional(inner) => {
                let put = self.put_value(id, inner, walk);
                quote!(if let __bt::Some(__value) = __value { #put })
            }
            FieldType::Lazy(inner) => {
                let put = self.put_value(id, inner, walk);
                quote!(if let __bt::Some(__value) = &__value.0 { #put })
            }
        }
    }

    /// All the records of a group, given those of its fields.
    fn group_records(&self, id: GroupId, fields: &TokenStream, walk: Walk) -> TokenStream {
        let group = &self.layout.groups[id];
        let running = group.start.is_none().then(|| walk.put(group.node, None, &quote!(Running)));
        let results = self.lanes_with_results(id).map(|(index, lane)| {
            let put = walk.put(group.node, None, &quote!(Child(#index, __result)));
            quote!(if let __result @ (__bt::Success | __bt::Failure) = __bt::lane_result(&__group.#lane) { #put })
        });
        let checks = group
            .checks
            .iter()
            .filter_map(|check| walk.require(group.node, &self.lanes_meet(id, *check)?));
        let lanes = group.lanes().map(Content::Lane).map(|lane| {
            let member = self.member(lane);
            self.walk_inside(lane, &quote!(__bt::Some(__group)), &quote!(&__group.#member), walk)
        });
        quote! {
            if let __bt::Some(__group) = __state { #running #(#results)* #(#checks)* }
            #fields
            #(#lanes)*
        }
    }

    /// The index and the member of each lane that keeps its result.
    pub(super) fn lanes_with_results(
        &self,
        id: GroupId,
    ) -> impl Iterator<Item = (proc_macro2::Literal, proc_macro2::Ident)> {
        let lanes = self.layout.groups[id].lanes().enumerate();
        let lanes = lanes.filter(|&(_, lane)| self.layout.regions[lane].keeps_result);
        lanes.map(|(index, lane)| (number(index), self.member(Content::Lane(lane))))
    }

    fn lanes_meet(&self, id: GroupId, check: Check<'_>) -> Option<TokenStream> {
        let lanes: Vec<_> =
            self.layout.groups[id].lanes().map(|lane| self.member(Content::Lane(lane))).collect();
        match check {
            Check::AllLanesTicked => Some(quote!(#(__bt::Region::place(&__group.#lanes) != 0)&&*)),
            Check::Undecided(needed) => {
                let count = number(lanes.len());
                let needed = needed.and_then(fixed_value).unwrap_or_else(|| quote!(#count));
                Some(quote!({
                    let mut __tally = __bt::Tally::new(#needed, #count);
                    #(__bt::Tally::count(&mut __tally, __bt::lane_result(&__group.#lanes)) == __bt::Running)&&*
                }))
            }
            Check::Below(_) | Check::Index(_) | Check::AbsentWhileRunning | Check::ChildRuns => {
                None
            }
        }
    }
}
