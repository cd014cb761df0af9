//! The nodes that declare a variable.

use bt_kinds::{Finished, Kind};

use super::builder::{Builder, Flow};
use super::survey::needs_lane;
use crate::ir::{
    Check, Content, Exit, Expr, FieldId, FieldType, Halting, Mark, Op, PlaceId, Places, Target,
};
use crate::tree::NodeId;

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

    /// While its future is pending, it rests at a place beside that of the variable.
    pub(super) fn with_future(&mut self, id: NodeId, flow: Flow) {
        let ((place, _), awaiting) = (self.declare(id, flow), self.place(Mark::Innermost, flow));
        let drop = Op::Do(Expr::call("drop_future", [Expr::Number(id), Expr::Watch]));
        self.layout.places[awaiting].halt = vec![Op::LeaveAfter(awaiting, vec![drop])];
        let flow = self.when_idle(id, flow);
        self.make_way(awaiting);
        self.op(Op::Enter(awaiting, Vec::new()));
        self.add_way(Places::One(awaiting), flow);
        self.op(Op::Reach(id));
        self.with_flag(false, |this, flag| {
            let enter = vec![Op::Leave(awaiting), Op::Enter(place, vec![Expr::Local("value")])];
            this.if_some(
                id,
                Expr::Await { node: id, flag },
                Op::If(Expr::Bool(true), enter),
                |this| {
                    this.leave_if(id, Expr::Flag(flag), |this| this.pause(id, flow));
                    this.op(Op::Leave(awaiting));
                    this.answer(id, Finished::Failure, flow);
                },
            );
        });
        self.run_once_with_variable(id, place, flow);
    }

    /// A new value ends the variable and its child as a halt would, and begins both again.
    pub(super) fn with_latest(&mut self, id: NodeId, flow: Flow) {
        let ((place, _), flow) = (self.declare(id, flow), self.when_idle(id, flow));
        let (some, none) = (self.label(id), self.label(id + 1));
        self.with_skip_flag(id, |this, flag| {
            this.op(Op::Reach(id));
            let begin = Op::Begin(place, vec![Expr::Local("value")]);
            this.if_some(id, this.value(id), begin, |it| it.answer(id, Finished::Failure, flow));
            this.jump(some);

            let own = this.resume_protector(id, this.places(id), flow);
            if let Some(flag) = flag {
                this.set(Expr::Flag(flag), Expr::Bool(false));
            }
            if this.branches[id].may_protect {
                this.leave_if(id, this.is_protected(id), |this| {
                    this.note_skip(flag);
                    this.jump(some);
                });
            }
            this.op(Op::Reach(id));
            let compare = this.exit_later();
            this.put(some);
            this.run_once_with_variable(id, place, own);

            let mut end = this.layout.places[place].halt.clone();
            let halting = this.branches[id + 1].halting;
            if !needs_lane(this.tree, id) && halting != Halting::Nothing {
                this.mark_halts_in(Some(place));
                let (places, scope) = (this.places(id + 1), Some(place));
                end.insert(0, Op::Halt { places, except: None, scope, halting });
            }
            let again = [
                Op::Do(Expr::call("note_effect", [Expr::Watch])),
                Op::Enter(place, vec![Expr::Local("value")]),
            ];
            let then = Op::If(Expr::IsUnchanged(id).negated(), [&end[..], &again].concat());
            this.replace_exit(compare, Exit::IfSome { option: this.value(id), then, some, none });
            this.put(none);
            this.ops(end);
            this.answer(id, Finished::Failure, flow);
        });
    }

    fn run_once_with_variable(&mut self, id: NodeId, place: PlaceId, flow: Flow) {
        let is_lane = needs_lane(self.tree, id);
        let check = if is_lane { Check::AllLanesTicked } else { Check::ChildRuns };
        self.layout.places[place].checks.push(check);
        if is_lane && self.tree[id].kind != Kind::WithLatest {
            self.resume_protector(id, Places::One(place), flow);
        }
        let child = |this: &mut Self, flow| this.child_with_variable(id, place, is_lane, flow);
        self.with_detours(id, flow, child, |this, _| this.end_variable(id, place));
    }

    /// Between rounds it rests at its own place.
    pub(super) fn for_each(&mut self, id: NodeId, flow: Flow) {
        let ((place, variable), flow) = (self.declare(id, flow), self.when_idle(id, flow));
        let resumes = self.tree[id].kind == Kind::ResumeForEach;
        let index = if resumes {
            self.position_field(FieldType::Index, "Reached")
        } else {
            self.run_field(place, FieldType::Index, "Item")
        };
        let Some(read) = self.tree[id].value() else {
            return;
        };
        let item = |index| Expr::Item(id, read, Box::new(index));
        let (current, no_items) =
            (Expr::call("Index::get", [Expr::Field(index)]), self.label(id + 1));
        self.op(Op::Reach(id));
        let begin = Op::Begin(place, vec![Expr::Local("value")]);
        let first = item(if resumes { current.clone() } else { Expr::Number(0) });
        self.if_some(id, first, begin, |this| {
            if resumes { this.jump(no_items) } else { this.answer(id, Finished::Success, flow) }
        });

        let is_lane = needs_lane(self.tree, id);
        let own = if is_lane {
            self.resume_protector(id, Places::One(place), flow)
        } else {
            self.resume_here(id, flow)
        };
        self.tell_count(id, current, 0);
        let (round, failure) = (self.label(id + 1), self.label(id + 1));
        let own = own.with(Finished::Success, round).with(Finished::Failure, failure);
        self.child_with_variable(id, place, is_lane, own);
        self.put(failure);
        self.end_variable(id, place);
        self.jump(flow.failure);

        let (forget, rewind) = (self.forget_positions(id), Op::Reset(Content::Field(index)));
        self.put(round);
        self.op(Op::Show { node: id, pauses: false });
        self.ops(forget.clone());
        let refill = Op::Set { target: Expr::Field(variable), value: Expr::Local("value") };
        self.if_some(id, item(Expr::Update("Index::advance", index, Vec::new())), refill, |this| {
            this.ops(resumes.then(|| rewind.clone()));
            this.op(Op::Leave(place));
            this.jump(flow.success);
        });
        self.pause(id, flow);
        self.put(no_items);
        self.ops(forget.into_iter().chain(resumes.then_some(rewind)));
        self.answer(id, Finished::Success, flow);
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
        let halt =
            lane.into_iter().chain(self.forget_unless_constant(id)).chain([Op::Leave(place)]);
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
        let forget = self.forget_unless_constant(id);
        self.ops(forget);
        self.op(Op::Leave(place));
    }

    /// The steps that a position lets a node skip may have filled the variable, or depend on it.
    fn forget_positions(&mut self, id: NodeId) -> Vec<Op<'t>> {
        let scoped = self.memory_below(id).into_iter().filter(|&it| self.layout.is_scoped(it));
        scoped.map(Op::EndScope).collect()
    }

    fn forget_unless_constant(&mut self, id: NodeId) -> Vec<Op<'t>> {
        let forget = self.forget_positions(id);
        if forget.is_empty() || self.tree.has_constant_variable(id) {
            Vec::new()
        } else if self.tree.constant_argument(id).is_none() {
            forget
        } else {
            vec![Op::If(Expr::IsConstant(id).negated(), forget)]
        }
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
