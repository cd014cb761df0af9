//! What the families of nodes write blocks and jumps with.

use std::mem;

use bt_kinds::Finished;

use super::survey::{Branch, survey};
use crate::ir::{
    Block, Code, Exit, Expr, Halting, Layout, Op, PlaceId, Placement, Places, RegionId, Staged,
    Target, Way,
};
use crate::tree::{NodeId, Tree};

/// How a node is joined to the code around it.
#[derive(Clone, Copy)]
pub struct Flow {
    pub success: Target,
    pub failure: Target,
    pub running: Target,
    /// The innermost scope around the node in its region.
    pub scope: Option<PlaceId>,
    /// What it takes to halt the later nodes of that scope that may be running meanwhile.
    pub rivals: Halting,
    /// The block that jumps straight to a running node, as long as its ancestors have nothing to
    /// do on the way down. Nested `memory_` nodes share one, so resuming is one jump at any depth.
    resume: Option<usize>,
}

impl Flow {
    /// For the top of a region.
    pub fn to(success: Target, failure: Target, running: Target) -> Self {
        Self { success, failure, running, scope: None, rivals: Halting::Nothing, resume: None }
    }

    pub fn on(self, status: Finished) -> Target {
        match status {
            Finished::Success => self.success,
            Finished::Failure => self.failure,
        }
    }

    pub fn with(self, status: Finished, target: Target) -> Self {
        match status {
            Finished::Success => Self { success: target, ..self },
            Finished::Failure => Self { failure: target, ..self },
        }
    }

    /// For a node that is reached in the same way whether or not it runs.
    pub fn without_resume(self) -> Self {
        Self { resume: None, ..self }
    }
}

pub struct Builder<'t> {
    pub tree: &'t Tree,
    pub layout: Layout<'t>,
    pub region: RegionId,
    /// For each node.
    pub branches: Vec<Branch>,
    /// Whether a save may be loaded into the tree.
    pub is_loadable: bool,
    /// The node that is being lowered.
    pub node: NodeId,
    /// The places of that node and of its ancestors, which get their numbers after those below them.
    pub unnumbered: Vec<PlaceId>,
    pub draft: Draft<'t>,
}

/// A function that is being written. Until it is finished, a `Target::Block` indexes `labels`.
#[derive(Default)]
pub struct Draft<'t> {
    code: Code<'t>,
    labels: Vec<Label>,
    /// Of the next block.
    ops: Vec<Op<'t>>,
    follows: Option<NodeId>,
    pub group: Option<PlaceId>,
    /// How many flags and tallies the nodes around the current one are using.
    flags: [usize; 2],
    tallies: usize,
    /// The flags of the nodes that an `uninterruptible` here would protect, each of which tells
    /// that its node has skipped something in this tick.
    pub skips: Vec<usize>,
    /// The flags of the children of sequences and selectors that it would protect, each of which
    /// tells that its child was protected as its tick began.
    pub steps: Vec<usize>,
}

struct Label {
    follows: NodeId,
    block: usize,
}

impl<'t> Builder<'t> {
    pub fn new(tree: &'t Tree, is_loadable: bool) -> Self {
        let layout = Layout {
            tree,
            regions: Vec::new(),
            places: Vec::new(),
            fields: Vec::new(),
            placements: vec![Placement::default(); tree.nodes.len()],
            variables: vec![None; tree.variables.len()],
        };
        let (branches, unnumbered, draft) = (survey(tree), Vec::new(), Draft::default());
        Self { tree, layout, region: 0, branches, is_loadable, node: 0, unnumbered, draft }
    }

