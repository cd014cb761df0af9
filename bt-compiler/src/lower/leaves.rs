//! `cond`, `act`, `task`, `subtree` and `running`.

use super::builder::{Builder, Flow};
use crate::ir::{Content, Exit, Expr, FieldType, Halting, Mark, Op, PlaceId, Places};
use crate::tree::NodeId;

impl<'t> Builder<'t> {
    pub(super) fn cond(&mut self, id: NodeId, flow: Flow) {
        self.exit(Exit::Branch { condition: self.value(id), yes: flow.success, no: flow.failure });
    }

    pub(super) fn act(&mut self, id: NodeId, flow: Flow) {
        let place = self.place(Mark::Innermost, flow);
        let (pause, leave) = if flow.rivals == Halting::Nothing {
            // Recorded after the call, all places would share one store, and each take a jump to it.
            self.op(Op::Begin(place, Vec::new()));
            (Op::Commit(self.region), Op::Leave(place))
        } else {
            let leave = Op::If(Expr::IsRunning(Places::One(place)), vec![Op::Leave(place)]);
            (Op::TakeOver(place), leave)
        };
        self.resume_here(id, flow);
        self.follow_leaf(id, self.value(id), flow, pause, &leave);
    }

    fn follow_leaf(
        &mut self,
        id: NodeId,
        status: Expr<'t>,
        flow: Flow,
        if_running: Op<'t>,
        if_finished: &Op<'t>,
    ) {
        let call = |this: &mut Self, flow| {
            this.before_pause(id, flow, |this, flow| this.follow(status, flow), Some(if_running));
        };
        self.with_detours(id, flow, call, |this, _| this.op(if_finished.clone()));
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
        self.make_way(place);
        self.op(Op::Enter(place, vec![self.value(id)]));
        self.op(Op::StartTask(place));
        self.resume_here(id, flow);
        self.follow(Expr::TickTask(place), flow);
    }

    /// Rule 3: halts all that the node displaces.
    pub(super) fn make_way(&mut self, place: PlaceId) {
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
        let (staged, resumed) = (self.label(id), self.label(id));
        self.jump(staged);
        self.resume_protector(id, Places::One(place), flow);
        if flow.rivals != Halting::Nothing {
            // With one copy of its code the optimizer can drop the test of the place altogether.
            let is_light = Expr::IsLight(id);
            self.exit(Exit::Branch { condition: is_light, yes: resumed, no: staged });
            self.put(resumed);
            self.op(Op::Restage(place));
        }
        self.put(staged);
        let tick = self.tick_inside(place, Expr::TickSubtree(id));
        self.follow_leaf(id, tick, flow, Op::Commit(self.region), &Op::Leave(place));
    }
}
