//! The nodes that keep something for one run of their child: a variable, a clean-up, a memory.

use bt_kinds::Finished;

use super::builder::{Builder, Flow};
use super::survey::needs_lane;
use crate::ir::{Check, Content, Exit, Expr, FieldId, FieldType, Mark, Op, PlaceId, Target};
use crate::tree::{Borrow, NodeId};

impl<'t> Builder<'t> {
    pub(super) fn with(&mut self, id: NodeId, flow: Flow) {
        let ((place, _), flow) = (self.declare(id, flow), self.when_idle(id, flow));
        self.op(Op::Reach(id));
        self.op(Op::Begin(place, vec![self.value(id)]));
        self.run_once_with_variable(id, place, flow);
    }

    pub(super) fn with_some(&mut self, id: NodeId, flow: Flow) {
        let ((place, _), flow) = (self.declare(id, flow), self.when_idle(id, flow));
        self.op(Op::Reach(id));
        let begin = Op::Begin(place, vec![Expr::Local("value")]);
        self.if_some(id, self.value(id), begin, |this| this.answer(id, Finished::Failure, flow));
        self.run_once_with_variable(id, place, flow);
    }

    fn run_once_with_variable(&mut self, id: NodeId, place: PlaceId, flow: Flow) {
        let is_lane = needs_lane(self.tree, id);
        let check = if is_lane { Check::AllLanesTicked } else { Check::ChildRuns };
        self.layout.places[place].checks.push(check);
        if is_lane {
            self.resume_protector(id, id, flow);
        }
        let child = |this: &mut Self, flow| this.child_with_variable(id, place, is_lane, flow);
        self.with_detours(id, flow, child, |this, _| this.end_variable(id, place));
    }

    /// Between rounds it rests at its own place.
    pub(super) fn for_each(&mut self, id: NodeId, flow: Flow) {
        let ((place, variable), flow) = (self.declare(id, flow), self.when_idle(id, flow));
        let index = self.run_field(place, FieldType::Index, "Item");
        let Some(read) = self.tree[id].value() else {
            return;
        };
        let item = |index| Expr::Item(id, read, Box::new(index));
        self.op(Op::Reach(id));
        let begin = Op::Begin(place, vec![Expr::Local("value")]);
        let none = |this: &mut Self| this.answer(id, Finished::Success, flow);
        self.if_some(id, item(Expr::Number(0)), begin, none);

        let is_lane = needs_lane(self.tree, id);
        let own =
            if is_lane { self.resume_protector(id, id, flow) } else { self.resume_here(id, flow) };
        self.tell_count(id, Expr::call("Index::get", [Expr::Field(index)]), 0);
        let (round, failure) = (self.label(id + 1), self.label(id + 1));
        let own = own.with(Finished::Success, round).with(Finished::Failure, failure);
        self.child_with_variable(id, place, is_lane, own);
        self.put(failure);
        self.end_variable(id, place);
        self.jump(flow.failure);

        self.put(round);
        self.op(Op::Show { node: id, pauses: false });
        let forget = self.forget_positions(id);
        self.ops(forget);
        let refill = Op::Set { target: Expr::Field(variable), value: Expr::Local("value") };
        self.if_some(id, item(Expr::Update("Index::advance", index, Vec::new())), refill, |this| {
            this.op(Op::Leave(place));
            this.jump(flow.success);
        });
        self.pause(id, flow);
    }

    pub(super) fn finally(&mut self, id: NodeId, flow: Flow) {
        let mentioned: Vec<_> =
            Borrow::all(self.tree[id].uses()).iter().map(|borrow| borrow.variable).collect();
        let mark = if mentioned.is_empty() { Mark::Throughout } else { Mark::ByData };
        let place = self.place(mark, flow);
        let clones = (!mentioned.is_empty()).then(|| {
            self.run_field(place, FieldType::Clones(mentioned), "Variable");
            Expr::Clones(id)
        });
        let flow = self.when_idle(id, flow);
        self.make_way(place);
        self.op(Op::Enter(place, clones.into_iter().collect()));
        let end = Op::LeaveAfter(place, vec![Op::Do(self.value(id))]);
        self.scope(id, place, flow, |_| vec![end.clone()]);
    }

