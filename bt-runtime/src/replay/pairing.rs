//! Which node of an edited tree is which, as far as the text of the two shapes tells.
//!
//! Saves and reloads pair only the nodes that have state, by hashes that a shape lacks. A recorder
//! needs every node, and leaves unpaired what it is unsure of.

use alloc::collections::BTreeMap;
use alloc::{vec, vec::Vec};

use crate::inspect::Node;

/// What a node is known by, from the surest to the loosest. Equal texts have equal numbers.
type Clues = [Option<usize>; 5];
/// The clue that has all that is written in a node's branch.
const EXACT: usize = 1;
/// The clue that has the kinds, functions and types in its branch. Up to here, a clue is enough to
/// find a node under another parent.
const WORK: usize = 2;

/// For each node of `old`, the node of `new` that it has become. Both are roots.
pub(super) fn pair(old: Node<'_>, new: Node<'_>) -> Vec<Option<u32>> {
    let mut numbers = BTreeMap::new();
    let roots = [old, new];
    let mut pairs = Pairs {
        roots,
        clues: roots.map(|root| clues(root, &mut numbers)),
        partners: roots.map(|root| vec![None; root.walk().len()]),
    };
    if (old.kind(), old.name()) == (new.kind(), new.name()) {
        pairs.pair_branches([0, 0]);
    }
    let movable = roots.map(|root| root.walk().filter(is_distinctive).map(Node::id).collect());
    for clue in 0..=WORK {
        for nodes in pairs.sharing(&movable, clue, 1) {
            pairs.pair_branches(nodes);
        }
    }
    let [targets, _] = pairs.partners;
    targets
}

/// A bare `running` that has gone here and one that has come there have nothing in common.
fn is_distinctive(node: &Node<'_>) -> bool {
    node.label().or(node.name()).or(node.parameter()).is_some() || node.walk().len() > 1
}

fn clues<'a>(
    root: Node<'a>,
    numbers: &mut BTreeMap<([&'a str; 5], Vec<Option<usize>>), usize>,
) -> Vec<Clues> {
    let mut all = vec![Clues::default(); root.walk().len()];
    for id in (0..root.describe().size).rev() {
        let (node, own) = (root.with_id(id), root.with_id(id).describe());
        let mut number = |[label, parameter, arm]: [&'a str; 3], below| {
            let (text, next) =
                ([own.kind.keyword(), own.name, label, parameter, arm], numbers.len());
            Some(*numbers.entry((text, below)).or_insert(next))
        };
        let below = |clue: usize| node.children().map(|child| all[child.index()][clue]).collect();
        let written = [own.label, own.parameter, own.arm];
        let labelled = number([own.label, "", ""], Vec::new());
        all[node.index()] = [
            node.label().and(labelled),
            number(written, below(EXACT)),
            number([""; 3], below(WORK)),
            number(written, Vec::new()),
            labelled,
        ];
    }
    all
}

/// Each array has the old tree's item, and then the new one's.
struct Pairs<'a> {
    roots: [Node<'a>; 2],
    clues: [Vec<Clues>; 2],
    partners: [Vec<Option<u32>>; 2],
}

impl Pairs<'_> {
    /// Pairs two nodes, and then their children as far down as they are alike.
    fn pair_branches(&mut self, tops: [u32; 2]) {
        let mut parents = Vec::from_iter(self.join(tops));
        while let Some(nodes) = parents.pop() {
            let children = [0, 1].map(|side| {
                self.roots[side].with_id(nodes[side]).children().map(Node::id).collect()
            });
            for clue in 0..Clues::default().len() {
                let alike = self.sharing(&children, clue, usize::MAX);
                parents.extend(alike.into_iter().filter_map(|nodes| self.join(nodes)));
            }
        }
    }

    /// Pairs two nodes and gives them back, unless one has a partner.
    fn join(&mut self, [old, new]: [u32; 2]) -> Option<[u32; 2]> {
        let [targets, sources] = &mut self.partners;
        let (target, source) = (&mut targets[old as usize], &mut sources[new as usize]);
        (target.is_none() && source.is_none()).then(|| {
            (*target, *source) = (Some(new), Some(old));
            [old, new]
        })
    }

    /// The unpaired nodes that share a clue, in order, if both trees have equally many and at most
    /// `most`.
    fn sharing(&self, nodes: &[Vec<u32>; 2], clue: usize, most: usize) -> Vec<[u32; 2]> {
        let mut groups = BTreeMap::<_, [Vec<u32>; 2]>::new();
        for (side, nodes) in nodes.iter().enumerate() {
            for &node in nodes.iter().filter(|&&node| self.partners[side][node as usize].is_none())
            {
                if let Some(number) = self.clues[side][node as usize][clue] {
                    groups.entry(number).or_default()[side].push(node);
                }
            }
        }
        let even =
            groups.into_values().filter(|[old, new]| old.len() == new.len() && old.len() <= most);
        even.flat_map(|[old, new]| old.into_iter().zip(new).map(<[u32; 2]>::from)).collect()
    }
}