    /// The function that `write` writes, given a flow that returns from it.
    pub fn function(&mut self, write: impl FnOnce(&mut Self, Flow)) -> Code<'t> {
        let own = Draft { flags: [1, 0], skips: vec![0], ..Draft::default() };
        let outer = mem::replace(&mut self.draft, own);
        let [success, failure] = [Finished::Success, Finished::Failure].map(Target::Finish);
        write(self, Flow::to(success, failure, Target::Pause));
        let Draft { mut code, labels, .. } = mem::replace(&mut self.draft, outer);
        for label in code.blocks.iter_mut().flat_map(|block| block.exit.blocks_mut()) {
            *label = labels[*label].block;
        }
        code
    }

    /// Calls `write` with a flag that nothing around it is using. Those for steps are the odd ones,
    /// which are kept clear.
    pub fn with_flag(&mut self, is_for_step: bool, write: impl FnOnce(&mut Self, usize)) {
        let sort = usize::from(is_for_step);
        let flag = 2 * self.draft.flags[sort] + sort;
        self.uses_flag(flag);
        self.draft.flags[sort] += 1;
        write(self, flag);
        self.draft.flags[sort] -= 1;
    }

    pub fn uses_flag(&mut self, flag: usize) {
        self.draft.code.flags = self.draft.code.flags.max(flag + 1);
    }

    /// Calls `write` with a tally that nothing around it is using.
    pub fn with_tally(&mut self, write: impl FnOnce(&mut Self, Expr<'t>)) {
        self.draft.tallies += 1;
        self.draft.code.tallies = self.draft.code.tallies.max(self.draft.tallies);
        write(self, Expr::Tally(self.draft.tallies - 1));
        self.draft.tallies -= 1;
    }

    /// A target that is yet to be [`put`](Self::put), somewhere after the node `follows`.
    pub fn label(&mut self, follows: NodeId) -> Target {
        self.draft.labels.push(Label { follows, block: 0 });
        Target::Block(self.draft.labels.len() - 1)
    }

    /// Makes the label lead to what is written next.
    pub fn put(&mut self, label: Target) {
        if !self.draft.ops.is_empty() {
            self.jump(label);
        }
        if let Target::Block(label) = label {
            let label = &mut self.draft.labels[label];
            label.block = self.draft.code.blocks.len();
            self.draft.follows.get_or_insert(label.follows);
        }
    }

    pub fn op(&mut self, op: Op<'t>) {
        self.draft.ops.push(op);
    }

    pub fn ops(&mut self, ops: impl IntoIterator<Item = Op<'t>>) {
        self.draft.ops.extend(ops);
    }

    pub fn set(&mut self, target: Expr<'t>, value: Expr<'t>) {
        self.op(Op::Set { target, value });
    }

    /// Ends the block.
    pub fn exit(&mut self, exit: Exit<'t>) {
        let (ops, follows) = (mem::take(&mut self.draft.ops), self.draft.follows.take());
        self.draft.code.blocks.push(Block {
            node: self.node,
            follows: follows.unwrap_or(0),
            group: self.draft.group,
            staged: Staged::default(),
            ops,
            exit,
            is_inlined: false,
        });
    }

    pub fn jump(&mut self, target: Target) {
        self.exit(Exit::Jump(target));
    }

    /// Ends the block and goes on with the next. Gives the block, for [`Self::append`].
    pub fn end_block(&mut self) -> usize {
        let next = self.label(self.node);
        self.jump(next);
        self.put(next);
        self.draft.code.blocks.len() - 1
    }

    /// Ends the block if it has operations.
    pub fn end_ops(&mut self) {
        if !self.draft.ops.is_empty() {
            self.end_block();
        }
    }

    pub fn append(&mut self, block: usize, ops: Vec<Op<'t>>) {
        self.draft.code.blocks[block].ops.extend(ops);
    }

    /// Ends the block with a stand-in for the exit that [`Self::replace_exit`] gives it.
    pub fn exit_later(&mut self) -> usize {
        self.jump(Target::Pause);
        self.draft.code.blocks.len() - 1
    }

    pub fn replace_exit(&mut self, block: usize, exit: Exit<'t>) {
        self.draft.code.blocks[block].exit = exit;
    }

    /// Does `then`, which must leave, if the condition holds. Otherwise goes on.
    pub fn leave_if(&mut self, id: NodeId, condition: Expr<'t>, then: impl FnOnce(&mut Self)) {
        let (yes, no) = (self.label(id), self.label(id));
        self.exit(Exit::Branch { condition, yes, no });
        self.put(yes);
        then(self);
        self.put(no);
    }

    pub fn follow(&mut self, status: Expr<'t>, flow: Flow) {
        let Flow { success, failure, running, .. } = flow;
        self.exit(Exit::Status { status, success, failure, running });
    }

    /// Calls `write` with a flow whose results first do what `detour` gives for them.
    pub fn with_detours(
        &mut self,
        id: NodeId,
        flow: Flow,
        write: impl FnOnce(&mut Self, Flow),
        mut detour: impl FnMut(&mut Self, Finished),
    ) {
        let inner = Flow { success: self.label(id), failure: self.label(id), ..flow };
        write(self, inner);
        for status in [Finished::Success, Finished::Failure] {
            self.put(inner.on(status));
            detour(self, status);
            self.jump(flow.on(status));
        }
    }

    /// Calls `write` with a flow whose Running first does the operations.
    pub fn before_pause(
        &mut self,
        id: NodeId,
        flow: Flow,
        write: impl FnOnce(&mut Self, Flow),
        ops: impl IntoIterator<Item = Op<'t>>,
    ) {
        let running = self.label(id);
        write(self, Flow { running, ..flow });
        self.put(running);
        self.ops(ops);
        self.jump(flow.running);
    }

    /// Ends the node with a status that is its own, and not its last child's.
    pub fn answer(&mut self, id: NodeId, status: Finished, flow: Flow) {
        self.op(Op::Report(id, Some(status)));
        self.jump(flow.on(status));
    }

    /// Has the node answer Running, at a place that has begun.
    pub fn pause(&mut self, id: NodeId, flow: Flow) {
        self.op(Op::Report(id, None));
        self.op(Op::Commit(self.region));
        self.jump(flow.running);
    }

    /// Has the node answer Running, at a place without data that has not begun.
    pub fn pause_at(&mut self, id: NodeId, place: PlaceId, flow: Flow) {
        self.op(Op::Report(id, None));
        self.op(Op::TakeOver(place));
        self.jump(flow.running);
    }

    pub fn halt(&mut self, places: Places, except: Option<Places>, halting: Halting, flow: Flow) {
        if halting != Halting::Nothing {
            self.mark_halts_in(flow.scope);
            self.op(Op::Halt { places, except, scope: flow.scope, halting });
        }
    }

    /// The node's operand. The checker has seen to it that there is one.
    pub fn value(&self, id: NodeId) -> Expr<'t> {
        self.tree[id].value().map_or(Expr::Number(0), |value| Expr::Value(id, value))
    }

    /// Calls a function of `machine/readings.rs`, which tells an observer a value of the node.
    pub fn tell<const N: usize>(
        function: &'static str,
        id: NodeId,
        values: [Expr<'t>; N],
    ) -> Expr<'t> {
        Expr::Call(function, [Expr::Watch, Expr::Number(id)].into_iter().chain(values).collect())
    }

    /// Tells an observer that the node's count is `count + more`.
    pub fn tell_count(&mut self, id: NodeId, count: Expr<'t>, more: usize) {
        let tell = Self::tell("tell_count", id, [count, Expr::Number(more)]);
        self.op(Op::If(Expr::call("is_observed", [Expr::Watch]), vec![Op::Do(tell)]));
    }

    /// The places of the node and of those below it.
    pub fn places(&self, id: NodeId) -> Places {
        Places::Of(self.tree.branch(id))
    }
}

