//! `sequence` and `selector`, in which the next child follows one that answers `goes_on`.

use super::builder::{Builder, Flow};
use crate::ir::{Check, Content, Exit, Expr, FieldType, Op, Width};
use crate::tree::{Finished, NodeId};

impl Builder<'_> {
    pub(super) fn reactive_chain(&mut self, id: NodeId, goes_on: Finished, flow: Flow) {
        let flow = self.resume_here(id, flow);
        let skipping = self.resume_if_protected(id, flow);
        self.chain(id, goes_on, flow, |this, child, flow| {
            this.add_protected_way(child, skipping);
            let rivals = this.tree[child].end..this.tree[id].end;
            this.layout.placements[child].rivals = rivals.clone();
            let halt_rivals = |this: &mut Self, status| {
                if status != goes_on {
                    this.halt(rivals.clone(), 0..0);
                }
            };
            this.with_detours(child, flow, |this, flow| this.node(child, flow), halt_rivals);
        });
    }

    pub(super) fn memory_chain(&mut self, id: NodeId, goes_on: Finished, flow: Flow) {
        let flow = self.resume_at_child(id, flow);
        self.chain(id, goes_on, flow, Self::node);
    }

    /// While a child runs, the position is its index.
    pub(super) fn resume_sequence(&mut self, id: NodeId, flow: Flow) {
        let children = &self.tree[id].children;
        let width = Width::holding(u32::try_from(children.len() - 1).ok());
        let position = self.kept_field(id, FieldType::Counter(width), "Position");
        self.check(position, Check::Index(children.len()));
        self.memory().end_scope.push(Op::Reset(Content::Field(position)));

        let flow = self.resume_at_child(id, flow);
        let starts: Vec<_> = children.iter().map(|&child| self.label(child - 1)).collect();
        let (index, done) = (Expr::Field(position), self.label(id));
        self.exit(Exit::Switch { index, ways: starts.clone(), otherwise: starts[0] });
        for (index, &child) in children.iter().enumerate() {
            self.put(starts[index]);
            self.set(position, Expr::Number(index));
            self.node(
                child,
                flow.with(Finished::Success, starts.get(index + 1).copied().unwrap_or(done)),
            );
        }
        self.put(done);
        self.set(position, Expr::Number(0));
        self.exit(Exit::Jump(flow.success));
    }

    fn chain(
        &mut self,
        id: NodeId,
        goes_on: Finished,
        flow: Flow,
        mut write_child: impl FnMut(&mut Self, NodeId, Flow),
    ) {
        let Some((&last, earlier)) = self.tree[id].children.split_last() else {
            return;
        };
        for &child in earlier {
            let next = self.label(child);
            write_child(self, child, flow.with(goes_on, next));
            self.put(next);
        }
        write_child(self, last, flow);
    }
}
