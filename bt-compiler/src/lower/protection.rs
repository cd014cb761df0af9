//! `uninterruptible`, and what it asks of the nodes above it.

use std::ops::Range;
use std::{iter, mem};

use bt_kinds::Finished;
use bt_kinds::{Nesting, Protection};

use super::builder::{Builder, Flow};
use super::survey::{is_called, needs_lane};
use crate::ir::{Expr, FieldType, Mark, Op, PlaceId, Places, Protected};
use crate::tree::NodeId;

/// How a protected node gets past its guards, to the child that runs.
#[derive(Clone, Copy)]
pub struct Skip {
    flow: Flow,
    /// Tells the lanes below that it has done so, if they need to know.
    flag: Option<usize>,
}

impl<'t> Builder<'t> {
    pub(super) fn uninterruptible(&mut self, id: NodeId, flow: Flow) {
        let flow = self.when_idle(id, flow);
        if self.is_loadable {
            self.give_held_result(id, flow);
        }
        if self.is_loadable || !self.draft.skips.is_empty() {
            // It would keep guards from being asked that have just been skipped for another lane.
            let waiting = self.place(Mark::Innermost, flow);
            self.restart_from(id, waiting, flow);
            let is_unasked = self.is_unasked();
            self.leave_if(id, is_unasked, |this| this.pause_at(id, waiting, flow));
        }
        let flow = if self.draft.steps.is_empty() {
            flow
        } else {
            self.resume_with_steps(id, self.places(id + 1), &Expr::Bool(true), flow)
        };
        self.interruptible(id, flow);
    }

    /// As [`Self::resume_here`], for a node that runs at `places`. A resume also tells the steps
    /// around the node if it is protected.
    pub(super) fn resume_protector(&mut self, id: NodeId, places: Places, flow: Flow) -> Flow {
        if self.draft.steps.is_empty() || !self.branches[id].may_protect {
            self.add_way(places, flow);
            return flow.without_resume();
        }
        self.resume_with_steps(id, places, &self.is_protected(id), flow)
    }

    fn resume_with_steps(
        &mut self,
        id: NodeId,
        places: Places,
        is_protected: &Expr<'t>,
        flow: Flow,
    ) -> Flow {
        let tick = self.label(id);
        self.jump(tick);
        self.add_way(places, flow);
        for flag in self.draft.steps.clone() {
            self.set(Expr::Flag(flag), is_protected.clone());
        }
        self.put(tick);
        flow.without_resume()
    }

    /// A save of format 2 may hold a result that the node has yet to give.
    fn give_held_result(&mut self, id: NodeId, flow: Flow) {
        let (held, start) = (self.place(Mark::ByData, flow), self.label(id));
        let result = self.run_field(held, FieldType::Status, "Held");
        self.jump(start);
        self.add_way(Places::One(held), flow);
        self.op(Op::Let("result", Expr::Field(result)));
        self.op(Op::Leave(held));
        self.answer_if_finished(id, Expr::Local("result"), flow);
        self.put(start);
    }

    pub(super) fn interruptible(&mut self, id: NodeId, flow: Flow) {
        let outer = (mem::take(&mut self.draft.skips), mem::take(&mut self.draft.steps));
        self.node(id + 1, flow);
        (self.draft.skips, self.draft.steps) = outer;
    }