/// How a running node is reached. A node that calls none of these passes the flow on, and its code
/// before the child is skipped while that runs.
impl Builder<'_> {
    /// The node has something to do at each tick, from here on.
    pub fn resume_here(&mut self, id: NodeId, flow: Flow) -> Flow {
        self.add_way(self.places(id), flow);
        flow.without_resume()
    }

    /// The code from here on is only for an idle node, up to the next of the flow's ways.
    pub fn when_idle(&mut self, id: NodeId, flow: Flow) -> Flow {
        if flow.resume.is_some() {
            return flow;
        }
        let (block, otherwise) = (self.draft.code.blocks.len(), self.label(id));
        let (region, ways) = (self.region, Vec::new());
        self.exit(Exit::Resume { region, ways, otherwise, is_full_table: false });
        self.put(otherwise);
        Flow { resume: Some(block), ..flow }
    }

    /// Makes the flow's resume lead here when one of the places runs.
    pub fn add_way(&mut self, places: Places, flow: Flow) {
        if flow.resume.is_some() {
            let target = self.label(self.node.saturating_sub(1));
            self.put(target);
            self.add_way_to(places, target, flow);
        }
    }

    pub fn add_way_to(&mut self, places: Places, target: Target, flow: Flow) {
        let exit = flow.resume.map(|resume| &mut self.draft.code.blocks[resume].exit);
        if let Some(Exit::Resume { ways, .. }) = exit {
            ways.push(Way { places, target });
        }
    }

    /// Makes a resume from the place leave it, and go on as an idle node does from here.
    pub fn restart_from(&mut self, id: NodeId, place: PlaceId, flow: Flow) {
        let start = self.label(id);
        self.jump(start);
        self.add_way(Places::One(place), flow);
        self.op(Op::Leave(place));
        self.put(start);
    }
}
