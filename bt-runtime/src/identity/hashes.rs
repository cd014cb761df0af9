//! What a node is known by. These hashes are in saves, so they must never change.

use core::hash::Hasher;

use fnv::FnvHasher;

/// The compiler gives those of each node alone. Its children are added here, since some are in
/// subtrees that the compiler cannot see.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Hashes {
    /// Of its kind, its types and the function that does its work. Another makes another node.
    pub(crate) own: u32,
    /// For a variable or the parameters of a subtree, their names in one half and their uses in the
    /// other. For a task, a control or a clean-up, all that is written in it. For a `repeat`, `retry`
    /// or `parallel`, its count if that is known. Otherwise 0.
    pub(crate) holds: u32,
    /// Of the `own` of all nodes below it.
    pub(crate) work: u32,
    /// Of the labels, names of variables and subtrees, and functions that only ask, in its branch.
    pub(crate) names: u32,
    /// Of all that its branch does, values too.
    pub(crate) exact: u32,
}

/// A hash of two hashes, in 28 bits. A `second` of 0 stands for nothing, and changes nothing.
pub const fn mix(first: u32, second: u32) -> u32 {
    const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
    let both = ((first as u64) << 32 | second as u64).wrapping_mul(ODD);
    if second == 0 { first } else { ((both ^ both >> 32).wrapping_mul(ODD) >> 36) as u32 }
}

/// Leaves out spaces, which rustfmt adds and drops. That of no text is 0.
#[allow(clippy::cast_possible_truncation)]
pub fn hash_text(text: &str) -> u32 {
    let mut hasher = FnvHasher::default();
    text.split_whitespace().for_each(|word| hasher.write(word.as_bytes()));
    if text.is_empty() { 0 } else { mix((hasher.finish() >> 32) as u32, hasher.finish() as u32) }
}

const fn number(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}

impl Hashes {
    pub(crate) const NONE: Self = Self { own: 0, holds: 0, work: 0, names: 0, exact: 0 };

    /// Those of one node in the compiler's bytes, and the row of its parent.
    pub(crate) const fn read(bytes: &[u8], row: usize) -> (Self, usize) {
        let at = row * 20;
        let (own, holds) = (number(bytes, at), number(bytes, at + 4));
        let (names, exact) = (number(bytes, at + 8), number(bytes, at + 12));
        (Self { own, holds, work: 0, names, exact }, number(bytes, at + 16) as usize)
    }

    /// Adds something that makes it another node.
    pub(crate) const fn distinguish(&mut self, by: u32) {
        (self.own, self.exact) = (mix(self.own, by), mix(self.exact, by));
    }

    /// Adds to a `subtree` what the compiler gives for the parameters of that tree.
    pub(crate) const fn add_parameters(&mut self, [types, declarations]: [u32; 2]) {
        self.distinguish(types);
        self.holds = declarations;
    }

    /// The last child is added first.
    pub(crate) const fn add_child(&mut self, child: Self) {
        self.work = mix(self.work, child.all_work());
        self.names = mix(self.names, child.names);
        self.exact = mix(self.exact, child.exact);
    }

    pub(crate) const fn all_work(self) -> u32 {
        mix(self.own, self.work)
    }
}

/// Adds what format 2 hashes of a tree's next subtree to that of the tree.
pub const fn fold([shape, in_any_order, in_order]: [u64; 3], next: [u64; 3]) -> [u64; 3] {
    const fn chain(first: u64, second: u64) -> u64 {
        (first.rotate_left(23) ^ second).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }
    [chain(shape, next[0]), in_any_order.wrapping_add(next[1]), chain(in_order, next[2])]
}