    /// Whether a node that an `uninterruptible` here would protect has skipped something.
    pub(super) fn is_unasked(&mut self) -> Expr<'t> {
        if let Some(&last) = self.draft.skips.last() {
            self.uses_flag(last);
        }
        Expr::Any(self.draft.skips.iter().copied().map(Expr::Flag).collect())
    }

    /// Lowers a child after whose `goes_on` another follows, unless `is_last` holds. If the child
    /// was protected, its parent waits a tick for that, at a place of the child's, which this gives.
    pub(super) fn step_that_may_wait(
        &mut self,
        child: NodeId,
        goes_on: Finished,
        is_last: Option<Expr<'t>>,
        flow: Flow,
    ) -> PlaceId {
        let flow = self.when_idle(child, flow);
        let (take, start) = (self.label(child), self.label(child - 1));
        let (resume, wait) = (self.label(child), self.label(child));
        self.jump(start);
        // Where no subtree protects, this lets the optimizer drop the test for the place.
        self.put(resume);
        self.leave_if(child, Expr::CanProtect, |this| this.jump(take));
        self.put(start);
        self.unless_protected(child, goes_on, flow, |this| this.jump(wait));

        let ended = self.place_beside(child, Mark::Ended, flow);
        self.add_way_to(Places::One(ended), resume, flow);
        self.put(wait);
        if let Some(is_last) = is_last {
            self.leave_if(child, is_last, |this| this.jump(flow.on(goes_on)));
        }
        self.op(Op::Enter(ended, Vec::new()));
        self.op(Op::Do(Self::tell("tell_wait", self.tree[child].parent, [])));
        self.jump(flow.running);
        self.put(take);
        self.op(Op::Leave(ended));
        self.answer(child, goes_on, flow);
        ended
    }

    /// Lowers the child. If it was protected as its tick began and ends with `goes_on`, does
    /// `instead`, which must leave.
    pub(super) fn unless_protected(
        &mut self,
        child: NodeId,
        goes_on: Finished,
        flow: Flow,
        instead: impl FnOnce(&mut Self),
    ) {
        self.with_flag(true, |this, flag| {
            // The flag is clear whenever no node is using it, so a resume can jump past this.
            let clear = Op::Set { target: Expr::Flag(flag), value: Expr::Bool(false) };
            let is_lane = this.layout.regions[this.region].owner != this.region;
            let (tick, mut instead) =
                (|this: &mut Self, flow| this.node(child, flow), Some(instead));
            this.draft.steps.push(flag);
            let write = |this: &mut Self, flow| {
                this.before_pause(child, flow, tick, is_lane.then(|| clear.clone()));
            };
            this.with_detours(child, flow, write, |this, status| {
                if let Some(instead) = instead.take_if(|_| status == goes_on) {
                    this.leave_if(child, Expr::WasProtected(flag), |this| {
                        this.op(clear.clone());
                        instead(this);
                    });
                } else {
                    this.op(clear.clone());
                }
            });
            this.draft.steps.pop();
        });
    }

    /// Calls `write`, whose code is skipped while the node is protected: see [`Self::land`].
    pub(super) fn skipping_if_protected(
        &mut self,
        id: NodeId,
        flow: Flow,
        write: impl FnOnce(&mut Self, Skip),
    ) {
        if !self.branches[id].may_protect {
            return write(self, Skip { flow, flag: None });
        }
        self.with_skip_flag(id, |this, flag| {
            let asks = this.label(id);
            this.leave_if(id, this.is_protected(id).negated(), |this| this.jump(asks));
            let flow = this.when_idle(id, flow);
            this.put(asks);
            write(this, Skip { flow, flag });
        });
    }

    /// Makes the skip lead here while the child runs. `skips_something` is false for a first child.
    pub(super) fn land(&mut self, skip: Skip, child: NodeId, skips_something: bool) {
        if !self.branches[child].may_protect {
            return;
        }
        let start = self.label(child - 1);
        self.jump(start);
        self.add_way(self.places(child), skip.flow);
        self.note_skip(skip.flag.filter(|_| skips_something));
        self.put(start);
    }

    /// Calls `write` with a cleared flag for [`Self::note_skip`], if a lane below the node needs it.
    pub(super) fn with_skip_flag(
        &mut self,
        id: NodeId,
        write: impl FnOnce(&mut Self, Option<usize>),
    ) {
        if !self.branches[id].protects_in_lanes {
            return write(self, None);
        }
        self.with_flag(false, |this, flag| {
            this.set(Expr::Flag(flag), Expr::Bool(false));
            this.draft.skips.push(flag);
            write(this, Some(flag));
            this.draft.skips.pop();
        });
    }

    pub(super) fn note_skip(&mut self, flag: Option<usize>) {
        if let Some(flag) = flag {
            self.set(Expr::Flag(flag), Expr::Bool(true));
        }
    }

    pub(super) fn is_protected(&self, id: NodeId) -> Expr<'t> {
        let mut protected = Protected::default();
        self.add_protection(id, &mut protected);
        Expr::IsProtected(self.region, protected)
    }

    pub(super) fn protection_of_region(&self, nodes: &Range<NodeId>) -> Option<Protected> {
        let mut protected = Protected::default();
        let next = |&top: &NodeId| Some(self.tree[top].end).filter(|&next| next < nodes.end);
        for top in iter::successors(Some(nodes.start), next) {
            self.add_protection(top, &mut protected);
        }
        (protected != Protected::default()).then_some(protected)
    }

    fn add_protection(&self, id: NodeId, protected: &mut Protected) {
        let (node, facts) = (&self.tree[id], self.tree[id].kind.facts());
        if !self.branches[id].may_protect {
            return;
        }
        if facts.protection == Protection::Gives {
            protected.always.push(self.places(id + 1));
        } else if is_called(self.tree, id)
            || facts.nesting == Nesting::Concurrent
            || node.operands.variable.is_some() && needs_lane(self.tree, id)
        {
            protected.if_inside.push(self.places(id));
        } else {
            node.children.iter().for_each(|&child| self.add_protection(child, protected));
        }
    }
}
