//! Operations as statements, and expressions.

use std::ops::Range;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::{Machine, number};
use crate::ir::{Content, Expr, FieldId, GroupId, Halting, Op, Storage};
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
            Op::ReadTimer { timer, elapsed } => self.read_timer(*timer, *elapsed),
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
                let (task, context) =
                    (self.state_type(Content::Field(*field)), &self.signature.context);
                quote!(__bt::task::<true, #task, #context>(__inner, false, __ctx);)
            }
            Op::HaltControl(field) => {
                let control = self.field(*field);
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
            Expr::Dice => {
                let next_u32 = self.leaves.next_u32();
                quote!(|| #next_u32)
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
        let places = ranges.iter().filter_map(|nodes| {
            let places = self.layout.region_of(nodes.clone().next()?).places_in(nodes);
            let (first, last) = (number(places.start), number(places.last()?));
            Some(quote!(#first..=#last))
        });
        let places: Vec<_> = places.collect();
        if places.is_empty() {
            return quote!(false);
        }
        quote!(::core::matches!(__bt::Home::place(__home), #(#places)|*))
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
            Storage::Local(_) | Storage::Memory | Storage::GroupMemory => quote!(#own = #fresh;),
        }
    }

    fn read_timer(&self, id: FieldId, elapsed: FieldId) -> TokenStream {
        let (field, now) = (&self.layout.fields[id], self.leaves.now());
        let (timer, elapsed) = (self.field(id), self.field(elapsed));
        let open = if let Storage::Slot(slot) = field.storage {
            let name = self.slot_name(field, slot);
            quote!(if let __bt::Some(__state) = __bt::Home::state(__home) { __slots.#name = __state.#name; })
        } else {
            self.open(id, &quote!(__bt::Timer::UNUSED))
        };
        quote!(#open #elapsed = __bt::Timer::elapsed(&mut #timer, #now);)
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
    fn displaces(&self, node: NodeId) -> TokenStream {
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
    fn record_with(&self, node: NodeId, data: &TokenStream) -> TokenStream {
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

    fn tick_task(&self, field: FieldId, make: &TokenStream) -> TokenStream {
        let (node, task) = (self.layout.fields[field].node, self.state_type(Content::Field(field)));
        let (row, place, displaces) =
            (number(node), number(self.layout.place_id(node)), self.displaces(node));
        let (record, held) =
            (self.record_with(node, make), self.state_pattern(node, &quote!(__task)));
        let context = &self.signature.context;
        quote!({
            let __starts = __bt::make_way(#row, #place, #displaces, __home, __hook, __watch, __ctx);
            if __starts { #record }
            let __status = match __bt::Home::state(__home) {
                #held => __bt::task::<false, #task, #context>(__task, __starts, __ctx),
                _ => __bt::Failure,
            };
            __bt::after_task(#row, __status, __home, __watch)
        })
    }

    fn tick_inside(&self, content: Content) -> TokenStream {
        let (node, state) = (self.layout.node_of(content), self.state_type(content));
        let place = number(self.layout.place_id(node));
        match content {
            Content::Lane(_) => {
                let (lane, group) = (self.member(content), number(self.tree[node].parent));
                let arguments = self.signature.tick_arguments(true);
                quote!(__bt::after_lane(
                    #group,
                    #state::tick(&mut __bt::Lane(&mut __group.#lane, &mut __memory.#lane), #arguments),
                    __watch,
                ))
            }
            Content::Group(_) => {
                let env = self.signature.env_argument();
                quote!(__bt::group::<#place, #state, _, _, _, _, _>(__home, __ctx, __watch, __hook, #env))
            }
            Content::Subtree(_) | Content::Field(_) => {
                let subtree = self.leaves.rust_type(node);
                quote!(__bt::subtree::<#place, #subtree, _, _, _, _>(__home, __ctx, __watch, __hook))
            }
        }
    }

    fn tick_control(&self, group: GroupId, field: FieldId, make: &TokenStream) -> TokenStream {
        let lanes: Vec<_> = self.layout.groups[group].lanes().map(Content::Lane).collect();
        let members: Vec<_> = lanes.iter().map(|&lane| self.member(lane)).collect();
        let (count, indices): (_, Vec<_>) =
            (number(lanes.len()), (0..lanes.len()).map(number).collect());
        let (control, ticks) =
            (self.field(field), lanes.iter().map(|&lane| self.tick_inside(lane)));
        let control_type = self.leaves.rust_type(self.layout.fields[field].node);
        quote!(__bt::custom::<#control_type, _, _>(
            __bt::Lazy::get(&mut #control, || #make), __group, #count, __ctx,
            |__group, __index| match __index {
                #(#indices => __bt::Region::place(&__group.#members) != 0,)*
                _ => false,
            },
            |__group, __index, __order, __ctx| match (__index, __order) {
                #(
                    (#indices, __bt::Order::Tick) => #ticks,
                    (#indices, _) => __bt::stop_lane(&mut __group.#members, &mut __memory.#members, __order, __watch, __ctx),
                )*
                _ => __bt::Failure,
            },
        ))
    }
}
