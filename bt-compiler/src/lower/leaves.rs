//! `cond`, `act`, `task`, `subtree` and `running`.

use super::builder::{Builder, Flow};
use super::state::remember;
use crate::ir::{Content, Exit, Expr, FieldType, Halting, Op, Storage};
use crate::tree::NodeId;

impl Builder<'_> {
    pub(super) fn cond(&mut self, id: NodeId, flow: Flow) {
        self.exit(Exit::Branch { condition: self.value(id), yes: flow.success, no: flow.failure });
    }

    pub(super) fn act(&mut self, id: NodeId, flow: Flow) {
        self.place(id, None);
        self.resume_here(id, flow);
        self.leave_if_finished(id, self.value(id), flow);
        self.op(Op::TakeOver(id));
        self.pause(id);
    }

    pub(super) fn running(&mut self, id: NodeId, flow: Flow) {
        self.place(id, None);
        self.resume_here(id, flow);
        self.rest(id);
    }

    pub(super) fn task(&mut self, id: NodeId, flow: Flow) {
        let field = self.field(id, FieldType::User, Storage::Place { copy: None }, "Task");
        let place = self.place(id, Some(Content::Field(field)));
        (place.halt, place.halting) = (Some(Op::HaltTask(field)), Halting::Hooks);
        self.resume_here(id, flow);
        self.leave_if_finished(id, Expr::TickTask { field, make: Box::new(self.value(id)) }, flow);
        self.pause(id);
    }

    pub(super) fn subtree(&mut self, id: NodeId, flow: Flow) {
        let content = Content::Subtree(id);
        let place = self.place(id, Some(content));
        (place.halt_inside, place.halting) = (Some(Op::HaltInside(content)), Halting::Hooks);
        remember(self.memory(), content);
        self.memory().end_scope.push(Op::EndScope(content));
        self.resume_here(id, flow);
        self.leave_if_finished(id, Expr::Tick(content), flow);
        self.pause(id);
    }
}
