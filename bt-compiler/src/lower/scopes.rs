//! `finally` and `fresh`, which have work to do however their child ends.

use super::builder::{Builder, Flow};
use crate::ir::{Check, Content, Expr, FieldType, Mark, Op, PlaceId};
use crate::tree::{Borrow, NodeId};

impl<'t> Builder<'t> {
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

    /// For a node whose child has just been lowered.
    pub(super) fn memory_below(&mut self, id: NodeId) -> Vec<Content> {
        let memory = &self.layout.regions[self.layout.regions[self.region].owner].memory;
        let above = memory.partition_point(|&member| self.layout.node_of(member) <= id);
        memory[above..].to_vec()
    }
}
