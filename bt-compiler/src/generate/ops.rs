//! Operations as statements, and expressions.

use std::ops::Range;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::{Machine, number};
use crate::ir::{Content, Expr, FieldId, FieldType, Halting, Op, Protected, Storage};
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
            Op::Open { field, fresh } => self.open(*field, &self.expr(fresh)),
            Op::Reopen(field) => self.reopen(*field),
            Op::ReadTimer { timer, elapsed } => {
                let (reopen, now) = (self.reopen(*timer), self.leaves.now());
                let (timer, elapsed) = (self.field(*timer), self.field(*elapsed));
                quote!(#reopen #elapsed = __bt::elapsed(&mut #timer, #now);)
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

    pub(super) fn expr(&self, expr: &Expr<'_>) -> TokenStream {
        let list =
            |items: &[Expr<'_>]| items.iter().map(|item| self.expr(item)).collect::<Vec<_>>();
        match expr {
            Expr::Number(value) => number(*value).into_token_stream(),
            Expr::Bool(flag) => quote!(#flag),
            Expr::Status(status) => quote!(#status),
            Expr::Local(name) => format_ident!("__{name}").into_token_stream(),
            Expr::Field(field) => self.field(*field),
            Expr::Lane(region) => {
                let lane = self.member(Content::Lane(*region));
                quote!(&__group.#lane)
            }
            Expr::Value(node, value) => self.leaves.value(*node, value),
            Expr::Now => self.leaves.now(),
            Expr::Running => quote!(__bt::Running),
            Expr::Item { read, index } => {
                let (Expr::Value(node, value), index) = (&**read, self.expr(index)) else {
                    return self.expr(read);
                };
                self.leaves.through_closure(*node, value, &quote!(#index,))
            }
            Expr::Clones(node) => self.leaves.clones(*node),
            Expr::Watch => quote!(__watch),
            Expr::Draw => {
                let next_u32 = self.leaves.next_u32();
                quote!({ __bt::note_effect(__watch); #next_u32 })
            }
            Expr::Later(inner) => {
                let inner = self.expr(inner);
                quote!(|| #inner)
            }
            Expr::Loop { value, goes_on } => {
                let (value, goes_on) = (self.expr(value), self.expr(goes_on));
                quote!(loop { let __status = #value; if !#goes_on { break __status; } })
            }
            Expr::IsProtected(protected) => {
                let own = self.signature.tree_type();
                let test = self.is_protected(
                    protected,
                    &quote!(__bt::Home::place(__home)),
                    &quote!(__bt::is_protected_inside(__home)),
                );
                quote!((<#own as __bt::Machine>::CAN_PROTECT && #test))
            }
            Expr::IsRunning(ranges) => self.is_running(ranges),
            Expr::Call(function, arguments) => {
                let (path, arguments) =
                    (function.split("::").map(|word| format_ident!("{word}")), list(arguments));
                quote!(__bt #(::#path)*(#(#arguments),*))
            }
            Expr::Array(items) => {
                let items = list(items);
                quote!([#(#items),*])
            }
            Expr::Borrow(inner) => {
                let inner = self.expr(inner);
                quote!(&mut #inner)
            }
            Expr::And(both) => {
                let both = list(&both[..]);
                quote!((#(#both)&&*))
            }
            Expr::Not(inner) => {
                let inner = self.expr(inner);
                quote!(!#inner)
            }
            Expr::TickTask { field, make } => self.tick_task(*field, &self.expr(make)),
            Expr::Tick(content) => self.tick_inside(*content),
            Expr::TickControl { group, field, make } => {
                self.tick_control(*group, *field, &self.expr(make))
            }
        }
    }

    /// `first, last` of the places of some nodes, if they have any.
    pub(super) fn bounds(&self, nodes: &Range<NodeId>) -> Option<TokenStream> {
        let region = self.layout.region_of(nodes.clone().next()?);
        let places = region.places_in(nodes);
        let (first, last) = (number(places.start), number(places.last()?));
        Some(quote!(#first, #last))
    }

    fn is_running(&self, ranges: &[Range<NodeId>]) -> TokenStream {
        self.is_among(&quote!(__bt::Home::place(__home)), ranges)
    }

    /// Whether `place` is that of a node in one of the ranges.
    fn is_among(&self, place: &TokenStream, ranges: &[Range<NodeId>]) -> TokenStream {
        let places = ranges.iter().filter_map(|nodes| {
            let places = self.layout.region_of(nodes.clone().next()?).places_in(nodes);
            let (first, last) = (number(places.start), number(places.last()?));
            Some(quote!(#first..=#last))
        });
        let places: Vec<_> = places.collect();
        if places.is_empty() {
            quote!(false)
        } else {
            quote!(::core::matches!(#place, #(#places)|*))
        }
    }

    /// `inside` asks the subtree or group at `place`.
    pub(super) fn is_protected(
        &self,
        protected: &Protected,
        place: &TokenStream,
        inside: &TokenStream,
    ) -> TokenStream {
        let [always, asked] =
            [&protected.always, &protected.if_inside].map(|ranges| self.is_among(place, ranges));
        quote!((#always || (#asked && #inside)))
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
    fn field(&self, id: FieldId) -> TokenStream {
        let (field, member) = (&self.layout.fields[id], self.member(Content::Field(id)));
        match field.storage {
            Storage::Slot(slot) => self.stored_slot(field, slot),
            Storage::Local(slot) | Storage::Place { copy: Some(slot) } => {
                let name = self.slot_name(field, slot);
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

    fn open(&self, id: FieldId, fresh: &TokenStream) -> TokenStream {
        let (field, own) = (&self.layout.fields[id], self.field(id));
        match field.storage {
            Storage::Slot(slot) => {
                let (name, bounds) =
                    (self.slot_name(field, slot), self.bounds(&self.tree.branch(field.node)));
                quote!(match __bt::Home::running(__home, #bounds) {
                    __bt::Some(__state) => __slots.#name = __state.#name,
                    __bt::None => #own = #fresh,
                })
            }
            Storage::Place { .. } => {
                let held = self.state_pattern(field.node, &quote!(__held));
                quote!(#own = match __bt::Home::state(__home) { #held => *__held, _ => #fresh };)
            }
            Storage::Local(_) | Storage::Group | Storage::Memory | Storage::GroupMemory => {
                quote!(#own = #fresh;)
            }
        }
    }

    fn reopen(&self, id: FieldId) -> TokenStream {
        let field = &self.layout.fields[id];
        if let Storage::Slot(slot) = field.storage {
            let name = self.slot_name(field, slot);
            quote!(if let __bt::Some(__state) = __bt::Home::state(__home) { __slots.#name = __state.#name; })
        } else if let Storage::Place { .. } = field.storage {
            let (own, held) = (self.field(id), self.state_pattern(field.node, &quote!(__held)));
            quote!(if let #held = __bt::Home::state(__home) { #own = *__held; })
        } else {
            TokenStream::new()
        }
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
        let (places, displaces) = (self.layout.places_below(node), self.displaces(node));
        let (place, last) = (number(places.start), number(places.end - 1));
        let record = match self.layout.place(node).data {
            Some(Content::Field(field)) => self.record_with(node, &self.field(field)),
            _ => quote!(__bt::record(__home, #place);),
        };
        quote!(__bt::displace(__home, #last, #displaces, __watch, __ctx); #record)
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
