//! The decorators that need no clock. The child of a node is the node after it.

use bt_kinds::Finished;

use super::builder::{Builder, Flow};
use crate::ir::{Check, Exit, Expr, FieldType, Mark, Op, Width};
use crate::tree::{NodeId, Value};

impl Builder<'_> {
    pub(super) fn map(&mut self, id: NodeId, success: Finished, failure: Finished, flow: Flow) {
        let mapped = |status| if status == Finished::Success { success } else { failure };
        let flow = flow
            .with(Finished::Success, flow.on(success))
            .with(Finished::Failure, flow.on(failure));
        self.decorate(id, flow, |this, status| {
            if mapped(status) != status {
                this.op(Op::Report(id, Some(mapped(status))));
            }
        });
    }

    /// `repeat` and `retry`: another round follows one that ends in `again`.
    pub(super) fn rounds(&mut self, id: NodeId, again: Finished, flow: Flow) {
        match self.tree[id].value() {
            None => self.endless_rounds(id, again, flow),
            Some(limit) if limit.integer() == Some(1) => {
                self.tell_count(id, Expr::Number(0), 0);
                self.decorate(id, flow, |this, status| {
                    if status == again {
                        this.tell_count(id, Expr::Number(0), 1);
                    }
                });
            }
            Some(_) => self.counted_rounds(id, again, flow),
        }
    }

    fn endless_rounds(&mut self, id: NodeId, again: Finished, flow: Flow) {
        let (between, flow) = (self.place(Mark::Innermost, flow), self.when_idle(id, flow));
        self.restart_from(id, between, flow);
        let round = self.label(id + 1);
        self.node(id + 1, flow.with(again, round));
        self.put(round);
        self.pause_at(id, between, flow);
    }

    /// Between rounds it rests at its own place.
    fn counted_rounds(&mut self, id: NodeId, again: Finished, flow: Flow) {
        let limit = self.tree[id].value();
        let literal = limit.and_then(Value::integer);
        // The rounds that are over are at most one less than the limit.
        let width = Width::holding(literal.map(|limit| limit - 1));
        let place = self.place(Mark::Innermost, flow);
        let rounds = self.run_field(place, FieldType::Counter(width), "Rounds");
        self.layout.fields[rounds].check = limit.map(Check::Below);

        let flow = self.when_idle(id, flow);
        if literal.is_none() {
            self.op(Op::Reach(id));
            self.leave_if(id, Expr::call("is_zero", [self.value(id)]), |this| {
                this.tell_count(id, Expr::Number(0), 0);
                this.answer(id, again, flow);
            });
        }
        self.op(Op::Begin(place, vec![Expr::Number(0)]));
        let inside = self.resume_here(id, flow).inside(place);
        self.tell_count(id, Expr::Field(rounds), 0);
        self.decorate(id, inside, |this, status| {
            if status == again {
                this.tell_count(id, Expr::Field(rounds), 1);
                let is_last = Expr::Update("count_round", rounds, vec![this.value(id)]);
                this.leave_if(id, is_last.negated(), |this| this.pause(id, flow));
            }
            this.op(Op::Leave(place));
        });
    }

    pub(super) fn resume_repeat(&mut self, id: NodeId, flow: Flow) {
        let width = Width::holding(self.tree[id].value().and_then(Value::integer));
        let rounds = self.position_field(FieldType::Counter(width), "Reached");
        let (between, flow) = (self.place(Mark::Innermost, flow), self.when_idle(id, flow));
        self.op(Op::Reach(id));
        self.tell_count(id, Expr::Field(rounds), 0);
        let is_done = Expr::call("has_reached", [Expr::Field(rounds), self.value(id)]);
        self.leave_if(id, is_done, |this| {
            this.set(Expr::Field(rounds), Expr::Number(0));
            this.answer(id, Finished::Success, flow);
        });
        self.restart_from(id, between, flow);
        self.decorate(id, flow, |this, status| {
            if status == Finished::Success {
                this.tell_count(id, Expr::Field(rounds), 1);
                let is_last = Expr::Update("count_round", rounds, vec![this.value(id)]);
                this.leave_if(id, is_last.negated(), |this| this.pause_at(id, between, flow));
                this.set(Expr::Field(rounds), Expr::Number(0));
            }
        });
    }

    pub(super) fn limit(&mut self, id: NodeId, flow: Flow) {
        let width = Width::holding(self.tree[id].value().and_then(Value::integer));
        let runs = self.kept_field(FieldType::Counter(width), "Runs");
        let flow = self.when_idle(id, flow);
        self.op(Op::Reach(id));
        self.tell_count(id, Expr::Field(runs), 0);
        let is_used_up = Expr::call("has_reached", [Expr::Field(runs), self.value(id)]);
        self.leave_if(id, is_used_up, |this| this.answer(id, Finished::Failure, flow));
        self.decorate(id, flow, |this, _| {
            this.op(Op::Do(Expr::Update("count_run", runs, Vec::new())));
            this.tell_count(id, Expr::Field(runs), 0);
        });
    }

    pub(super) fn once(&mut self, id: NodeId, flow: Flow) {
        let result = self.kept_field(FieldType::Status.optional(), "Once");
        self.check(result, Check::AbsentWhileRunning);
        self.answer_if_finished(id, Expr::call("kept_result", [Expr::Field(result)]), flow);
        self.decorate(id, flow, |this, status| {
            this.set(Expr::Field(result), Expr::call("Some", [Expr::Status(status)]));
        });
    }
}

impl<'t> Builder<'t> {
    /// Lowers the only child, and does `after` with its result.
    pub(super) fn decorate(
        &mut self,
        id: NodeId,
        flow: Flow,
        after: impl FnMut(&mut Self, Finished),
    ) {
        self.with_detours(id + 1, flow, |this, flow| this.node(id + 1, flow), after);
    }

    /// Ends the node with the status, unless that is Running.
    pub(super) fn answer_if_finished(&mut self, id: NodeId, status: Expr<'t>, flow: Flow) {
        let running = self.label(id);
        let ask = |this: &mut Self, flow: Flow| {
            this.exit(Exit::Status {
                status,
                success: flow.success,
                failure: flow.failure,
                running,
            });
        };
        self.with_detours(id, flow, ask, |this, status| this.op(Op::Report(id, Some(status))));
        self.put(running);
    }
}
