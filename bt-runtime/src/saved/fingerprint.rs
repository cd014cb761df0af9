//! What tells whether a save is of this tree. The compiler hashes each tree's own nodes, and this
//! adds its subtrees and its generic arguments. All of it is format.

use core::any::type_name;
use core::array;
use core::hash::Hasher;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

use super::Number;
use super::outline::{NodeHashes, Outline};
use crate::machine::storage::Machine;
use crate::shape::Node;

#[diagnostic::on_unimplemented(
    message = "this subtree cannot be saved or loaded",
    label = "it needs the same serde derives as the tree that holds it"
)]
pub trait Fingerprinted {
    const FINGERPRINT: Fingerprint;
}

#[derive(Clone, Copy)]
pub struct Fingerprint {
    /// Of the nodes and what their leaves do, without what gets tuned.
    shape: u64,
    pub(crate) wording: Wording,
    /// For each node as it is written, its [`NodeHashes`] in little-endian bytes.
    nodes: &'static [u8],
    /// How many nodes it has, with those of its subtrees.
    size: usize,
    /// With their numbers among `nodes`.
    subtrees: &'static [(u16, Self)],
}

/// Hashes of all that is written in the nodes, tuning included.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Wording {
    in_any_order: Number,
    in_order: Number,
}

impl Wording {
    /// Nodes that differ only in their tuning can trade places without a change of the shape.
    pub fn is_rearranged(self, other: Self) -> bool {
        self.in_any_order == other.in_any_order && self.in_order != other.in_order
    }
}

/// A hash of two hashes. `Hasher` is not `const`.
const fn chain(first: u64, second: u64) -> u64 {
    (first.rotate_left(23) ^ second).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// Adds the hashes of a tree's next subtree to its own.
pub(crate) const fn fold([shape, in_any_order, in_order]: [u64; 3], next: [u64; 3]) -> [u64; 3] {
    [chain(shape, next[0]), in_any_order.wrapping_add(next[1]), chain(in_order, next[2])]
}

#[cfg(feature = "files")]
pub(crate) fn no_arguments() -> u64 {
    FnvHasher::default().finish()
}

impl Fingerprint {
    pub const fn new(
        mut sums: [u64; 3],
        nodes: &'static [u8],
        subtrees: &'static [(u16, Self)],
    ) -> Self {
        let (mut rest, mut size) = (subtrees, nodes.len() / 8);
        while let [(_, next), later @ ..] = rest {
            sums = fold(sums, next.sums());
            size = size.saturating_add(next.size);
            rest = later;
        }
        let [shape, in_any_order, in_order] = sums;
        let (in_any_order, in_order) = (Number(in_any_order), Number(in_order));
        Self { shape, wording: Wording { in_any_order, in_order }, nodes, size, subtrees }
    }

    pub(crate) const fn sums(self) -> [u64; 3] {
        [self.shape, self.wording.in_any_order.0, self.wording.in_order.0]
    }

    /// Of the node with this number, in which the nodes of subtrees count.
    pub(crate) fn hashes(&self, id: usize) -> NodeHashes {
        let mut row = id;
        for (subtree_row, subtree) in self.subtrees {
            match row.checked_sub(usize::from(*subtree_row) + 1) {
                None => break,
                Some(inner) if inner < subtree.size => return subtree.hashes(inner),
                Some(_) => row -= subtree.size,
            }
        }
        let [work, wording] = [row * 8, row * 8 + 4]
            .map(|at| u32::from_le_bytes(array::from_fn(|byte| self.nodes[at + byte])));
        NodeHashes { work, wording }
    }

    /// The fingerprint of the whole tree `T`.
    pub(crate) fn of_root<T>(self) -> Number {
        Number(with_arguments(self.shape, type_name::<T>()))
    }
}

pub(crate) fn with_outline<M: Machine + Fingerprinted, T>(
    read: impl FnOnce(Outline<'_>) -> T,
) -> T {
    let fingerprint = M::FINGERPRINT;
    read(Outline {
        root: Node::new(M::TABLE, 0),
        arguments: with_arguments(FnvHasher::default().finish(), type_name::<M>()),
        hashes: &|id| fingerprint.hashes(id as usize),
    })
}

/// A tree's generic arguments are written in no tree, so they come from the name of its type,
/// without the modules and lifetimes that compilers print differently.
fn with_arguments(hash: u64, name: &str) -> u64 {
    let is_generic = name.ends_with('>');
    let (_, arguments) = name.split_once('<').filter(|_| is_generic).unwrap_or_default();
    let mut hasher = FnvHasher::with_key(hash);
    let paths =
        arguments.split(|letter: char| !letter.is_alphanumeric() && !"_:'-".contains(letter));
    for path in paths.filter(|path| !path.is_empty() && !matches!(*path, "'_" | "'static")) {
        hasher.write(path.rsplit("::").next().unwrap_or(path).as_bytes());
        hasher.write(b";");
    }
    hasher.finish()
}
