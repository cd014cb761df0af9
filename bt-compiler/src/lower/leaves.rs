//! `cond`, `act`, `task`, `subtree` and `running`.

use super::builder::{Builder, Flow};
use crate::ir::{Content, Exit, Expr, FieldType, Halting, Mark, Op, PlaceId, Places};
use crate::tree::NodeId;

impl Builder<'_> {
    pub(super) fn cond(&mut self, id: NodeId, flow: Flow) {
        self.exit(Exit::Branch { condition: self.value(id), yes: flow.success, no: flow.failure });
    }

    pub(super) fn act(&mut self, id: NodeId, flow: Flow) {
        let place = self.place(Mark::Innermost, flow);
        let call = |this: &mut Self, flow| this.follow(this.value(id), flow);
        if flow.rivals == Halting::Nothing {
            // Recorded after the call, all places would share one store, and each take a jump to it.
            self.op(Op::Begin(place, Vec::new()));
            self.resume_here(id, flow);
            return self.with_detours(id, flow, call, |this, _| this.op(Op::Leave(place)));
        }
        self.resume_here(id, flow);
        let leave = Op::If(Expr::IsRunning(Places::One(place)), vec![Op::Leave(place)]);
        let call = |this: &mut Self, flow| this.before_pause(id, flow, call, [Op::TakeOver(place)]);
        self.with_detours(id, flow, call, |this, _| this.op(leave.clone()));
    }

    pub(super) fn running(&mut self, id: NodeId, flow: Flow) {
        let place = self.place(Mark::Innermost, flow);
        self.resume_here(id, flow);
        self.pause_at(id, place, flow);
    }

    pub(super) fn task(&mut self, id: NodeId, flow: Flow) {
        let place = self.place(Mark::ByData, flow);
        self.run_field(place, FieldType::User, "Task");
        self.layout.places[place].halt.push(Op::LeaveAfter(place, vec![Op::HaltTask(place)]));
        let flow = self.when_idle(id, flow);
        self.make_way(id, place);
        self.op(Op::Enter(place, vec![self.value(id)]));
        self.op(Op::StartTask(place));
        self.resume_here(id, flow);
        let tick = |this: &mut Self, flow| this.follow(Expr::TickTask(place), flow);
        self.with_detours(id, flow, tick, |this, _| this.op(Op::Leave(place)));
    }

    /// Rule 3: halts all that the node displaces.
    pub(super) fn make_way(&mut self, id: NodeId, place: PlaceId) {
        self.op(Op::Reach(id));
        self.op(Op::MakeWay(place));
        // Nothing is staged from here on, so the rest need not be in the copies of this block.
        self.end_block();
    }

    pub(super) fn subtree(&mut self, id: NodeId, flow: Flow) {
        let place = self.place(Mark::ByData, flow);
        self.hold(place, Content::Subtree(id));
        self.memory().push(Content::Subtree(id));
        self.layout.places[place].halt = vec![Op::HaltInside(place), Op::Leave(place)];
        let flow = self.when_idle(id, flow);
        self.op(Op::Begin(place, Vec::new()));
        self.resume_here(id, flow);
        let tick = self.tick_inside(place, Expr::TickSubtree(id));
        let tick = |this: &mut Self, flow| {
            let commit = Op::Commit(this.region);
            this.before_pause(id, flow, |this, flow| this.follow(tick, flow), [commit]);
        };
        self.with_detours(id, flow, tick, |this, _| this.op(Op::Leave(place)));
    }
}
