//! `wait`, `timeout` and `cooldown`.

use super::builder::{Builder, Flow};
use crate::ir::{Check, Expr, FieldId, FieldType, Op};
use crate::tree::{Finished, NodeId};

impl<'t> Builder<'t> {
    pub(super) fn wait(&mut self, id: NodeId, flow: Flow) {
        let timer = self.place_field(id, FieldType::Timer, "Since");
        self.resume_here(id, flow);
        let is_over = self.read_timer(id, timer);
        self.leave_if(id, is_over, |this| this.answer(id, Finished::Success, flow));
        self.rest(id);
    }

    pub(super) fn timeout(&mut self, id: NodeId, flow: Flow) {
        let timer = self.run_field(id, FieldType::Timer, "Since");
        let flow = self.resume_here(id, flow);
        let is_over = self.read_timer(id, timer);
        self.leave_if(id, is_over, |this| {
            this.halt(this.tree.branch(id), 0..0);
            this.answer(id, Finished::Failure, flow);
        });
        self.node(id + 1, flow);
    }

    pub(super) fn cooldown(&mut self, id: NodeId, flow: Flow) {
        let timer = self.kept_field(id, FieldType::Timer.optional(), "Cooling");
        self.check(timer, Check::AbsentWhileRunning);
        self.op(Op::Enter(id));
        let is_cooling =
            Expr::call("is_cooling", [Expr::Field(timer).borrowed(), Expr::Now, self.value(id)]);
        let is_set = Expr::call("is_set", [Expr::Field(timer)]);
        self.leave_if(id, is_set.and(is_cooling), |this| this.answer(id, Finished::Failure, flow));
        self.decorate(id, flow, |this, status| {
            if status == Finished::Success {
                this.set(timer, Expr::call("Some", [Expr::call("Timer::start", [Expr::Now])]));
            }
        });
    }

    /// Starts the timer if the node is idle, and gives the test of whether its time is over.
    fn read_timer(&mut self, id: NodeId, timer: FieldId) -> Expr<'t> {
        let now = Expr::Local("now");
        self.op(Op::Enter(id));
        self.op(Op::Let("now", Expr::Now));
        self.op(Op::Open { field: timer, fresh: Expr::call("Timer::start", [now.clone()]) });
        Expr::call("is_over", [Expr::Field(timer).borrowed(), now, self.value(id)])
    }
}
