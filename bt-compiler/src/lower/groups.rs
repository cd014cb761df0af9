//! `parallel`, `race` and `custom`, each of whose children is a lane.

use bt_kinds::Finished::{self, Failure, Success};

use super::builder::{Builder, Flow};
use crate::ir::{
    Check, Content, Exit, Expr, FieldType, Mark, Op, PlaceId, Places, RegionId, Target,
};
use crate::tree::NodeId;

impl<'t> Builder<'t> {
    pub(super) fn parallel(&mut self, id: NodeId, flow: Flow) {
        let (place, needed) = (self.place(Mark::Throughout, flow), self.tree[id].value());
        self.layout.places[place].checks = vec![Check::AllLanesTicked, Check::Undecided(needed)];
        self.group(id, place, Vec::new(), flow, |this, flow| match needed {
            None => this.until_all_succeed(id, place, flow),
            Some(_) => this.with_tally(|this, tally| this.until_decided(id, place, &tally, flow)),
        });
    }

    fn until_all_succeed(&mut self, id: NodeId, place: PlaceId, flow: Flow) {
        self.with_flag(false, |this, goes_on| {
            let [clear, set] = [false, true]
                .map(|to| Op::Set { target: Expr::Flag(goes_on), value: Expr::Bool(to) });
            this.op(clear);
            this.lanes_with_results(id, place, Some(&set), |this, status, next| {
                this.jump(if status == Success { next } else { flow.failure });
            });
            this.exit(Exit::Branch {
                condition: Expr::Flag(goes_on),
                yes: flow.running,
                no: flow.success,
            });
        });
    }

    fn until_decided(&mut self, id: NodeId, place: PlaceId, tally: &Expr<'t>, flow: Flow) {
        let count = |status| Expr::call("Tally::count", [tally.clone().borrowed(), status]);
        let children = Expr::Number(self.tree[id].children.len());
        self.set(tally.clone(), Expr::call("Tally::new", [self.value(id), children]));
        // The lanes are not known yet, so their earlier results are counted in a block of its own.
        let earlier = self.end_block();
        self.lanes_with_results(id, place, None, |this, status, next| {
            this.follow(count(Expr::Status(status)), Flow::to(flow.success, flow.failure, next));
        });
        self.jump(flow.running);
        let result =
            |&lane: &RegionId| Op::Do(count(Expr::call("lane_result", [Expr::Lane(lane)])));
        let counts = self.layout.places[place].lanes.iter().map(result).collect();
        self.append(earlier, counts);
    }

    /// Ticks each lane that has no result yet. `after` follows a new one, and must leave: if the
    /// node goes on, to the target that it is given.
    fn lanes_with_results(
        &mut self,
        id: NodeId,
        place: PlaceId,
        if_running: Option<&Op<'t>>,
        mut after: impl FnMut(&mut Self, Finished, Target),
    ) {
        for &child in &self.tree[id].children {
            let next = self.label(child);
            self.lane(place, child, |this| {
                let own = Flow::to(this.label(child), this.label(child), this.label(child));
                let results = [Success, Failure]
                    .map(|status| (status, this.place_beside(child, Mark::Result(status), own)));
                let own = this.when_idle(child, own);
                // So that a lane that runs is found by the first comparison.
                this.op(Op::Do(Expr::call("rarely", [])));
                let has_result = Expr::call("has_result", [Expr::Lane(this.region)]);
                this.leave_if(child, has_result, |this| this.jump(next));
                this.node(child, own);
                for (status, result) in results {
                    this.put(own.on(status));
                    this.return_to(id);
                    this.op(Op::Enter(result, Vec::new()));
                    after(this, status, next);
                }
                this.put(own.running);
                this.ops(if_running.cloned());
                this.return_to(id);
            });
            self.put(next);
        }
    }

