//! `wait`, `timeout` and `cooldown`.

use super::builder::{Builder, Flow};
use crate::ir::{Check, Exit, Expr, FieldId, FieldType, Op, Storage};
use crate::tree::{Finished, NodeId, Value};

impl<'t> Builder<'t> {
    pub(super) fn wait(&mut self, id: NodeId, flow: Flow) {
        let (value_type, record) = self.timer_type(id, "Since", "Drawn");
        let timer = self.place_field(id, value_type, record);
        self.run_timer(id, timer, flow, |this| this.answer(id, Finished::Success, flow));
        self.rest(id);
    }

    pub(super) fn timeout(&mut self, id: NodeId, flow: Flow) {
        let (value_type, record) = self.timer_type(id, "Since", "Drawn");
        let timer = self.run_field(id, value_type, record);
        self.check(timer, Check::ChildRuns);
        self.layout.fields[timer].marks_place = true;
        self.place(id, None);
        self.run_timer(id, timer, flow, |this| {
            this.halt(this.tree.branch(id), 0..0);
            this.answer(id, Finished::Failure, flow);
        });
        self.node(id + 1, Flow::to(flow.success, flow.failure));
        // Above a child that cannot run, it stores nothing.
        let places = &mut self.layout.regions[self.region].places;
        if places.last().is_some_and(|place| place.node == id) {
            places.pop();
        }
    }

    pub(super) fn cooldown(&mut self, id: NodeId, flow: Flow) {
        let (value_type, record) = self.timer_type(id, "Cooling", "CoolingDrawn");
        let timer = self.kept_field(id, value_type.optional(), record);
        self.check(timer, Check::AbsentWhileRunning);
        self.op(Op::Enter(id));
        let is_cooling = match self.bounds(id) {
            None => Expr::call(
                "is_cooling",
                [
                    Expr::Watch,
                    Expr::Number(id),
                    Expr::Field(timer).borrowed(),
                    Expr::Now,
                    self.value(id),
                ],
            ),
            Some(_) => Expr::call(
                "is_cooling_as_drawn",
                [Expr::Watch, Expr::Number(id), Expr::Field(timer).borrowed(), Expr::Now],
            ),
        };
        let is_set = Expr::call("is_set", [Expr::Field(timer)]);
        self.leave_if(id, is_set.and(is_cooling), |this| this.answer(id, Finished::Failure, flow));
        self.decorate(id, flow, |this, status| {
            if status == Finished::Success {
                let started = Self::tell("tell_start", id, [this.start_timer(id)]);
                this.set(timer, Expr::call("Some", [started]));
            }
        });
    }

    /// Starts the timer if the node is idle. Does `when_over`, which must leave, if its time is over.
    fn run_timer(
        &mut self,
        id: NodeId,
        timer: FieldId,
        flow: Flow,
        when_over: impl FnOnce(&mut Self),
    ) {
        let elapsed = self.field(id, FieldType::Micros, Storage::Local(0), "Elapsed");
        let (decide, goes_on) = (self.label(id), self.label(id));
        let mut if_idle = vec![
            Op::Set { target: Expr::Field(timer), value: self.start_timer(id) },
            Op::Set { target: Expr::Field(elapsed), value: Expr::Number(0) },
        ];
        if flow.resumes_directly() {
            // A running node is not reached from here.
            if_idle.drain(..).for_each(|op| self.op(op));
            self.exit(Exit::Jump(decide));
            // No tick ends at the place of a `timeout` itself.
            let runs = if self.tree[id].children.is_empty() { id } else { id + 1 };
            self.add_way(self.tree.branch(runs), flow);
        }
        if let Some(protected) = self.protection([id]) {
            self.leave_if(id, Expr::IsProtected(protected), |this| {
                this.op(Op::Reopen(timer));
                this.exit(Exit::Jump(goes_on));
            });
        }
        self.op(Op::ReadTimer { timers: vec![timer], elapsed, if_idle });
        self.put(decide);
        self.op(Op::Enter(id));
        let period = match self.bounds(id) {
            None => self.value(id),
            Some(_) => Expr::call("DrawnTimer::period", [Expr::Field(timer)]),
        };
        self.op(Op::Let("period", period));
        let (elapsed, period) = (Expr::Field(elapsed), Expr::Local("period"));
        let read = [Expr::Field(timer), elapsed.clone(), period.clone()];
        self.op(Op::Do(Self::tell("tell_timer", id, read)));
        let note = Expr::call(
            "note_timer",
            [Expr::Watch, Expr::Field(timer), elapsed.clone(), period.clone()],
        );
        self.op(Op::If(
            Expr::call("is_scheduled", [Expr::Watch]).and(self.is_running(id)),
            vec![Op::Do(note)],
        ));
        self.leave_if(id, Expr::call("is_over", [elapsed, period]), when_over);
        self.put(goes_on);
    }

    /// Of the node's `between`, if it has one.
    fn bounds(&self, id: NodeId) -> Option<[Expr<'t>; 2]> {
        let [low, high] = self.tree[id].value().and_then(Value::bounds)?;
        Some([Expr::Value(id, low), Expr::Value(id, high)])
    }

    /// With the record for it: `plain`, or else `drawn`.
    fn timer_type(
        &self,
        id: NodeId,
        plain: &'static str,
        drawn: &'static str,
    ) -> (FieldType, &'static str) {
        if self.bounds(id).is_some() {
            (FieldType::DrawnTimer, drawn)
        } else {
            (FieldType::Timer, plain)
        }
    }

    fn start_timer(&self, id: NodeId) -> Expr<'t> {
        match self.bounds(id) {
            None => Expr::call("Timer::start", [Expr::Now]),
            Some([low, high]) => {
                Expr::call("DrawnTimer::start", [Expr::Now, low, high, Expr::Draw.later()])
            }
        }
    }
}
