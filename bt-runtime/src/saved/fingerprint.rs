//! What tells whether a save is of this tree. The compiler hashes each tree's own nodes, and this
//! adds its subtrees and its generic arguments. All of it is format.

use core::any::type_name;
use core::hash::Hasher;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

use super::Number;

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
    pub(super) wording: Wording,
}

/// Hashes of all that is written in the nodes, tuning included.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Wording {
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

impl Fingerprint {
    pub const fn new(shape: u64, in_any_order: u64, in_order: u64) -> Self {
        let (in_any_order, in_order) = (Number(in_any_order), Number(in_order));
        let wording = Wording {
            in_any_order,
            in_order,
        };
        Self { shape, wording }
    }

    #[must_use]
    pub const fn with(self, subtrees: &[Self]) -> Self {
        let (mut all, mut rest) = (self, subtrees);
        while let [next, later @ ..] = rest {
            all = Self::new(
                chain(all.shape, next.shape),
                all.wording
                    .in_any_order
                    .0
                    .wrapping_add(next.wording.in_any_order.0),
                chain(all.wording.in_order.0, next.wording.in_order.0),
            );
            rest = later;
        }
        all
    }

    /// The fingerprint of the whole tree `T`. Its generic arguments are written in no tree, so
    /// they come from its type, without the modules and lifetimes that compilers print differently.
    pub(super) fn of_root<T>(self) -> Number {
        let name = type_name::<T>();
        let is_generic = name.ends_with('>');
        let (_, arguments) = name
            .split_once('<')
            .filter(|_| is_generic)
            .unwrap_or_default();
        let mut hasher = FnvHasher::with_key(self.shape);
        let paths =
            arguments.split(|letter: char| !letter.is_alphanumeric() && !"_:'-".contains(letter));
        for path in paths.filter(|path| !path.is_empty() && !matches!(*path, "'_" | "'static")) {
            hasher.write(path.rsplit("::").next().unwrap_or(path).as_bytes());
            hasher.write(b";");
        }
        Number(hasher.finish())
    }
}