    pub(super) fn race(&mut self, id: NodeId, flow: Flow) {
        let place = self.place(Mark::Throughout, flow);
        self.layout.places[place].checks.push(Check::AllLanesTicked);
        self.group(id, place, Vec::new(), flow, |this, flow| {
            for &child in &this.tree[id].children {
                let next = this.label(child);
                let own = Flow::to(flow.success, flow.failure, next);
                this.lane(place, child, |this| this.node(child, own));
                this.put(next);
                this.return_to(id);
            }
            this.jump(flow.running);
        });
    }

    pub(super) fn custom(&mut self, id: NodeId, flow: Flow) {
        let place = self.place(Mark::Throughout, flow);
        let is_made = self.tree[id].value().is_some_and(|value| value.function().is_some());
        let value_type = if is_made {
            FieldType::User.optional()
        } else {
            FieldType::Lazy(Box::new(FieldType::User))
        };
        let field = self.field(value_type, "Control");
        self.layout.places[place].memory.push(Content::Field(field));
        self.memory().push(Content::Lanes(place));
        for &child in &self.tree[id].children {
            let nodes = self.tree.branch(child);
            self.called_region(Some(place), nodes, |this, flow| this.node(child, flow));
        }
        let flow = self.when_idle(id, flow);
        self.op(Op::Do(Expr::call("note_effect", [Expr::Watch])));
        self.group(id, place, Vec::new(), flow, |this, flow| {
            let make = Box::new(this.value(id));
            let tick = this.tick_inside(place, Expr::TickControl { place, field, make });
            this.follow(tick, flow);
        });
        let end = Op::LeaveAfter(place, vec![Op::HaltControl(place, field)]);
        self.layout.places[place].halt = vec![Op::HaltInside(place), end];
    }

    /// Gives the place lanes, and begins it with `values`. `tick` writes what it does with them.
    pub(super) fn group(
        &mut self,
        id: NodeId,
        place: PlaceId,
        values: Vec<Expr<'t>>,
        flow: Flow,
        tick: impl FnOnce(&mut Self, Flow),
    ) {
        self.hold(place, Content::Lanes(place));
        self.layout.places[place].halt = vec![Op::HaltInside(place), Op::Leave(place)];
        let flow = self.when_idle(id, flow);
        self.op(Op::Begin(place, values));
        self.resume_protector(id, Places::One(place), flow);
        self.op(Op::Reach(id));
        let tick = |this: &mut Self, flow| this.open(place, |this| tick(this, flow));
        let tick = |this: &mut Self, flow| {
            this.before_pause(id, flow, tick, [Op::Report(id, None), Op::Commit(this.region)]);
        };
        self.with_detours(id, flow, tick, |this, status| {
            let needs_all = this.layout.places[place]
                .checks
                .iter()
                .any(|it| matches!(it, Check::Undecided(None)));
            this.while_open(place, |this| {
                this.return_to(id);
                if !(needs_all && status == Success) {
                    this.op(Op::ReadAgain);
                    this.op(Op::HaltInside(place));
                }
            });
            this.op(Op::Leave(place));
            this.op(Op::Report(id, Some(status)));
        });
    }

    /// Calls `write` for the code of the place's lanes.
    pub(super) fn open(&mut self, place: PlaceId, write: impl FnOnce(&mut Self)) {
        self.while_open(place, |this| {
            this.op(Op::Open(place));
            write(this);
        });
    }

    fn while_open(&mut self, place: PlaceId, write: impl FnOnce(&mut Self)) {
        self.end_ops();
        let outer = self.draft.group.replace(place);
        write(self);
        self.end_ops();
        self.draft.group = outer;
    }

    pub(super) fn tick_inside(&mut self, place: PlaceId, tick: Expr<'t>) -> Expr<'t> {
        Expr::TickInside { place, is_unasked: Box::new(self.is_unasked()), tick: Box::new(tick) }
    }

    /// Tells an observer that a lane has answered, and that the node's own answer may be another.
    fn return_to(&mut self, id: NodeId) {
        self.op(Op::Do(Self::tell("Watch::return_to", id, [])));
    }
}
