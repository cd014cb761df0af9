//! `sequence` and `selector`, in which the next child follows one that answers `goes_on`.

use bt_kinds::Finished;

use super::builder::{Builder, Flow};
use crate::ir::{Check, Exit, Expr, FieldType, Halting, Mark, Places, Width};
use crate::tree::NodeId;

impl Builder<'_> {
    pub(super) fn reactive_chain(&mut self, id: NodeId, goes_on: Finished, flow: Flow) {
        let children = &self.tree[id].children;
        // For each child, what it takes to halt those after it.
        let mut later = vec![Halting::Nothing; children.len()];
        for index in (1..children.len()).rev() {
            later[index - 1] = later[index].max(self.branches[children[index]].halting);
        }
        let flow = self.resume_here(id, flow);
        self.skipping_if_protected(id, flow, |this, skip| {
            this.chain(id, goes_on, flow, |this, index, mut flow| {
                let child = children[index];
                this.land(skip, child, index > 0);
                let rivals = Places::Of(this.tree[child].end..this.tree[id].end);
                flow.rivals = flow.rivals.max(later[index]);
                let halt_rivals = |this: &mut Self, status| {
                    if status != goes_on {
                        this.halt(rivals.clone(), None, later[index], flow);
                    }
                };
                let step = |this: &mut Self, flow| this.step(child, goes_on, flow);
                this.with_detours(child, flow, step, halt_rivals);
            });
        });
    }

    pub(super) fn memory_chain(&mut self, id: NodeId, goes_on: Finished, flow: Flow) {
        let (children, flow) = (&self.tree[id].children, self.when_idle(id, flow));
        self.chain(id, goes_on, flow, |this, index, flow| {
            this.step(children[index], goes_on, flow);
        });
    }

    /// While a child runs, the position is its index.
    pub(super) fn resume_sequence(&mut self, id: NodeId, flow: Flow) {
        let children = &self.tree[id].children;
        let width = Width::holding(u32::try_from(children.len() - 1).ok());
        let position = self.position_field(FieldType::Counter(width), "Position");
        self.check(position, Check::Index(children.len()));

        let flow = self.when_idle(id, flow);
        let may_wait = children.iter().any(|&child| self.may_make_parent_wait(child));
        let waiting = may_wait.then(|| self.place(Mark::Innermost, flow));
        if let Some(waiting) = waiting {
            self.restart_from(id, waiting, flow);
        }
        let starts: Vec<_> = children.iter().map(|&child| self.label(child - 1)).collect();
        let (index, done) = (Expr::Field(position), self.label(id));
        self.exit(Exit::Switch { index, ways: starts.clone(), otherwise: starts[0] });
        for (index, &child) in children.iter().enumerate() {
            self.put(starts[index]);
            self.set(Expr::Field(position), Expr::Number(index));
            let own = flow.with(Finished::Success, starts.get(index + 1).copied().unwrap_or(done));
            match waiting.filter(|_| self.may_make_parent_wait(child)) {
                None => self.node(child, own),
                Some(waiting) => self.unless_protected(child, Finished::Success, own, |this| {
                    this.set(Expr::Field(position), Expr::Number(index + 1));
                    this.pause_at(id, waiting, flow);
                }),
            }
        }
        self.put(done);
        self.set(Expr::Field(position), Expr::Number(0));
        self.jump(flow.success);
    }

    fn chain(
        &mut self,
        id: NodeId,
        goes_on: Finished,
        flow: Flow,
        mut write_child: impl FnMut(&mut Self, usize, Flow),
    ) {
        let Some((_, earlier)) = self.tree[id].children.split_last() else {
            return;
        };
        for (index, &child) in earlier.iter().enumerate() {
            let next = self.label(child);
            write_child(self, index, flow.with(goes_on, next));
            self.put(next);
        }
        write_child(self, earlier.len(), flow);
    }

    fn step(&mut self, child: NodeId, goes_on: Finished, flow: Flow) {
        if self.may_make_parent_wait(child) {
            self.step_that_may_wait(child, goes_on, None, flow);
        } else {
            self.node(child, flow);
        }
    }

    fn may_make_parent_wait(&self, child: NodeId) -> bool {
        let is_last = self.tree[child].end == self.tree[self.tree[child].parent].end;
        self.branches[child].may_protect && !is_last
    }
}
