//! The nodes that pick one child and give its result.

use super::builder::{Builder, Flow};
use crate::ir::{Content, Exit, Expr, FieldType, Op, Target, Width};
use crate::tree::{Finished, NodeId};

/// Where a choice leads.
pub struct Choice {
    branches: Vec<Branch>,
    /// If it can pick none.
    none: Option<Target>,
}

struct Branch {
    child: NodeId,
    start: Target,
}

/// Writes the code that picks.
type Pick<'t> = fn(&mut Builder<'t>, NodeId) -> Choice;

impl<'t> Builder<'t> {
    pub(super) fn choose_each_tick(&mut self, id: NodeId, pick: Pick<'t>, flow: Flow) {
        let flow = self.resume_here(id, flow);
        let skipping = self.resume_if_protected(id, flow);
        let (choice, all) = (pick(self, id), self.tree.branch(id));
        for Branch { child, start } in choice.branches {
            self.put(start);
            self.halt(all.clone(), self.tree.branch(child));
            self.add_protected_way(child, skipping);
            self.node(child, flow);
        }
        if let Some(none) = choice.none {
            self.put(none);
            self.halt(all, 0..0);
            self.answer(id, Finished::Failure, flow);
        }
    }

    pub(super) fn choose_when_idle(&mut self, id: NodeId, pick: Pick<'t>, flow: Flow) {
        let flow = self.resume_at_child(id, flow);
        let choice = pick(self, id);
        for Branch { child, start } in choice.branches {
            self.put(start);
            self.node(child, flow);
        }
        if let Some(none) = choice.none {
            self.put(none);
            self.answer(id, Finished::Failure, flow);
        }
    }

    /// A group whose lane draws among the children not yet tried, and is ticked again after each
    /// that answers `goes_on`.
    pub(super) fn random_order(&mut self, id: NodeId, goes_on: Finished, flow: Flow) {
        let (group, children) = (self.group(id), &self.tree[id].children);
        let tried =
            self.group_field(group, FieldType::Counter(Width::with_bits(children.len())), "Tried");
        let lane = self.lane(group, id + 1..self.tree[id].end, |this, flow| {
            let flow = this.resume_at_child(id, flow);
            let weights = children.iter().enumerate().map(|(index, &child)| {
                Expr::call(
                    "if_untried",
                    [
                        Expr::Field(tried),
                        Expr::Number(index),
                        this.arm("tell_weight", child).later(),
                    ],
                )
            });
            let drawn = Expr::call("draw", [Expr::Array(weights.collect()), Expr::Draw.later()]);
            let index = Expr::call("mark_tried", [drawn, Expr::Field(tried).borrowed()]);
            for Branch { child, start } in this.switch(id, index, Some(flow.on(goes_on))).branches {
                this.put(start);
                this.node(child, flow);
            }
        });
        self.layout.regions[lane].shared = Some(tried);
        let again = Expr::call(
            "draws_again",
            [Expr::Local("status"), Expr::Status(goes_on), Expr::Field(tried)],
        );
        let tick = Expr::Loop {
            value: Box::new(Expr::Tick(Content::Lane(lane))),
            goes_on: Box::new(again),
        };
        self.give_result_of(group, tick, flow);
    }

    pub(super) fn ask_condition(&mut self, id: NodeId) -> Choice {
        let children = &self.tree[id].children;
        let branches = self.branches(id, &children[1..]);
        self.node(children[0], Flow::to(branches[0].start, branches[1].start));
        Choice { branches, none: None }
    }

    pub(super) fn match_cases(&mut self, id: NodeId) -> Choice {
        self.op(Op::Enter(id));
        self.switch(id, self.value(id), None)
    }

    pub(super) fn compare_scores(&mut self, id: NodeId) -> Choice {
        self.op(Op::Enter(id));
        self.op(Op::Let("best", Expr::call("Best::new", [])));
        let best = Expr::Local("best");
        for (index, &child) in self.tree[id].children.iter().enumerate() {
            let offer = [
                best.clone().borrowed(),
                Expr::Number(index),
                self.is_running(child),
                self.arm("tell_score", child),
            ];
            self.op(Op::Do(Expr::call("Best::offer", offer)));
        }
        let none = self.label(id);
        self.switch(id, Expr::call("Best::child", [best]), Some(none))
    }

    pub(super) fn draw_child(&mut self, id: NodeId) -> Choice {
        self.op(Op::Enter(id));
        let weights =
            self.tree[id].children.iter().map(|&child| self.arm("tell_weight", child)).collect();
        let none = self.label(id);
        self.switch(id, Expr::call("draw", [Expr::Array(weights), Expr::Draw.later()]), Some(none))
    }

    /// The child's score or weight, which passes through the function `tell`.
    fn arm(&self, tell: &'static str, child: NodeId) -> Expr<'t> {
        let arm = self.tree[child].arm_value().map(|value| Expr::Value(child, value));
        Self::tell(tell, child, [arm.unwrap_or(Expr::Number(0))])
    }

    /// Goes to the child at `index`. Without `none`, the last child serves for any other index.
    fn switch(&mut self, id: NodeId, index: Expr<'t>, none: Option<Target>) -> Choice {
        let branches = self.branches(id, &self.tree[id].children);
        let mut ways: Vec<_> = branches.iter().map(|branch| branch.start).collect();
        if let Some(otherwise) = none.or_else(|| ways.pop()) {
            self.exit(Exit::Switch { index, ways, otherwise });
        }
        Choice { branches, none }
    }

    fn branches(&mut self, id: NodeId, children: &[NodeId]) -> Vec<Branch> {
        let before = [id].into_iter().chain(children.iter().copied());
        let branch = |(&child, before)| Branch { child, start: self.label(before) };
        children.iter().zip(before).map(branch).collect()
    }
}
