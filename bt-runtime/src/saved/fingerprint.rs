//! What the nodes of a generated tree are known by, as static data.

use super::earlier::Sums;
use crate::identity::{Hashes, fold, mix};

#[diagnostic::on_unimplemented(
    message = "this subtree cannot be saved or loaded",
    label = "it needs the same serde derives as the tree that holds it"
)]
pub trait Fingerprinted {
    const SUBTREES: &'static [Called];
    const FINGERPRINT: Fingerprint;
}

#[derive(Clone, Copy)]
pub struct Fingerprint {
    /// For each node as it is written. Its place there is its *row*.
    nodes: &'static [Hashes],
    subtrees: &'static [Called],
    pub(crate) parameters: [u32; 2],
    /// With those of its subtrees.
    pub(crate) sums: Sums,
    /// How many nodes it has, with those of its subtrees.
    size: usize,
}

/// One use of a subtree.
pub struct Called {
    row: usize,
    /// How many nodes the subtrees before it have.
    before: usize,
    tree: Fingerprint,
}

impl Called {
    pub const fn new(row: usize, tree: Fingerprint) -> Self {
        Self { row, before: 0, tree }
    }

    const fn through(&self) -> usize {
        self.before.saturating_add(self.tree.size)
    }
}

pub const fn number_calls<const N: usize>(mut calls: [Called; N]) -> [Called; N] {
    let mut at = 1;
    while at < N {
        calls[at].before = calls[at - 1].through();
        at += 1;
    }
    calls
}

/// Completes what the compiler gives for each row. Other `constants` as the tree's generic
/// arguments make each node another one.
#[allow(clippy::cast_possible_truncation)]
pub const fn hash_nodes<const N: usize>(
    bytes: &[u8],
    mut constants: &[u64],
    mut calls: &[Called],
) -> [Hashes; N] {
    let (mut nodes, mut arguments, mut row) = ([Hashes::NONE; N], 0, 0);
    while let [first, later @ ..] = constants {
        (arguments, constants) =
            (mix(mix(mix(arguments, 1), *first as u32), (*first >> 32) as u32), later);
    }
    while row < N {
        nodes[row] = Hashes::read(bytes, row).0;
        nodes[row].distinguish(arguments);
        row += 1;
    }
    while let [call, later @ ..] = calls {
        nodes[call.row].add_parameters(call.tree.parameters);
        nodes[call.row].add_child(call.tree.nodes[0]);
        calls = later;
    }
    while row > 1 {
        row -= 1;
        let child = nodes[row];
        nodes[Hashes::read(bytes, row).1].add_child(child);
    }
    nodes
}

impl Fingerprint {
    pub const fn new(
        nodes: &'static [Hashes],
        subtrees: &'static [Called],
        parameters: [u32; 2],
        mut sums: Sums,
    ) -> Self {
        let (mut rest, mut below) = (subtrees, 0);
        while let [call, later @ ..] = rest {
            (sums, below, rest) = (fold(sums, call.tree.sums), call.through(), later);
        }
        Self { nodes, subtrees, parameters, sums, size: nodes.len().saturating_add(below) }
    }

    /// Of the node with this number, in which the nodes of subtrees count.
    pub(crate) fn hashes(&self, id: usize) -> Hashes {
        let before = self.subtrees.partition_point(|call| call.row + call.before < id);
        let Some(call) = self.subtrees[..before].last() else { return self.nodes[id] };
        match id - (call.row + call.before + 1) {
            inner if inner < call.tree.size => call.tree.hashes(inner),
            _ => self.nodes[id - call.through()],
        }
    }
}
