//! `wait`, `timeout` and `cooldown`.

use bt_kinds::Finished;

use super::builder::{Builder, Flow};
use crate::ir::{Check, Exit, Expr, FieldId, FieldType, Mark, Op, PlaceId, Target};
use crate::tree::{NodeId, Value};

impl<'t> Builder<'t> {
    pub(super) fn wait(&mut self, id: NodeId, flow: Flow) {
        let (place, flow) = (self.place(Mark::ByData, flow), self.when_idle(id, flow));
        let (over, goes_on) = (self.label(id), self.label(id));
        let timer = self.begin_timer(id, place, over, goes_on);
        self.resume_here(id, flow);
        self.read_timer(id, timer, over, goes_on);
        self.put(over);
        self.op(Op::Leave(place));
        self.answer(id, Finished::Success, flow);
        self.put(goes_on);
        self.pause(id, flow);
    }

    pub(super) fn timeout(&mut self, id: NodeId, flow: Flow) {
        let (place, flow) = (self.place(Mark::ByData, flow), self.when_idle(id, flow));
        self.layout.places[place].checks.push(Check::ChildRuns);
        let (over, goes_on) = (self.label(id), self.label(id));
        let (late, inside) = (self.label(id), flow.without_resume().inside(place));
        self.with_skip_flag(id, |this, flag| {
            let timer = this.begin_timer(id, place, over, goes_on);
            this.add_way(this.places(id + 1), flow);
            if let Some(flag) = flag {
                this.set(Expr::Flag(flag), Expr::Bool(false));
            }
            if this.branches[id].may_protect {
                this.leave_if(id, this.is_protected(id), |this| {
                    this.note_skip(flag);
                    this.jump(goes_on);
                });
            }
            this.read_timer(id, timer, late, goes_on);
            this.put(late);
            this.halt(this.places(id + 1), None, this.branches[id + 1].halting, inside);
            this.put(over);
            this.op(Op::Leave(place));
            this.answer(id, Finished::Failure, flow);
            this.put(goes_on);
            this.decorate(id, inside, |this, _| this.op(Op::Leave(place)));
        });
    }

    pub(super) fn cooldown(&mut self, id: NodeId, flow: Flow) {
        let (value_type, record) = self.timer_type(id, "Cooling", "CoolingDrawn");
        let timer = self.kept_field(value_type.optional(), record);
        self.check(timer, Check::AbsentWhileRunning);
        self.op(Op::Reach(id));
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
                this.set(Expr::Field(timer), Expr::call("Some", [started]));
            }
        });
    }

    /// Begins the place with a new timer, which a duration of 0 ends at once.
    fn begin_timer(
        &mut self,
        id: NodeId,
        place: PlaceId,
        over: Target,
        goes_on: Target,
    ) -> FieldId {
        let (value_type, record) = self.timer_type(id, "Since", "Drawn");
        let timer = self.run_field(place, value_type, record);
        self.op(Op::Begin(place, vec![self.start_timer(id)]));
        self.op(Op::Reach(id));
        let given = [Expr::Field(timer), self.period(id, timer)];
        let is_early = self.tree.gives_early_deadline(id);
        let function = if is_early { "is_wait_over_at_once" } else { "is_over_at_once" };
        let condition = Self::tell(function, id, given);
        self.exit(Exit::Branch { condition, yes: over, no: goes_on });
        timer
    }

    fn read_timer(&mut self, id: NodeId, timer: FieldId, over: Target, goes_on: Target) {
        self.op(Op::Reach(id));
        let given = vec![Expr::Watch, Expr::Number(id), Expr::Now, self.period(id, timer)];
        self.op(Op::Let("is_over", Expr::Update("is_over_by_now", timer, given)));
        self.exit(Exit::Branch { condition: Expr::Local("is_over"), yes: over, no: goes_on });
    }

    fn period(&self, id: NodeId, timer: FieldId) -> Expr<'t> {
        match self.bounds(id) {
            None => self.value(id),
            Some(_) => Expr::call("DrawnTimer::period", [Expr::Field(timer)]),
        }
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
