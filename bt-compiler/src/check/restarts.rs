//! The warning about a child that starts again at every tick, ahead of one that needs to last.

use std::collections::HashMap;

use bt_kinds::{Kind, Operand, Start};

use crate::diagnostics::Diagnostics;
use crate::tree::{Node, NodeId, Tree};

/// What the warning needs to know of the named trees of one call, to see through them as subtrees.
#[derive(Default)]
pub struct KnownTrees(HashMap<String, Work>);

#[derive(Clone, Copy, PartialEq)]
struct Work {
    /// The leaf that it starts without asking anything first.
    starts: Option<Kind>,
    /// Whether it holds any leaf that lasts.
    lasts: bool,
}

impl KnownTrees {
    pub fn new(trees: &[(String, &Tree)]) -> Self {
        let mut known = Self::default();
        // Each round sees through one more level of subtrees.
        for _ in trees {
            let mut has_changed = false;
            for (name, tree) in trees {
                let starts = known.unguarded_start(tree, 0).map(|(_, leaf)| leaf);
                let work =
                    Work { starts, lasts: tree.nodes.iter().any(|node| known.work(node).lasts) };
                has_changed |= known.0.insert(name.clone(), work) != Some(work);
            }
            if !has_changed {
                break;
            }
        }
        known
    }

    /// Of the node itself, its children aside.
    fn work(&self, node: &Node) -> Work {
        let lasts = node.kind.facts().start == Start::Work;
        let own = Work { starts: lasts.then_some(node.kind), lasts };
        if node.operand() != Operand::Subtree {
            return own;
        }
        node.name().split('<').next().and_then(|name| self.0.get(name)).copied().unwrap_or(own)
    }

    pub fn warn_of_restarts(
        &self,
        tree: &Tree,
        parent: &Node,
        children: &[NodeId],
        diagnostics: &mut Diagnostics,
    ) {
        let lasts = |&child: &NodeId| tree.branch(child).any(|id| self.work(&tree[id]).lasts);
        let earlier = &children[..children.iter().rposition(lasts).unwrap_or(0)];
        // One mend cures them all, so one warning will do.
        if let Some((node, leaf)) =
            earlier.iter().find_map(|&child| self.unguarded_start(tree, child))
        {
            let parent = parent.kind;
            let this = if node.kind == leaf {
                format!("this `{leaf}`")
            } else {
                format!("the first `{leaf}` of this subtree")
            };
            let message = format!(
                "the `{parent}` starts {this} again at every tick, so a later one never \
                 lasts more than a tick: use `memory_{parent}`, or guard this one with a `cond`"
            );
            diagnostics.warn(node.span, "RESTART_TRAP", &message);
        }
    }

    /// The leaf that a fresh tick of the node starts without asking anything first, and the node
    /// that is or holds that leaf.
    fn unguarded_start<'t>(&self, tree: &'t Tree, id: NodeId) -> Option<(&'t Node, Kind)> {
        let node = &tree[id];
        let mut starts = node.children.iter().map(|&child| self.unguarded_start(tree, child));
        match node.kind.facts().start {
            Start::Work | Start::Guarded => Some((node, self.work(node).starts?)),
            // Choosing is a guard, unless every choice starts one.
            Start::AnyChild => starts.reduce(|first, next| next.and(first))?,
            Start::FirstChild | Start::FirstChildEachTick => starts.next()?,
        }
    }
}
