//! `wait`, `timeout` and `cooldown`.

use super::builder::{Builder, Flow};
use crate::ir::{Check, Exit, Expr, FieldId, FieldType, Op, Storage};
use crate::tree::{Finished, NodeId};

impl<'t> Builder<'t> {
    pub(super) fn wait(&mut self, id: NodeId, flow: Flow) {
        let timer = self.place_field(id, FieldType::Timer, "Since");
        self.run_timer(id, timer, flow, |this| this.answer(id, Finished::Success, flow));
        self.rest(id);
    }

    pub(super) fn timeout(&mut self, id: NodeId, flow: Flow) {
        let timer = self.run_field(id, FieldType::Timer, "Since");
        let below = self.run_timer(id, timer, flow, |this| {
            this.halt(this.tree.branch(id), 0..0);
            this.answer(id, Finished::Failure, flow);
        });
        self.node(id + 1, below);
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

    /// Starts the timer if the node is idle. Does `when_over`, which must leave, if its time is
    /// over. Gives the flow for what follows.
    fn run_timer(
        &mut self,
        id: NodeId,
        timer: FieldId,
        flow: Flow,
        when_over: impl FnOnce(&mut Self),
    ) -> Flow {
        let elapsed = self.field(id, FieldType::Micros, Storage::Local(0), "Elapsed");
        let (decide, start) = (self.label(id), |now| Expr::call("Timer::start", [now]));
        if flow.resumes_directly() {
            // A running node is not reached from here.
            self.set(timer, start(Expr::Now));
            self.set(elapsed, Expr::Number(0));
            self.exit(Exit::Jump(decide));
            self.resume_here(id, flow);
            self.op(Op::ReadTimer { timer, elapsed });
        } else {
            let now = Expr::Local("now");
            self.op(Op::Let("now", Expr::Now));
            self.op(Op::Open { field: timer, fresh: start(now.clone()) });
            self.set(elapsed, Expr::call("Timer::elapsed", [Expr::Field(timer).borrowed(), now]));
        }
        self.put(decide);
        self.op(Op::Enter(id));
        self.leave_if(id, Expr::call("is_over", [Expr::Field(elapsed), self.value(id)]), when_over);
        Flow::to(flow.success, flow.failure)
    }
}
