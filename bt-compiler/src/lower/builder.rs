//! What the families of nodes write blocks and jumps with.

use std::mem;
use std::ops::Range;

use super::protection::may_protect;
use crate::ir::{Block, Code, Exit, Expr, Halting, Layout, Op, Placement, RegionId, Target, Way};
use crate::tree::{Finished, NodeId, Tree};

/// How a node is joined to the code around it.
#[derive(Clone, Copy)]
pub struct Flow {
    pub success: Target,
    pub failure: Target,
    /// The block that jumps straight to a running node, as long as its ancestors have nothing to
    /// do on the way down. Nested `memory_` nodes share one, so resuming is one jump at any depth.
    resume: Option<usize>,
}

impl Flow {
    pub fn to(success: Target, failure: Target) -> Self {
        Self { success, failure, resume: None }
    }

    /// Whether a running node is reached by a jump past the code before it.
    pub fn resumes_directly(self) -> bool {
        self.resume.is_some()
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
}

pub struct Builder<'t> {
    pub tree: &'t Tree,
    pub layout: Layout<'t>,
    pub region: RegionId,
    /// For each node.
    pub may_protect: Vec<bool>,
    draft: Draft<'t>,
}

/// Code that is being written. Until it is finished, a `Target::Block` indexes `labels`.
#[derive(Default)]
struct Draft<'t> {
    blocks: Vec<Block<'t>>,
    labels: Vec<Label>,
    /// Of the next block.
    ops: Vec<Op<'t>>,
    follows: Option<NodeId>,
}

struct Label {
    follows: NodeId,
    block: usize,
}

impl<'t> Builder<'t> {
    pub fn new(tree: &'t Tree) -> Self {
        let placements = vec![Placement::default(); tree.nodes.len()];
        let layout = Layout {
            tree,
            regions: Vec::new(),
            groups: Vec::new(),
            fields: Vec::new(),
            placements,
        };
        Self { tree, layout, region: 0, may_protect: may_protect(tree), draft: Draft::default() }
    }

    /// The code that `write` writes, given a flow that ends the tick.
    pub fn code(&mut self, write: impl FnOnce(&mut Self, Flow)) -> Code<'t> {
        let outer = mem::take(&mut self.draft);
        write(self, Flow::to(Target::Finish(Finished::Success), Target::Finish(Finished::Failure)));
        let Draft { mut blocks, labels, .. } = mem::replace(&mut self.draft, outer);
        for target in blocks.iter_mut().flat_map(|block| block.exit.targets_mut()) {
            if let Target::Block(label) = target {
                *label = labels[*label].block;
            }
        }
        Code { blocks, parts: Vec::new() }
    }

    /// A target that is yet to be [`put`](Self::put), somewhere after the node `follows`.
    pub fn label(&mut self, follows: NodeId) -> Target {
        self.draft.labels.push(Label { follows, block: 0 });
        Target::Block(self.draft.labels.len() - 1)
    }

    /// Makes the label lead to what is written next.
    pub fn put(&mut self, label: Target) {
        if !self.draft.ops.is_empty() {
            self.exit(Exit::Jump(label));
        }
        if let Target::Block(label) = label {
            let label = &mut self.draft.labels[label];
            label.block = self.draft.blocks.len();
            self.draft.follows.get_or_insert(label.follows);
        }
    }

    pub fn op(&mut self, op: Op<'t>) {
        self.draft.ops.push(op);
    }

    /// Ends the block.
    pub fn exit(&mut self, exit: Exit<'t>) {
        let (ops, follows) = (mem::take(&mut self.draft.ops), self.draft.follows.take());
        self.draft.blocks.push(Block {
            follows: follows.unwrap_or(0),
            ops,
            exit,
            is_inlined: false,
        });
    }

    /// Does `then`, which must leave, if the condition holds. Otherwise goes on.
    pub fn leave_if(&mut self, id: NodeId, condition: Expr<'t>, then: impl FnOnce(&mut Self)) {
        let (yes, no) = (self.label(id), self.label(id));
        self.exit(Exit::Branch { condition, yes, no });
        self.put(yes);
        then(self);
        self.put(no);
    }

    /// Follows `flow` if the status is finished, and goes on if it is Running.
    pub fn leave_if_finished(&mut self, id: NodeId, status: Expr<'t>, flow: Flow) {
        let running = self.label(id);
        self.exit(Exit::Status { status, success: flow.success, failure: flow.failure, running });
        self.put(running);
    }

    /// Calls `write` with a flow whose exits first do what `detour` gives for their status.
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
            self.exit(Exit::Jump(flow.on(status)));
        }
    }

    /// Ends the node with a status that is its own, and not its last child's.
    pub fn answer(&mut self, id: NodeId, status: Finished, flow: Flow) {
        self.op(Op::Report(id, Some(status)));
        self.exit(Exit::Jump(flow.on(status)));
    }

    /// Ends the tick with Running at the node, which is a place that has yet to take over.
    pub fn rest(&mut self, id: NodeId) {
        self.op(Op::Report(id, None));
        self.op(Op::TakeOver(id));
        self.pause(id);
    }

    pub fn pause(&mut self, node: NodeId) {
        self.exit(Exit::Pause(node));
    }

    pub fn halt(&mut self, nodes: Range<NodeId>, except: Range<NodeId>) {
        self.op(Op::Halt { nodes, except, halting: Halting::Nothing });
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
        self.op(Op::Do(Self::tell("tell_count", id, [count, Expr::Number(more)])));
    }

    pub fn is_running(&self, id: NodeId) -> Expr<'t> {
        Expr::IsRunning(vec![self.tree.branch(id)])
    }
}

/// How a running node is reached. A node that does neither of the first two passes the flow on,
/// and its code before the child is skipped while that runs.
impl Builder<'_> {
    /// The node has something to do at each tick, from here on.
    pub fn resume_here(&mut self, id: NodeId, flow: Flow) -> Flow {
        self.add_way(self.tree.branch(id), flow);
        Flow { resume: None, ..flow }
    }

    /// The node's code up to its children is only for an idle node.
    pub fn resume_at_child(&mut self, id: NodeId, flow: Flow) -> Flow {
        if flow.resume.is_some() {
            return flow;
        }
        let (block, otherwise) = (self.draft.blocks.len(), self.label(id));
        self.exit(Exit::Resume { ways: Vec::new(), otherwise, is_full_table: false });
        self.put(otherwise);
        Flow { resume: Some(block), ..flow }
    }

    /// Makes the flow's resume lead here when the place of one of `nodes` runs.
    pub fn add_way(&mut self, nodes: Range<NodeId>, flow: Flow) {
        let Some(resume) = flow.resume else {
            return;
        };
        let target = self.label(nodes.start.saturating_sub(1));
        self.put(target);
        if let Exit::Resume { ways, .. } = &mut self.draft.blocks[resume].exit {
            ways.push(Way { nodes, target });
        }
    }
}
