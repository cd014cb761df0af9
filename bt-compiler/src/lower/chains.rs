//! `sequence` and `selector`, in which the next child follows one that answers `goes_on`.

use super::builder::{Builder, Flow};
use crate::tree::{Finished, NodeId};

impl Builder<'_> {
    pub(super) fn reactive_chain(&mut self, id: NodeId, goes_on: Finished, flow: Flow) {
        let flow = self.resume_here(id, flow);
        self.chain(id, goes_on, flow, |this, child, flow| {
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
