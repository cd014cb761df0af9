//! `uninterruptible`, and what it asks of the nodes above it.

use super::builder::{Builder, Flow};
use crate::ir::{Exit, Expr, FieldType, Op, Protected, Storage};
use crate::kind::{Nesting, Operand, Protection};
use crate::tree::{NodeId, Tree};

/// For each node, whether it may hold the nodes above it. Any subtree may.
pub fn may_protect(tree: &Tree) -> Vec<bool> {
    let mut all = vec![false; tree.nodes.len()];
    for (id, node) in tree.nodes.iter().enumerate().rev() {
        all[id] = match node.kind.facts().protection {
            Protection::Gives => true,
            Protection::Stops => false,
            Protection::AsItsChildren => {
                node.operand() == Operand::Subtree || node.children.iter().any(|&child| all[child])
            }
        };
    }
    all
}

impl Builder<'_> {
    /// It holds back the result of a child that lasted, for one tick at its own place.
    pub(super) fn uninterruptible(&mut self, id: NodeId, flow: Flow) {
        let held = self.place_field(id, FieldType::Status, "Held");
        let has_lasted = self.field(id, FieldType::Flag, Storage::Local(0), "HasLasted");
        let flow = self.resume_here(id, flow);
        self.op(Op::Open { field: held, fresh: Expr::Running });
        self.answer_if_finished(id, Expr::Field(held), flow);
        self.set(has_lasted, self.is_running(id + 1));
        let hold_back = self.label(id);
        self.decorate(id, flow, |this, status| {
            this.set(held, Expr::Status(status));
            this.leave_if(id, Expr::Field(has_lasted), |this| this.exit(Exit::Jump(hold_back)));
        });
        self.put(hold_back);
        self.rest(id);
    }

    /// Whether one of the nodes, which are in the current region, holds the nodes above it.
    pub(super) fn protection(&self, nodes: impl IntoIterator<Item = NodeId>) -> Option<Protected> {
        let mut protected = Protected::default();
        for node in nodes {
            self.add_protection(node, &mut protected);
        }
        (protected != Protected::default()).then_some(protected)
    }

    fn add_protection(&self, id: NodeId, protected: &mut Protected) {
        let (node, facts) = (&self.tree[id], self.tree[id].kind.facts());
        if !self.may_protect[id] {
            return;
        }
        if facts.protection == Protection::Gives {
            protected.always.push(id + 1..node.end);
        } else if node.operand() == Operand::Subtree || facts.nesting != Nesting::Flat {
            protected.if_inside.push(id..id + 1);
        } else {
            node.children.iter().for_each(|&child| self.add_protection(child, protected));
        }
    }

    /// While the node is protected, skips to the child that runs. Gives a flow for `add_way`.
    pub(super) fn resume_if_protected(&mut self, id: NodeId, flow: Flow) -> Flow {
        let Some(protected) = self.protection([id]) else {
            return flow;
        };
        let (yes, no) = (self.label(id), self.label(id));
        self.exit(Exit::Branch { condition: Expr::IsProtected(protected), yes, no });
        self.put(yes);
        let skipping = self.resume_at_child(id, flow);
        self.put(no);
        skipping
    }

    /// Makes the resume of [`Self::resume_if_protected`] lead here for the child.
    pub(super) fn add_protected_way(&mut self, child: NodeId, skipping: Flow) {
        if self.may_protect[child] {
            self.add_way(self.tree.branch(child), skipping);
        }
    }
}
