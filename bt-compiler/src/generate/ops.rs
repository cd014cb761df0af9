//! Operations as statements.

use std::ops::Range;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::{Machine, number};
use crate::ir::{Content, FieldId, FieldType, Halting, Op, Storage};
use crate::tree::NodeId;

impl Machine<'_> {
    pub(super) fn ops(&self, ops: &[Op<'_>]) -> TokenStream {
        ops.iter().map(|op| self.op(op)).collect()
    }

    pub(super) fn op(&self, op: &Op<'_>) -> TokenStream {
        match op {
            Op::Enter(node) => {
                let row = number(*node);
                quote!(__bt::Watch::reach(__watch, #row);)
            }
            Op::Report(node, status) => {
                let (row, status) = (
                    number(*node),
                    status.map_or(quote!(__bt::Running), ToTokens::into_token_stream),
                );
                quote!(__bt::Watch::result(__watch, #row, #status);)
            }
            Op::Let(name, value) => {
                let (name, value) = (format_ident!("__{name}"), self.expr(value));
                quote!(let mut #name = #value;)
            }
            Op::Set { target, value } => {
                let (target, value) = (self.expr(target), self.expr(value));
                quote!(#target = #value;)
            }
            Op::Do(value) => {
                let value = self.expr(value);
                quote!(#value;)
            }
            Op::If(condition, ops) => {
                let (condition, ops) = (self.expr(condition), self.ops(ops));
                quote!(if #condition { #ops })
            }
            Op::Open { field, fresh } => {
                let (own, fresh) = (self.field(*field), self.expr(fresh));
                self.if_held(&[*field], &quote!(#own = *__held;), &quote!(#own = #fresh;))
            }
            Op::Reopen(field) => {
                let own = self.field(*field);
                self.if_held(&[*field], &quote!(#own = *__held;), &quote!())
            }
            Op::ReadTimer { timers, elapsed, if_idle } => {
                let (timer, elapsed) = (self.field(timers[0]), self.field(*elapsed));
                let now = self.leaves.now();
                let read = quote!(#elapsed = __bt::elapsed(__held, #now); #timer = *__held;);
                self.if_held(timers, &read, &self.ops(if_idle))
            }
            Op::EndScope(content) => {
                let member = self.member(*content);
                quote!(__bt::Memory::end_scope(&mut __memory.#member);)
            }
            Op::Halt { nodes, except, halting } => self.halt_places(nodes, except, *halting),
            Op::TakeOver(node) => self.take_over(*node),
            Op::RecordEarly(node) => {
                let place = number(self.layout.place_id(*node));
                quote!(let __is_recorded = __bt::record_early(__home, #place);)
            }
            Op::RecordLate(node) => {
                let take_over = self.take_over(*node);
                quote!(if !__is_recorded { #take_over })
            }
            Op::HaltInside(content) => self.halt_inside(*content),
            Op::HaltTask(field) => {
                let halt =
                    self.leaves.halt_task(self.layout.fields[*field].node, &self.signature.context);
                quote!(#halt;)
            }
            Op::HaltControl(field) => {
                let control = self.optional_field(*field);
                quote!(__bt::halt_custom(&mut #control, __ctx);)
            }
            Op::End(group) => {
                let member = self.member(Content::Group(*group));
                quote!(__bt::HaltGroup::end(__inner, &mut __memory.#member, true, __ctx);)
            }
            Op::Reset(content) => {
                let member = self.member(*content);
                quote!(__bt::Idle::reset(&mut __memory.#member);)
            }
        }
    }

    /// A field that is absent until it is set, as an `Option`.
    pub(super) fn optional_field(&self, id: FieldId) -> TokenStream {
        let field = self.field(id);
        if matches!(self.layout.fields[id].value_type, FieldType::Lazy(_)) {
            quote!(#field.0)
        } else {
            field
        }
    }

    /// Where a tick works on the field.
    pub(super) fn field(&self, id: FieldId) -> TokenStream {
        let (field, member) = (&self.layout.fields[id], self.member(Content::Field(id)));
        match field.storage {
            Storage::Slot(slot) | Storage::Local(slot) | Storage::Place { copy: Some(slot) } => {
                let name = self.slot_name(field.node, slot);
                quote!(__slots.#name)
            }
            Storage::Place { copy: None } => quote!(*__inner),
            Storage::Group => {
                let name = self.local_name(id);
                quote!(*#name)
            }
            Storage::Memory => quote!(__bt::Home::parts(__home).1.#member),
            Storage::GroupMemory => quote!(__memory.#member),
        }
    }

    /// Does `then` if the state holds one of the fields, which is then `__held`.
    fn if_held(
        &self,
        fields: &[FieldId],
        then: &TokenStream,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let Some(held) = self.field_pattern(fields) else {
            return otherwise.clone();
        };
        quote!(match __bt::Home::state(__home) { #held => { #then } _ => { #otherwise } })
    }

    fn halt_places(
        &self,
        nodes: &Range<NodeId>,
        except: &Range<NodeId>,
        halting: Halting,
    ) -> TokenStream {
        let bounds = self.bounds(nodes);
        let halt = quote!(__bt::halt_places(__home, #bounds, __watch, __ctx););
        let is_watched = (halting < Halting::Hooks).then(|| quote!(__W::ACTIVE));
        let is_another = (!except.is_empty()).then(|| {
            let is_running = self.is_running(std::slice::from_ref(except));
            quote!(!#is_running)
        });
        let conditions: Vec<_> = is_watched.into_iter().chain(is_another).collect();
        if conditions.is_empty() { halt } else { quote!(if #(#conditions)&&* { #halt }) }
    }

    /// Whether a tick must look for a place that the node displaces.
    pub(super) fn displaces(&self, node: NodeId) -> TokenStream {
        match self.layout.placements[node].displaces {
            Halting::Nothing => quote!(false),
            Halting::Report => quote!(__W::ACTIVE),
            Halting::Hooks => quote!(true),
        }
    }

    fn take_over(&self, node: NodeId) -> TokenStream {
        let (own, displaces) = (self.layout.place(node), self.displaces(node));
        let place = number(self.layout.place_id(node));
        let record = match own.data {
            Some(Content::Field(field)) => self.record_with(node, &self.field(field)),
            _ if own.is_plain() => quote!(__bt::record(__home, #place);),
            _ => self.record_with(node, &quote!()),
        };
        let last = number(self.layout.places_below(node).start);
        let take_over = quote!(__bt::displace(__home, #last, #displaces, __watch, __ctx); #record);
        // A node with places below it may come back to its own with another count.
        let is_leaf = self.tree[node].children.is_empty();
        let is_one_store =
            own.is_plain() && self.layout.placements[node].displaces < Halting::Hooks;
        if is_leaf && !is_one_store {
            quote!(if __bt::Home::place(__home) != #place { #take_over })
        } else {
            take_over
        }
    }

    /// The data is made in a closure, since a debug build would give it room in the tick's frame.
    pub(super) fn record_with(&self, node: NodeId, data: &TokenStream) -> TokenStream {
        let hold = self.hold(node, &quote!(__state), data);
        quote!(__bt::record_with(__home, |__state| { #hold });)
    }

    fn halt_inside(&self, content: Content) -> TokenStream {
        let (node, member) = (self.layout.node_of(content), self.member(content));
        if content != Content::Subtree(node) {
            return quote!(__bt::HaltGroup::halt_lanes(__inner, &mut __memory.#member, __watch, __ctx););
        }
        let (subtree, row) = (self.leaves.rust_type(node), number(node));
        quote!(__bt::halt_subtree::<#subtree, _, _>(__inner, &mut __memory.#member, #row, __watch, __ctx);)
    }
}
