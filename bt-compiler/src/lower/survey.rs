//! What must be known of a branch before the code around it is written.

use bt_kinds::{Behavior, Children, Nesting, Operand, Protection, Start};

use crate::ir::Halting;
use crate::tree::{NodeId, Tree};

#[derive(Clone, Copy, Default)]
pub struct Branch {
    pub halting: Halting,
    /// Whether it may hold the nodes above it. Any subtree may.
    pub may_protect: bool,
    /// Whether it may start to protect them in one lane while another lane does.
    pub protects_in_lanes: bool,
}

/// For each node.
pub fn survey(tree: &Tree) -> Vec<Branch> {
    let mut all = vec![Branch::default(); tree.nodes.len()];
    for (id, node) in tree.nodes.iter().enumerate().rev() {
        let (facts, is_subtree) = (node.kind.facts(), node.operand() == Operand::Subtree);
        let children = node.children.iter().map(|&child| all[child]);
        let may_protect = is_subtree || children.clone().any(|child| child.may_protect);
        let in_lanes = is_subtree
            || facts.nesting == Nesting::Concurrent && may_protect
            || children.clone().any(|child| child.protects_in_lanes);
        let passes_on = facts.protection == Protection::AsItsChildren;
        all[id] = Branch {
            halting: children.map(|child| child.halting).fold(halting(tree, id), Halting::max),
            may_protect: facts.protection == Protection::Gives || passes_on && may_protect,
            protects_in_lanes: passes_on && in_lanes,
        };
    }
    all
}

/// Of the node alone.
fn halting(tree: &Tree, id: NodeId) -> Halting {
    match tree[id].kind.behavior() {
        Behavior::Subtree if tree[id].is_spliced() => Halting::Nothing,
        Behavior::Task
        | Behavior::Future
        | Behavior::Subtree
        | Behavior::Custom
        | Behavior::Variable(_)
        | Behavior::Finally
        | Behavior::Fresh => Halting::Hooks,
        Behavior::Act
        | Behavior::Running
        | Behavior::Wait
        | Behavior::Rounds { .. }
        | Behavior::ResumedRounds
        | Behavior::Uninterruptible => Halting::Report,
        Behavior::Cond
        | Behavior::Answer(_)
        | Behavior::Chain { .. }
        | Behavior::RandomOrder { .. }
        | Behavior::ScoredOrder
        | Behavior::Choice { .. }
        | Behavior::Parallel
        | Behavior::Race
        | Behavior::Map { .. }
        | Behavior::Timeout
        | Behavior::Cooldown
        | Behavior::Once
        | Behavior::Limit
        | Behavior::Interruptible => Halting::Nothing,
    }
}

/// Whether the node is ticked by a call, which holds on to the variables that it is lent.
pub fn is_called(tree: &Tree, id: NodeId) -> bool {
    let facts = tree[id].kind.facts();
    let shares_a_lane = facts.nesting == Nesting::Scope && facts.children != Children::One;
    shares_a_lane || matches!(tree[id].operand(), Operand::Subtree | Operand::Control)
}

/// Whether the node's child must be a lane, so that its places are apart from the node's variable.
///
/// That is so if a called node borrows the variable and may displace another node inside its scope.
/// No place can be left while something that it holds is borrowed.
pub fn needs_lane(tree: &Tree, id: NodeId) -> bool {
    let borrows_it = |&called: &NodeId| {
        let mut borrows = tree.borrows(tree.branch(called)).into_iter();
        borrows.any(|borrow| Some(borrow.variable) == tree[id].operands.variable)
    };
    let has_rivals = |&called: &NodeId| {
        tree.ancestors(called).take_while(|&above| above > id).any(|above| {
            tree[above].kind.facts().start == Start::FirstChildEachTick
                && tree[above].children.last().is_some_and(|&last| last > called)
        })
    };
    tree.branch(id)
        .filter(|&node| is_called(tree, node))
        .filter(has_rivals)
        .any(|it| borrows_it(&it))
}
