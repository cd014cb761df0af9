//! The nodes that keep something for one run of their child: a variable, a clean-up, a memory.
//!
//! Each is a group with the child as its only lane.

use super::builder::{Builder, Flow};
use crate::ir::{
    Check, Content, Exit, Expr, FieldId, FieldType, GroupId, Op, Start, Storage, Width,
};
use crate::tree::{Borrow, Finished, NodeId};

impl<'t> Builder<'t> {
    /// `when_empty` is the result if the value is an `Option`, and is `None`.
    pub(super) fn with(&mut self, id: NodeId, when_empty: Option<Finished>, flow: Flow) {
        let (group, lane) = self.scope(id);
        self.declare(group, self.value(id), when_empty);
        self.give_result_of(group, Expr::Showing(id, lane), flow);
    }

    pub(super) fn for_each(&mut self, id: NodeId, flow: Flow) {
        let (group, lane) = self.scope(id);
        let item = |this: &Self, index| Expr::Item {
            read: Box::new(this.value(id)),
            index: Box::new(index),
        };
        let variable = self.declare(group, item(self, Expr::Number(0)), Some(Finished::Success));
        let index = self.group_field(group, FieldType::Counter(Width::Usize), "Item");
        self.tick_group(group, flow, |this, flow| {
            let round = this.label(id + 1);
            this.tell_count(id, Expr::Field(index), 0);
            this.leave_if_finished(
                id,
                Expr::Showing(id, lane),
                flow.with(Finished::Success, round),
            );
            this.pause(id);
            this.put(round);
            for op in this.layout.groups[group].end.clone() {
                this.op(op);
            }
            this.set(index, Expr::call("next_index", [Expr::Field(index)]));
            let refill = Expr::call(
                "refill",
                [Expr::Field(variable).borrowed(), item(this, Expr::Field(index))],
            );
            this.leave_if(id, refill, |this| this.pause(id));
            this.exit(Exit::Jump(flow.success));
        });
    }

    pub(super) fn finally(&mut self, id: NodeId, flow: Flow) {
        let (group, lane) = self.scope(id);
        let cloned: Vec<_> =
            Borrow::all(self.tree[id].uses()).iter().map(|borrow| borrow.variable).collect();
        if !cloned.is_empty() {
            let field = self.group_field(group, FieldType::Clones(cloned), "Variable");
            self.layout.groups[group].start =
                Some(Start { field, value: Expr::Clones(id), when_empty: None });
        }
        let clean_up = Op::Do(self.value(id));
        let own = &mut self.layout.groups[group];
        (own.makes_way, own.has_effect) = (true, true);
        own.end.push(clean_up);
        self.tick_only_lane(group, lane, flow);
    }

    pub(super) fn fresh(&mut self, id: NodeId, flow: Flow) {
        let (group, lane) = self.scope(id);
        self.layout.groups[group].end.push(Op::Reset(lane));
        self.tick_only_lane(group, lane, flow);
    }

    fn scope(&mut self, id: NodeId) -> (GroupId, Content) {
        let group = self.group(id);
        let lane = self.lane(group, self.tree.branch(id + 1), |this, flow| this.node(id + 1, flow));
        (group, Content::Lane(lane))
    }

    /// Gives the group its node's variable.
    fn declare(
        &mut self,
        group: GroupId,
        value: Expr<'t>,
        when_empty: Option<Finished>,
    ) -> FieldId {
        let variable =
            self.tree[self.layout.groups[group].node].operands.variable.unwrap_or_default();
        let field = self.group_field(group, FieldType::Variable(variable), "Variable");
        let own = &mut self.layout.groups[group];
        own.start = Some(Start { field, value, when_empty });
        own.end.clone_from(&own.memory.end_scope);
        field
    }

    pub(super) fn group_field(
        &mut self,
        group: GroupId,
        value_type: FieldType,
        record: &'static str,
    ) -> FieldId {
        let field = self.field(self.layout.groups[group].node, value_type, Storage::Group, record);
        self.layout.groups[group].data.push(Content::Field(field));
        field
    }

    fn tick_only_lane(&mut self, group: GroupId, lane: Content, flow: Flow) {
        self.give_result_of(group, Expr::Tick(lane), flow);
    }

    /// Makes the group's result that of `tick`, which leaves its lane running if it is Running.
    pub(super) fn give_result_of(&mut self, group: GroupId, tick: Expr<'t>, flow: Flow) {
        let id = self.layout.groups[group].node;
        self.layout.groups[group].checks.push(Check::AllLanesTicked);
        self.tick_group(group, flow, |this, flow| {
            this.leave_if_finished(id, tick, flow);
            this.pause(id);
        });
    }
}
