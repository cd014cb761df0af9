//! The expressions that tick what a place holds: a task, a subtree, a group, a lane or a control.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Machine, number};
use crate::ir::{Content, FieldId, GroupId};

impl Machine<'_> {
    pub(super) fn tick_task(&self, field: FieldId, make: &TokenStream) -> TokenStream {
        let node = self.layout.fields[field].node;
        let (row, place, displaces) =
            (number(node), number(self.layout.place_id(node)), self.displaces(node));
        let (record, held) =
            (self.record_with(node, make), self.state_pattern(node, &quote!(__task)));
        let tick = self.leaves.tick_task(node, &self.signature.context);
        quote!({
            let __starts = __bt::make_way(#row, #place, #displaces, __home, __hook, __watch, __ctx);
            if __starts { #record }
            let __status = match __bt::Home::state(__home) {
                #held => #tick,
                _ => __bt::Failure,
            };
            __bt::after_task(#row, __status, __home, __watch)
        })
    }

    pub(super) fn tick_inside(&self, content: Content) -> TokenStream {
        let (node, state) = (self.layout.node_of(content), self.state_type(content));
        match content {
            Content::Lane(region) => {
                let (lane, group) = (self.member(content), number(self.tree[node].parent));
                let env = self.region_env(region).arguments();
                quote!(__bt::after_lane(
                    #group,
                    #state::tick(&mut __bt::Lane(&mut __group.#lane, &mut __memory.#lane), __ctx, __watch, __hook #env),
                    __watch,
                ))
            }
            Content::Group(group) => {
                let (place, env) = (
                    number(self.layout.place_id(node)),
                    self.env(&self.layout.groups[group].borrows, None).tuple(),
                );
                quote!(__bt::group::<#place, #state, _, _, _, _, _>(__home, __ctx, __watch, __hook, #env))
            }
            Content::Subtree(_) | Content::Field(_) => {
                self.leaves.tick_subtree(node, self.layout.place_id(node))
            }
        }
    }

    pub(super) fn tick_control(
        &self,
        group: GroupId,
        field: FieldId,
        make: &TokenStream,
    ) -> TokenStream {
        let lanes: Vec<_> = self.layout.groups[group].lanes().map(Content::Lane).collect();
        let members: Vec<_> = lanes.iter().map(|&lane| self.member(lane)).collect();
        let (count, indices): (_, Vec<_>) =
            (number(lanes.len()), (0..lanes.len()).map(number).collect());
        let (control, ticks) =
            (self.optional_field(field), lanes.iter().map(|&lane| self.tick_inside(lane)));
        let control_type = self.leaves.rust_type(self.layout.fields[field].node);
        quote!(__bt::custom::<#control_type, _, _>(
            __bt::Option::get_or_insert_with(&mut #control, || #make), __group, #count, __watch, __ctx,
            |__group, __index| match __index {
                #(#indices => __bt::Region::place(&__group.#members) != 0,)*
                _ => false,
            },
            |__group, __index, __order, __ctx| match (__index, __order) {
                (_, __bt::Order::MakeWay) => { __bt::MakeWay::make_way(__hook, __ctx); __bt::Failure }
                #(
                    (#indices, __bt::Order::Tick) => #ticks,
                    (#indices, _) => __bt::stop_lane(&mut __group.#members, &mut __memory.#members, __order, __watch, __ctx),
                )*
                _ => __bt::Failure,
            },
        ))
    }
}
