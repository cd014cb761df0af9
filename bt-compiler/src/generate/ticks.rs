//! The calls of what a place holds: a task, a subtree, or lanes with functions of their own.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::leaves::TaskCall;
use super::number;
use super::site::{Needs, Site};
use crate::ir::{Content, Expr, FieldId, FieldType, PlaceId, RegionId};
use crate::tree::{NodeId, Value};

impl Site<'_> {
    pub fn start_task(&self, place: PlaceId) -> TokenStream {
        let call = self.call_task(place, TaskCall::Start);
        quote!(#call;)
    }

    pub fn tick_task(&self, place: PlaceId) -> TokenStream {
        let (own, leave) = (&self.machine.layout.places[place], self.machine.leave_function(place));
        let (row, call) = (number(own.node), self.call_task(place, TaskCall::Tick));
        let after = self.with_region(
            own.region,
            |state| quote!(__bt::after_task(#row, __status, #state, #leave, __watch)),
        );
        quote!({ let __status = #call; #after })
    }

    pub fn halt_task(&self, place: PlaceId) -> TokenStream {
        let call = self.call_task(place, TaskCall::Halt);
        quote!(#call;)
    }

    fn call_task(&self, id: PlaceId, call: TaskCall) -> TokenStream {
        let (machine, place) = (self.machine, &self.machine.layout.places[id]);
        let value = machine.tree[place.node].value();
        let passed = value.filter(|value| call != TaskCall::Halt && !value.is_read_when_made());
        let variables = passed.map(Value::borrows).unwrap_or_default();
        let task = machine.local_name(place.data[0]).into_token_stream();
        let call = machine.leaves.call_task(place.node, call, &task, &machine.signature.context);
        self.with(&Needs { variables, place: Some(id), ..Needs::default() }, call)
    }

    /// `tick` gets the memory of what is inside as `__own`.
    pub fn tick_inside(&self, id: PlaceId, is_unasked: &Expr<'_>, tick: &Expr<'_>) -> TokenStream {
        let (machine, place) = (self.machine, &self.machine.layout.places[id]);
        let variables = match machine.tree[place.node].value().filter(|_| place.lanes.is_empty()) {
            Some(arguments) => arguments.borrows(),
            None => machine.tree.borrows(machine.tree.branch(place.node)),
        };
        let (member, is_unasked) =
            (place.inside().map(|it| machine.member(it)), self.expr(is_unasked));
        let tick = Site { is_bound: true, ..self.clone() }.expr(tick);
        let outermost = self.staged.0.first().map(|&place| &machine.layout.places[place]);
        let tick = match self.staged.0.first() {
            None => quote!(let __own = &mut __memory.#member; #tick),
            Some(&staged) => {
                let state = self.state(machine.layout.places[staged].region);
                let rivals = machine.layout.rivals_of(staged);
                let [last, kept] = [rivals.end - 1, rivals.start - 1].map(number);
                quote! {
                    let __rivals = __bt::Rivals::new(#state, __memory, #last, #kept, __hook, __watch);
                    __bt::Rivals::tick_ahead(__rivals, |__all| &mut __all.#member, #[inline(always)] |__own, __hook| #tick)
                }
            }
        };
        let region = outermost.map(|staged| staged.region);
        let needs = Needs { variables, place: Some(id), region, field: None };
        self.with(&needs, quote!({ let __is_unasked = #is_unasked; #tick }))
    }

    pub fn tick_subtree(&self, node: NodeId) -> TokenStream {
        let (state, row) = (self.machine.local_name(Content::Subtree(node)), number(node));
        let watch = quote!(__bt::Watch::within(__watch, #row));
        let guest = quote!(__bt::Guest::new(#state, __own, #watch, __hook, __is_unasked));
        self.machine.leaves.tick_subtree(node, &guest)
    }

    pub fn tick_lane(&self, region: RegionId) -> TokenStream {
        let (machine, group) =
            (self.machine, self.machine.layout.regions[region].group.unwrap_or(0));
        let (lanes, lane) =
            (machine.local_name(Content::Lanes(group)), machine.member(Content::Lane(region)));
        let (own, env) = (machine.region_type(region), machine.env(region).arguments());
        let row = number(machine.layout.places[group].node);
        let tick = quote!(#own::tick(&mut #lanes.#lane, &mut __own.#lane, __ctx, __watch, __hook, __is_unasked #env));
        quote!(__bt::after_lane(#row, #tick, __watch))
    }

    /// The control in the `memory` of its lanes, as an `Option`.
    pub fn control(&self, memory: &TokenStream, id: FieldId) -> TokenStream {
        let member = self.machine.member(Content::Field(id));
        let is_lazy = matches!(self.machine.layout.fields[id].value_type, FieldType::Lazy(_));
        if is_lazy { quote!(#memory.#member.0) } else { quote!(#memory.#member) }
    }

    pub fn tick_control(&self, id: PlaceId, field: FieldId, make: &TokenStream) -> TokenStream {
        let (machine, place) = (self.machine, &self.machine.layout.places[id]);
        let members: Vec<_> =
            place.lanes.iter().map(|&it| machine.member(Content::Lane(it))).collect();
        let indices: Vec<_> = (0..members.len()).map(number).collect();
        let (lanes, count) = (machine.local_name(Content::Lanes(id)), number(members.len()));
        let (control, control_type) =
            (self.control(&quote!(__own), field), machine.leaves.rust_type(place.node));
        let ticks = place.lanes.iter().map(|&lane| self.tick_lane(lane));
        quote!(__bt::custom::<#control_type, _, _>(
            __bt::Option::get_or_insert_with(&mut #control, || #make), #lanes, #count, __watch, __ctx,
            |#lanes, __index| match __index {
                #(#indices => __bt::Activity::of(&#lanes.#members),)*
                _ => __bt::Activity::Absent,
            },
            |#lanes, __index, __order, __ctx| match (__index, __order) {
                (_, __bt::Order::MakeWay) => { __bt::MakeWay::make_way(__hook, __ctx); __bt::Failure }
                #(
                    (#indices, __bt::Order::Tick) => #ticks,
                    (#indices, _) => __bt::stop_lane(&mut #lanes.#members, &mut __own.#members, __order, __watch, __ctx),
                )*
                _ => __bt::Failure,
            },
        ))
    }
}
