//! The benchmark trees, each written once as data. Every contender is made from these.

mod errands;
mod source;

pub use errands::errands;

/// A node. The numbers in the leaves that act are indices of counters in the context.
#[derive(Clone)]
pub enum Node {
    /// True while sensor `.0` reads less than `.1`.
    Below(usize, u8),
    /// Counts, and succeeds on every fourth call.
    Step(usize),
    /// Counts, and is always Running.
    Forever(usize),
    /// A task, which counts ticks, starts and halts in three counters from this one on.
    Job(usize),
    /// A node with children.
    Composite(Kind, Vec<Node>),
}

/// The composites that the peers have too.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// `sequence`
    Sequence,
    /// `selector`
    Selector,
    /// `memory_sequence`
    MemorySequence,
    /// `memory_selector`
    MemorySelector,
}

use Kind::{MemorySelector, MemorySequence, Selector, Sequence};
use Node::{Below, Composite, Forever, Job, Step};

impl Node {
    /// The number of nodes, this one included.
    #[must_use]
    pub fn size(&self) -> usize {
        match self {
            Composite(_, children) => 1 + children.iter().map(Self::size).sum::<usize>(),
            _ => 1,
        }
    }
}

fn composite(kind: Kind, children: impl IntoIterator<Item = Node>) -> Node {
    Composite(kind, children.into_iter().collect())
}

fn guarded(sensor: usize, limit: u8, child: Node) -> Node {
    composite(Sequence, [Below(sensor, limit), child])
}

fn three_branches([attack, chase, patrol]: [Node; 3]) -> Node {
    let branches = [guarded(0, 25, attack), guarded(0, 60, chase), patrol];
    composite(Selector, branches)
}

/// Attack, else chase, else patrol.
#[must_use]
pub fn guard() -> Node {
    three_branches([0, 1, 2].map(Forever))
}

/// The guard, with tasks that have start and halt hooks.
#[must_use]
pub fn guard_tasks() -> Node {
    three_branches([0, 3, 6].map(Job))
}

/// A guarded plan that reads three sensors from `sensor` on and has five leaves that act.
fn plan(sensor: usize, leaf: impl Fn(usize) -> Node) -> Node {
    let option = |n: usize, limit| composite(MemorySequence, [Below(sensor + n, limit), leaf(n)]);
    let choice = composite(MemorySelector, [option(1, 35), option(2, 60), leaf(3)]);
    let steps = composite(MemorySequence, [leaf(0), choice, leaf(4)]);
    guarded(sensor, 15, steps)
}

/// Seven plans that preempt each other, and a fallback.
#[must_use]
pub fn squad() -> Node {
    let plans = (0..7).map(|k| plan(k, |n| Step(5 * k + n)));
    composite(Selector, plans.chain([Forever(35)]))
}

/// Six stages in order, each with four ways to do it. No memory is ever preempted.
#[must_use]
pub fn mission() -> Node {
    let stages = (0..6).map(|k| {
        let step = |n: usize| Step(6 * k + n);
        let attempt = |n: usize, limit, leaf| guarded(k + n, limit, step(leaf));
        let long_way = composite(MemorySequence, [attempt(1, 60, 1), attempt(2, 70, 2), step(3)]);
        let ways = [attempt(0, 30, 0), long_way, attempt(3, 50, 4), step(5)];
        composite(MemorySelector, ways)
    });
    composite(MemorySequence, stages.chain((36..39).map(Step)))
}

/// One `memory_sequence` of `leaves` leaves, which comes to rest on the last.
#[must_use]
pub fn wide(leaves: usize) -> Node {
    let last = leaves - 1;
    composite(MemorySequence, (0..last).map(Step).chain([Forever(last)]))
}

/// `levels` of `memory_sequence`, which come to rest on the innermost leaf.
#[must_use]
pub fn deep(levels: usize) -> Node {
    (0..levels)
        .rfold(Forever(levels), |inner, level| composite(MemorySequence, [Step(level), inner]))
}

/// Exactly `nodes` nodes of squad-like plans, in which every task and condition is distinct.
#[must_use]
pub fn campaign(nodes: usize) -> Node {
    let (below_root, plan_size) = (nodes - 1, plan(0, Job).size());
    let (plans, spare) = (below_root / plan_size, below_root % plan_size);
    let planned = (0..plans).map(|k| plan(3 * k, |n| Job(5 * k + n)));
    composite(Selector, planned.chain(jobs(5 * plans, spare)))
}

/// Exactly `nodes` nodes that run tasks in a row, from number `first` on.
fn jobs(first: usize, nodes: usize) -> Option<Node> {
    match nodes {
        0 => None,
        1 => Some(Job(first)),
        _ => Some(composite(MemorySequence, (first..).take(nodes - 1).map(Job))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_trees_have_the_sizes_that_the_docs_give() {
        assert_eq!([guard(), squad(), mission()].map(|tree| tree.size()), [8, 93, 100]);
        for nodes in [2, 14, 15, 16, 100, 400, 1000, 4000] {
            assert_eq!(campaign(nodes).size(), nodes);
        }
    }
}