    pub(super) fn fresh(&mut self, id: NodeId, flow: Flow) {
        let (place, flow) = (self.place(Mark::Throughout, flow), self.when_idle(id, flow));
        self.op(Op::Begin(place, Vec::new()));
        self.scope(id, place, flow, |this| {
            let reset = this.memory_below(id).into_iter().map(Op::Reset);
            reset.chain([Op::Leave(place)]).collect()
        });
    }

    /// Lowers the child inside a place that has begun. `end` leaves that, however the child ends.
    fn scope(
        &mut self,
        id: NodeId,
        place: PlaceId,
        flow: Flow,
        end: impl Fn(&mut Self) -> Vec<Op<'t>>,
    ) {
        self.layout.places[place].checks.push(Check::ChildRuns);
        self.decorate(id, flow.inside(place), |this, _| {
            this.op(Op::Reach(id));
            let ops = end(this);
            this.ops(ops);
        });
        self.layout.places[place].halt = end(self);
    }

    /// Adds the node's place, and its variable.
    fn declare(&mut self, id: NodeId, flow: Flow) -> (PlaceId, FieldId) {
        let variable = self.tree[id].operands.variable.unwrap_or_default();
        let place = self.place(Mark::ByData, flow);
        let field = self.run_field(place, FieldType::Variable(variable), "Variable");
        self.layout.variables[variable] = Some(field);
        self.layout.places[place].report = Some(Op::Show { node: id, pauses: true });
        (place, field)
    }

    fn child_with_variable(&mut self, id: NodeId, place: PlaceId, is_lane: bool, flow: Flow) {
        let show = Op::Show { node: id, pauses: true };
        if is_lane {
            self.hold(place, Content::Lanes(place));
            let child =
                |this: &mut Self, flow| this.open(place, |this| this.only_lane(id, place, flow));
            self.before_pause(id, flow, child, [show, Op::Commit(self.region)]);
        } else {
            let child = |this: &mut Self, flow: Flow| this.node(id + 1, flow.inside(place));
            self.before_pause(id, flow, child, [show]);
        }
        let lane = is_lane.then_some(Op::HaltInside(place));
        let halt = lane.into_iter().chain(self.forget_positions(id)).chain([Op::Leave(place)]);
        self.layout.places[place].halt = halt.collect();
    }

    fn only_lane(&mut self, id: NodeId, place: PlaceId, flow: Flow) {
        self.lane(place, id + 1, |this| {
            let own = Flow::to(flow.success, flow.failure, flow.running);
            let region = this.region;
            let end = |this: &mut Self, _| {
                this.op(Op::Do(Expr::call("Idle::reset", [Expr::Lane(region)])));
            };
            this.decorate(id, own, end);
        });
    }

    fn end_variable(&mut self, id: NodeId, place: PlaceId) {
        self.op(Op::Show { node: id, pauses: false });
        let forget = self.forget_positions(id);
        self.ops(forget);
        self.op(Op::Leave(place));
    }

    /// The steps that a position lets a node skip may have filled the variable, or depend on it.
    fn forget_positions(&mut self, id: NodeId) -> Vec<Op<'t>> {
        let mut scoped = self.memory_below(id);
        scoped.retain(|&member| self.layout.is_scoped(member));
        if !scoped.is_empty() && self.tree.has_constant_variable(id) {
            return Vec::new();
        }
        let forget = scoped.iter().copied().map(Op::EndScope).collect();
        if scoped.is_empty() || self.tree.constant_argument(id).is_none() {
            return forget;
        }
        vec![Op::If(Expr::IsConstant(id).negated(), forget)]
    }

    /// For a node whose child has just been lowered.
    fn memory_below(&mut self, id: NodeId) -> Vec<Content> {
        let memory = &self.layout.regions[self.layout.regions[self.region].owner].memory;
        let above = memory.partition_point(|&member| self.layout.node_of(member) <= id);
        memory[above..].to_vec()
    }

    /// Does `then` with the option's value and goes on, or else does `if_none`, which must leave.
    fn if_some(
        &mut self,
        id: NodeId,
        option: Expr<'t>,
        then: Op<'t>,
        if_none: impl FnOnce(&mut Self),
    ) {
        let [some, none]: [Target; 2] = [self.label(id), self.label(id)];
        self.exit(Exit::IfSome { option, then, some, none });
        self.put(none);
        if_none(self);
        self.put(some);
    }
}
