//! The expressions that tick what a place holds: a task, a subtree, a group, a lane or a control.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Machine, number};
use crate::ir::{Content, FieldId, GroupId, RegionId};
use crate::tree::NodeId;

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
        let node = self.layout.node_of(content);
        match content {
            Content::Lane(region) => {
                let lane = self.member(content);
                if self.layout.regions[region].is_opener {
                    return quote!(__bt::keep_answer(&mut __group.#lane, *__opened));
                }
                self.tick_lane(region, &quote!(__bt::Lane(&mut __group.#lane, &mut __memory.#lane)))
            }
            Content::Group(group) => self.tick_group(group),
            Content::Subtree(_) | Content::Field(_) => {
                self.leaves.tick_subtree(node, &self.guest(node, content))
            }
        }
    }

    /// The home of the `content`, which has state only while the node's place runs.
    fn guest(&self, node: NodeId, content: Content) -> TokenStream {
        let (place, state) = (number(self.layout.place_id(node)), self.state_type(content));
        let slots = self.held_slots(node);
        quote!(__bt::guest::<#place, #state, _, _, _>(__home, (#slots), __watch))
    }

    fn tick_lane(&self, region: RegionId, home: &TokenStream) -> TokenStream {
        let (lane, env) = (Content::Lane(region), self.region_env(region).arguments());
        let (group, state) =
            (number(self.tree[self.layout.node_of(lane)].parent), self.state_type(lane));
        quote!(__bt::after_lane(#group, #state::tick(&mut #home, __ctx, __watch, __hook #env), __watch))
    }

    fn tick_group(&self, id: GroupId) -> TokenStream {
        let (group, state) = (&self.layout.groups[id], self.state_type(Content::Group(id)));
        let (row, place) = (number(group.node), number(self.layout.place_id(group.node)));
        let env = self.group_env(id).tuple();
        let Some(lane) = group.opener else {
            let slots = self.held_slots(group.node);
            return quote!(__bt::group::<#place, #state, _, _, _, _, _>(__home, (#slots), __ctx, __watch, __hook, #env));
        };
        let guest = self.guest(group.node, Content::Lane(lane));
        let [resume, start] = [&quote!(__lane), &guest].map(|home| self.tick_lane(lane, home));
        quote!({
            __bt::Watch::reach(__watch, #row);
            let __opened = &match __bt::resumed(&mut #guest) {
                __bt::Some(__lane) if __bt::has_result(__lane.0) => __bt::Running,
                __bt::Some(mut __lane) if const { __bt::has_resumed_copy::<__W>() } => #resume,
                _ => #start,
            };
            __bt::opened_group::<#place, #state, _, _, _, _, _>(__home, *__opened, __ctx, __watch, __hook, #env)
        })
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
