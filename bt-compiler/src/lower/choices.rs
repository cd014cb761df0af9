//! The nodes that pick which child to tick.

use bt_kinds::Finished;

use super::builder::{Builder, Flow};
use crate::ir::{Check, Content, Exit, Expr, FieldType, Halting, Mark, Op, Places, Target, Width};
use crate::tree::NodeId;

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
        let (flow, halting) = (self.resume_here(id, flow), self.branches[id].halting);
        self.skipping_if_protected(id, flow, |this, skip| {
            let choice = pick(this, id);
            for Branch { child, start } in choice.branches {
                this.put(start);
                this.halt(this.places(id), Some(this.places(child)), halting, flow);
                this.land(skip, child, true);
                this.node(child, flow);
            }
            if let Some(none) = choice.none {
                this.put(none);
                this.halt(this.places(id), None, halting, flow);
                this.answer(id, Finished::Failure, flow);
            }
        });
    }

    pub(super) fn choose_when_idle(&mut self, id: NodeId, pick: Pick<'t>, flow: Flow) {
        let flow = self.when_idle(id, flow);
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

    /// Its one lane draws among the children not yet tried. Jumps only go forward, so the lane is a
    /// function, which is called again after each child that answers `goes_on`.
    pub(super) fn random_order(&mut self, id: NodeId, goes_on: Finished, flow: Flow) {
        let (place, children) = (self.place(Mark::Throughout, flow), &self.tree[id].children);
        self.layout.places[place].checks.push(Check::AllLanesTicked);
        let tried = FieldType::Counter(Width::with_bits(children.len()));
        let tried = self.run_field(place, tried, "Tried");
        self.memory().push(Content::Lanes(place));
        let lane = self.called_region(Some(place), id + 1..self.tree[id].end, |this, flow| {
            let flow = this.when_idle(id, flow);
            let weights = children.iter().enumerate().map(|(index, &child)| {
                let weight = this.arm("tell_weight", child).later();
                Expr::call("if_untried", [Expr::Field(tried), Expr::Number(index), weight])
            });
            let drawn = Expr::call("draw", [Expr::Array(weights.collect()), Expr::Draw.later()]);
            let index = Expr::Update("mark_tried", tried, vec![drawn]);
            for Branch { child, start } in this.switch(id, index, Some(flow.on(goes_on))).branches {
                this.put(start);
                if this.branches[child].may_protect && children.len() > 1 {
                    let all = [Expr::Field(tried), Expr::Number(children.len())];
                    this.step_that_may_wait(
                        child,
                        goes_on,
                        Some(Expr::call("has_tried", all)),
                        flow,
                    );
                } else {
                    this.node(child, flow);
                }
            }
        });
        self.layout.regions[lane].shared = Some(tried);
        let again = [Expr::Local("status"), Expr::Status(goes_on), Expr::Field(tried)];
        let (value, again) = (Expr::TickLane(lane), Expr::call("draws_again", again));
        self.group(id, place, vec![Expr::Number(0)], flow, |this, flow| {
            let tick = Expr::Loop { value: Box::new(value), goes_on: Box::new(again) };
            let tick = this.tick_inside(place, tick);
            this.follow(tick, flow);
        });
    }

    /// Its children share one lane, whose function is called for each child that is tried.
    pub(super) fn scored_order(&mut self, id: NodeId, flow: Flow) {
        let (place, children) = (self.place(Mark::Throughout, flow), &self.tree[id].children);
        self.layout.places[place].checks.push(Check::AllLanesTicked);
        self.memory().push(Content::Lanes(place));
        let (has_several, mut running) = (children.len() > 1, Vec::new());
        let lane = self.called_region(Some(place), id + 1..self.tree[id].end, |this, mut flow| {
            this.layout.regions[this.region].is_unordered = true;
            if has_several {
                flow.rivals = this.branches[id].halting.max(Halting::Report);
            }
            let index = Expr::call("copy_of", [Expr::Local("child")]);
            for Branch { child, start } in this.switch(id, index, None).branches {
                this.put(start);
                let mut places = vec![this.places(child)];
                if has_several && this.branches[child].may_protect {
                    let ended = this.step_that_may_wait(child, Finished::Failure, None, flow);
                    places.push(Places::One(ended));
                } else {
                    this.node(child, flow);
                }
                running.push(Expr::Any(places.into_iter().map(Expr::IsRunning).collect()));
            }
        });
        self.group(id, place, Vec::new(), flow, |this, flow| {
            this.with_skip_flag(id, |this, flag| {
                let is_protected = Expr::call("is_protected", [Expr::Lane(lane)]);
                if let Some(flag) = flag {
                    this.set(Expr::Flag(flag), is_protected.clone());
                }
                let scores = children.iter().map(|&child| this.arm("tell_score", child));
                let given =
                    [is_protected, Expr::Array(running), Expr::Array(scores.collect()).later()];
                this.op(Op::Let("ranking", Expr::call("Ranking::new", given)));
                let tick = [Expr::Local("ranking"), Expr::ForChild(Box::new(Expr::TickLane(lane)))];
                let tick = this.tick_inside(place, Expr::call("Ranking::try_each", tick));
                this.follow(tick, flow);
            });
        });
    }

    pub(super) fn ask_condition(&mut self, id: NodeId) -> Choice {
        let children = &self.tree[id].children;
        let branches = self.branches(id, &children[1..]);
        self.node(children[0], Flow::to(branches[0].start, branches[1].start, Target::Pause));
        Choice { branches, none: None }
    }

    pub(super) fn match_cases(&mut self, id: NodeId) -> Choice {
        self.op(Op::Reach(id));
        self.switch(id, self.value(id), None)
    }

    pub(super) fn compare_scores(&mut self, id: NodeId) -> Choice {
        self.op(Op::Reach(id));
        self.op(Op::Let("best", Expr::call("Best::new", [])));
        let best = Expr::Local("best");
        for (index, &child) in self.tree[id].children.iter().enumerate() {
            let offer = [
                best.clone().borrowed(),
                Expr::Number(index),
                Expr::IsRunning(self.places(child)),
                self.arm("tell_score", child),
            ];
            self.op(Op::Do(Expr::call("Best::offer", offer)));
        }
        let none = self.label(id);
        self.switch(id, Expr::call("Best::child", [best]), Some(none))
    }

    pub(super) fn draw_child(&mut self, id: NodeId) -> Choice {
        self.op(Op::Reach(id));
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
