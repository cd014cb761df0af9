//! `parallel`, `race` and `custom`, each of whose children is a lane.

use std::ops::Range;

use super::builder::{Builder, Flow};
use super::state::remember;
use crate::ir::{
    Check, Content, Exit, Expr, FieldType, Group, GroupId, Halting, Op, RegionId, Storage, Target,
};
use crate::tree::NodeId;

impl Builder<'_> {
    pub(super) fn parallel(&mut self, id: NodeId, flow: Flow) {
        let (group, lanes) = self.concurrent(id);
        let needed = self.tree[id].value();
        for &lane in &lanes {
            self.layout.regions[lane].keeps_result = true;
        }
        self.layout.groups[group].checks = vec![Check::AllLanesTicked, Check::Undecided(needed)];
        match needed {
            None => self.until_all_succeed(group, &lanes, flow),
            Some(_) => self.until_decided(group, &lanes, flow),
        }
    }

    fn until_all_succeed(&mut self, group: GroupId, lanes: &[RegionId], flow: Flow) {
        let id = self.layout.groups[group].node;
        // From the last, whose answer the optimizer still knows.
        let results = lanes.iter().rev().map(|&lane| Expr::call("has_result", [Expr::Lane(lane)]));
        self.tick_group(group, flow, |this, flow| {
            this.for_unfinished(lanes, |this, lane, next| {
                this.leave_if_finished(id, Expr::Tick(lane), Flow::to(next, flow.failure));
            });
            this.leave_if(id, Expr::All(results.collect()).negated(), |this| this.pause(id));
            this.exit(Exit::Jump(flow.success));
        });
    }

    fn until_decided(&mut self, group: GroupId, lanes: &[RegionId], flow: Flow) {
        let id = self.layout.groups[group].node;
        let count = |status| Expr::call("Tally::count", [Expr::Local("tally").borrowed(), status]);
        let tally = Expr::call("Tally::new", [self.value(id), Expr::Number(lanes.len())]);
        let prologue = &mut self.layout.groups[group].prologue;
        prologue.push(Op::Let("tally", tally));
        prologue.extend(
            lanes.iter().map(|&lane| Op::Do(count(Expr::call("lane_result", [Expr::Lane(lane)])))),
        );
        self.tick_group(group, flow, |this, flow| {
            this.for_unfinished(lanes, |this, lane, next| {
                let (status, success, failure) =
                    (count(Expr::Tick(lane)), flow.success, flow.failure);
                this.exit(Exit::Status { status, success, failure, running: next });
            });
            this.pause(id);
        });
    }

    /// For each lane, what `write` writes if it has no result yet, given the way to the next.
    fn for_unfinished(
        &mut self,
        lanes: &[RegionId],
        mut write: impl FnMut(&mut Self, Content, Target),
    ) {
        for &lane in lanes {
            let child = self.layout.regions[lane].nodes.start;
            let (next, tick) = (self.label(child), self.label(child));
            let condition = Expr::call("has_result", [Expr::Lane(lane)]);
            self.exit(Exit::Branch { condition, yes: next, no: tick });
            self.put(tick);
            write(self, Content::Lane(lane), next);
            self.put(next);
        }
    }

    pub(super) fn race(&mut self, id: NodeId, flow: Flow) {
        let (group, lanes) = self.concurrent(id);
        self.layout.groups[group].checks.push(Check::AllLanesTicked);
        self.tick_group(group, flow, |this, flow| {
            for lane in lanes {
                this.leave_if_finished(id, Expr::Tick(Content::Lane(lane)), flow);
            }
            this.pause(id);
        });
    }

    pub(super) fn custom(&mut self, id: NodeId, flow: Flow) {
        let (group, _) = self.concurrent(id);
        let is_made = self.tree[id].value().is_some_and(|value| value.function().is_some());
        let value_type = if is_made {
            FieldType::User.optional()
        } else {
            FieldType::Lazy(Box::new(FieldType::User))
        };
        let field = self.field(id, value_type, Storage::GroupMemory, "Control");
        let own = &mut self.layout.groups[group];
        own.has_effect = true;
        remember(&mut own.memory, Content::Field(field));
        own.end.push(Op::If(Expr::Local("is_halted"), vec![Op::HaltControl(field)]));
        self.tick_group(group, flow, |this, flow| {
            let make = Box::new(this.value(id));
            this.leave_if_finished(id, Expr::TickControl { group, field, make }, flow);
            this.pause(id);
        });
    }

    /// A group with a lane for each child.
    fn concurrent(&mut self, id: NodeId) -> (GroupId, Vec<RegionId>) {
        let (group, children) = (self.group(id), &self.tree[id].children);
        let lane = |&child: &NodeId| {
            self.lane(group, self.tree.branch(child), |this, flow| this.node(child, flow))
        };
        (group, children.iter().map(lane).collect())
    }
}

/// What all groups have in common.
impl Builder<'_> {
    pub(super) fn group(&mut self, node: NodeId) -> GroupId {
        self.layout.groups.push(Group {
            node,
            borrows: self.tree.borrows(self.tree.branch(node)),
            ..Group::default()
        });
        self.layout.groups.len() - 1
    }

    pub(super) fn lane(
        &mut self,
        group: GroupId,
        nodes: Range<NodeId>,
        write: impl FnOnce(&mut Self, Flow),
    ) -> RegionId {
        let lane = self.region(nodes, write);
        let has_scoped_memory = !self.layout.regions[lane].memory.end_scope.is_empty();
        let group = &mut self.layout.groups[group];
        group.data.push(Content::Lane(lane));
        remember(&mut group.memory, Content::Lane(lane));
        group
            .memory
            .end_scope
            .extend(has_scoped_memory.then_some(Op::EndScope(Content::Lane(lane))));
        lane
    }

    /// Gives the group the tick that `write` writes, and makes it a place of the region.
    pub(super) fn tick_group(
        &mut self,
        id: GroupId,
        flow: Flow,
        write: impl FnOnce(&mut Self, Flow),
    ) {
        self.layout.groups[id].tick = self.code(write);
        let (layout, content) = (&self.layout, Content::Group(id));
        let group = &layout.groups[id];
        let halting = |&content: &Content| match content {
            Content::Lane(lane) => layout.regions[lane].halting(&layout.regions[lane].nodes),
            Content::Field(field) if !layout.fields[field].value_type.is_users() => Halting::Report,
            Content::Field(_) | Content::Subtree(_) | Content::Group(_) => Halting::Hooks,
        };
        // A variable is dropped at its end, at once.
        let halt = (!group.end.is_empty() || group.start.is_some()).then_some(Op::End(id));
        let has_scoped_memory = !group.memory.end_scope.is_empty();
        let own = if halt.is_some() { Halting::Hooks } else { Halting::Report };
        let (node, halting) = (group.node, group.data.iter().map(halting).fold(own, Halting::max));

        let place = self.place(node, Some(content));
        (place.halt_inside, place.halt, place.halting) =
            (Some(Op::HaltInside(content)), halt, halting);
        remember(self.memory(), content);
        self.memory().end_scope.extend(has_scoped_memory.then_some(Op::EndScope(content)));
        self.resume_here(node, flow);
        self.leave_if_finished(node, Expr::Tick(content), flow);
        self.pause(node);
    }
}
